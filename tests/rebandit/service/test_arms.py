import pickle

import numpy as np
import pandas as pd
import pytest
import stored_examples as examples

import rebandit as rb
from rebandit.policies.learner import Learner
from rebandit.service import growth

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
ROW = [1.0]


def pooled(mask, seed=0):
    """Uniform logging, in which arm 0 alone pays."""
    actions = (mask * np.random.default_rng(seed).random(mask.shape)).argmax(axis=1)
    return rb.Log(np.ones((len(mask), 1)), actions, actions == 0, pools=mask)


def some_of(offered, size, seed):
    """At each event, so many of the arms that are in stock."""
    keys = offered * np.random.default_rng([seed, 1]).random(offered.shape)
    return offered & (keys >= np.sort(keys, axis=1)[:, [-size]])


def stock(n_events, n_arms, *absences):
    mask = np.ones((n_events, n_arms), dtype=bool)
    for events, arms in absences:
        mask[events, arms] = False
    return mask


def arms_after(mask):
    return rb.train(rb.Uniform(), pooled(mask)).arms


@pytest.fixture
def agent():
    names = ["sport", "news", 12]
    return rb.train(
        rb.UCB(0), rb.Log(np.ones((6, 1)), [0, 1, 2] * 2, [1, 0, 0] * 2, arm_names=names)
    )


def test_an_arm_is_found_under_any_spelling_and_by_its_choice(agent):
    for arm in (
        "Sport",
        " sport.",
        "ＳＰＯＲＴ",
        b"sport",
        agent.choose(ROW),
        "12",
        np.float32(12),
    ):
        agent.learn(ROW, arm, 1)
    agent.learn(ROW, "NEWS", 0, pool=["News", 12.0])
    assert agent.choose(ROW, ["SPORT", "Sport", "News"]) == ("sport", 1.0)
    assert agent.choose(ROW, ["New", "new"]) == ("New", 1.0)
    assert agent.arms == ("sport", "news", 12, "New")
    assert agent._roster.learner._state.counts[:4].tolist() == [7, 3, 4, 0]


def test_arms_that_differ_only_by_case_are_added_on_request_and_then_told_apart(agent):
    agent.choose(ROW, ["Sport"])
    agent.add_arm("Sport", exact=True)
    assert [agent.choose(ROW, [each]).arm for each in ("sport", "Sport")] == ["sport", "Sport"]
    with pytest.raises(rb.InputError, match="no arm 'SPORT'"):
        agent.learn(ROW, "SPORT", 1)


def test_a_pool_is_asked_about_a_spelling_that_may_be_another_identifier(agent):
    agent.add_arm("aB3x")
    for pool in (["Ab3x", "news"], ["k9Qz", "K9qZ"]):
        with pytest.raises(rb.InputError, match="one arm or two identifiers"):
            agent.choose(ROW, pool)
    assert agent.arms == ("sport", "news", 12, "aB3x")


def test_a_removed_arm_is_never_chosen_takes_late_rewards_and_can_come_back(agent, tmp_path):
    agent.remove_arm("Sport")
    agent.remove_arm("sport")
    agent.learn(ROW, "sport", 1)
    agent.learn(ROW, "sport", 1, pool=["sport"])
    agent.save(tmp_path / "agent.npz")
    for each in (rb.load(tmp_path / "agent.npz"), pickle.loads(pickle.dumps(agent)), agent):
        assert each.arms == ("news", 12)
        assert (each.choose(ROW), each.choose(ROW, ["sport", 12])) == (("news", 1), (12, 1))
        with pytest.raises(rb.InputError, match="every arm of this pool has been removed"):
            each.choose(ROW, ["sport"])
        each.remove_arm(12)
        with pytest.raises(rb.InputError, match="last arm on offer"):
            each.remove_arm("news")
        each.add_arm("sport")
        assert (each.choose(ROW).arm, each._roster.learner._state.sums[0]) == ("sport", 4)


def test_an_arm_that_left_the_pools_is_served_and_scored_only_where_a_pool_names_it():
    agent = rb.train(rb.UCB(0), pooled(stock(90, 4, (slice(60, None), 0))))
    assert (agent.arms, agent.choose(ROW).arm, agent.choose(ROW, [0, 1]).arm) == ((1, 2, 3), 1, 0)
    everything, without_3 = pooled(stock(200, 4), 1), pooled(stock(200, 4, (slice(None), 3)), 1)
    assert (rb.ips(agent, everything).value, rb.ips(agent, without_3).value) == (0, 1)
    later = rb.read_log(pd.DataFrame({"arm": [1, 2, 3] * 50, "click": 0, "x0": 1.0}))
    assert "never shows" not in " ".join(rb.ips(agent, later).warnings)
    agent.remove_arm(0)
    assert rb.ips(agent, without_3).value == 0


@pytest.mark.parametrize(("n_events", "n_arms", "size"), [(60, 4, 2), (900, 10, 3), (900, 200, 5)])
def test_pools_that_vary_at_random_lose_no_arm(n_events, n_arms, size):
    for seed in range(8):
        assert len(arms_after(some_of(stock(n_events, n_arms), size, seed))) == n_arms


def test_arms_that_left_are_told_from_those_that_are_absent_by_chance_or_by_the_hour():
    for seed in range(8):
        offered = stock(900, 10, (slice(700, None), [0, 4]), (slice(600), 9))
        assert arms_after(some_of(offered, 3, seed)) == (1, 2, 3, 5, 6, 7, 8, 9)
    night = np.arange(900) // 100 % 2 == 0
    assert len(arms_after(some_of(stock(900, 8, (night, slice(3))), 3, 0))) == 8


def test_where_the_log_cannot_tell_the_caller_must_say():
    gone = [(slice(100 * arm, None), arm) for arm in range(1, 6)]
    mask = stock(
        2000, 9, *gone, (slice(50, 60), [6, 7]), (slice(70, 80), [7, 8]), (slice(1995, None), 0)
    )
    agent = rb.train(rb.UCB(0), pooled(mask))
    with pytest.raises(rb.InputError, match=r"last pools lack 0, .* Give choose a pool"):
        agent.choose(ROW)
    assert agent.choose(ROW, [0, 6]).arm == 0
    agent.add_arm(0)
    assert (agent.arms, agent.choose(ROW).arm) == ((0, 6, 7, 8), 0)


@pytest.mark.parametrize(
    "policy",
    [rb.LinTS(), rb.HybridLinUCB(), rb.Delayed(rb.LinUCB(), 4, 2), rb.UCB(), rb.LinPRUCB()],
    ids=repr,
)
def test_spare_arms_change_no_choice(policy, tmp_path, monkeypatch):
    def run():
        agent, found = rb.train(policy, examples.table_log(tmp_path), floor=0.01), []
        for step, row in enumerate(examples.ROWS[:90]):
            if step % 3 == 0:
                agent.add_arm(step, {"genre": "news", "price": step % 7} if step % 2 else None)
            found.append(agent.choose(row))
            agent.learn(row, found[-1], examples.REWARDS[step, 0])
        return (
            found,
            agent._roster.learner.n_arms,
            agent._contents().learner.__getstate__()["arrays"],
        )

    spared = run()
    monkeypatch.setattr(growth, "_SPARE_SHARE", 0)
    exact = run()
    assert (spared[0], exact[1]) == (exact[0], 33)
    assert spared[1] > 33
    for name, values in exact[2].items():
        np.testing.assert_allclose(spared[2][name], values, atol=1e-9)


@pytest.mark.parametrize("policy", [rb.LinUCB(), examples.Restless, rb.Uniform()], ids=repr)
def test_the_work_of_adding_arms_is_in_proportion_to_their_number(policy, tmp_path, monkeypatch):
    agent, sizes, resize = rb.train(policy, examples.table_log(tmp_path)), [], Learner._resized
    agent = pickle.loads(pickle.dumps(agent))
    monkeypatch.setattr(
        Learner, "_resized", lambda old, p: sizes.append(p.n_arms) or resize(old, p)
    )
    for arm in range(1500):
        agent.add_arm(arm)
        if policy == rb.LinUCB():
            agent.choose(examples.ROWS[0], ["a", arm])
    assert agent.choose(examples.ROWS[0], [1499]).arm == 1499
    assert sum(sizes) < 7 * 1500


@pytest.mark.parametrize(
    "given", [[0.2, 0.8], lambda context: [0.2, 0.8]], ids=["list", "function"]
)
def test_a_fixed_policy_without_a_number_for_a_new_arm_refuses_it_and_goes_on(given):
    agent = rb.train(rb.Fixed(given), pooled(stock(20, 2)))
    for call in (lambda: agent.add_arm("new"), lambda: agent.choose(ROW, [0, "new"])):
        with pytest.raises(rb.InputError, match="one number for each arm"):
            call()
    assert agent.choose(ROW).arm in agent.arms == (0, 1)
