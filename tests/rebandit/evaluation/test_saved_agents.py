import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


def visits(size, seed, arms="abc", devices=("pc", "phone", "tv")):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame({"device": rng.choice(devices, size), "age": rng.normal(40, 9, size)})
    rows["arm"] = rng.choice(list(arms), size)
    liked = np.where(rows.device == "phone", "b", np.where(rows.age > 40, "c", "a"))
    return rows.assign(click=1 * (rng.random(size) < np.where(rows.arm == liked, 0.7, 0.2)))


def by_hand(agent, rows, pool):
    """Self-normalised IPS of an agent that has one favourite arm for each row."""
    weights = []
    for row in rows.to_dict("records"):
        arm, chance = max((agent.choose(row, pool) for _ in range(12)), key=lambda each: each[1])
        other = (1 - chance) / (len(pool) - 1) * (row["arm"] in pool)
        weights.append(chance if arm == row["arm"] else other)
    return np.average(rows.click, weights=weights)


OTHER_LOGS = {
    "alike": (visits(300, 1), {}),
    "scaled": (visits(300, 1), {"scale": True}),
    "other levels": (visits(300, 1, devices=("car", "phone", "tv")), {}),
    "other columns": (visits(300, 1).assign(rain=np.arange(300) % 2).iloc[:, ::-1], {}),
    "an unknown arm": (visits(300, 1, arms="0abc"), {}),
    "an absent arm": (visits(300, 1, arms="bc"), {}),
}


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("name", OTHER_LOGS)
def test_an_agent_is_scored_on_what_it_would_choose(name, scale):
    rows, options = OTHER_LOGS[name]
    agent = rb.train(rb.EpsilonGreedy(0.1), rb.read_log(visits(600, 0), scale=scale), floor=0.02)
    estimate = rb.ips(agent, rb.read_log(rows, **options))
    pool = sorted(set(rows.arm) & set(agent.arms))
    assert estimate.value == pytest.approx(by_hand(agent, rows, pool))
    said = " ".join(estimate.warnings)
    assert ("such as '0'" in said) == (name == "an unknown arm")
    assert ("arms that the log never shows" in said) == (name == "an absent arm")
    assert "BIASED" not in said


@pytest.mark.parametrize("policy", [rb.LinUCB(0.2), rb.Always("c")], ids=repr)
def test_every_evaluator_takes_an_agent_and_matches_arms_by_name(policy):
    agent, rows = rb.train(policy, rb.read_log(visits(600, 0))), visits(500, 1)
    log, expected = rb.read_log(rows), by_hand(agent, rows, list("abc"))
    turned = log._replace(actions=2 - log.actions, arm_names=tuple("cba"))
    assert rb.ips(agent, turned).value == pytest.approx(expected)
    assert rb.replay(agent, turned).value == pytest.approx(expected)
    estimate = rb.evaluate(agent, turned)
    assert estimate.value == pytest.approx(expected, abs=0.03)
    (row,) = rb.compare({"live": agent}, turned, floor=0.1)
    assert row.estimate.value == row.trained.value == estimate.value


def test_an_agent_is_left_as_it_was():
    class Counting:
        def __init__(self, rng):
            self.rng, self.calls = rng, 0

        def select(self, context, pool):
            self.calls += 1
            return pool[(self.calls + self.rng.integers(2)) % len(pool)]

        def update(self, context, arm, reward):
            self.calls += 1

    log, rows = rb.read_log(visits(100, 0)), visits(100, 1, arms="abcd")
    agent, untouched = (rb.train(Counting, log, floor=0.1) for _ in range(2))
    assert (
        rb.evaluate(agent, rb.read_log(rows)).value == rb.evaluate(agent, rb.read_log(rows)).value
    )
    assert agent.arms == untouched.arms
    for row in rows.to_dict("records"):
        assert agent.choose(row) == untouched.choose(row)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (visits(100, 1, arms="xy"), "none in common"),
        (visits(100, 1).drop(columns="age"), "lacks the feature 'age'"),
        (visits(100, 1).assign(device=np.arange(100) % 3), "another form"),
    ],
)
def test_a_log_that_does_not_fit_the_agent_is_refused(rows, cause):
    with pytest.raises(rb.InputError, match=cause):
        rb.evaluate(rb.train(rb.LinUCB(), rb.read_log(visits(100, 0))), rb.read_log(rows))


def is_void(estimate, log):
    """Whether it has the warning of an overlap, which always comes with the whole range."""
    warned = any("learnt from events of this log" in each for each in estimate.warnings)
    assert (estimate.interval == pytest.approx((log.rewards.min(), log.rewards.max()))) == warned
    return warned


def of_source(source, seed):
    """Sources whose events all differ, or are of few kinds but for their times or amounts."""
    rows, rng = visits(1500, seed), np.random.default_rng([seed, 1])
    if source.startswith("timed"):
        rows["timestamp"] = np.sort(rng.uniform(0, 1e6, len(rows)))
    if source == "amounts":
        rows["click"] *= rng.exponential(20, len(rows))
    if source == "categories":
        return rows.assign(age=rng.choice(list("uvwxyz"), len(rows)))
    return rows if source.endswith("numbers") else rows.drop(columns="age")


SOURCES = ["numbers", "timed numbers", "timed categories", "amounts", "categories"]
PARTS = {
    "same": lambda rows: rows,
    "reversed": lambda rows: rows[::-1],
    "shuffled": lambda rows: rows.sample(frac=1, random_state=0),
    "a random 80%": lambda rows: rows.sample(frac=0.8, random_state=0),
    "a stretch of 10%": lambda rows: rows[700:850],
    "a random 10%": lambda rows: rows.sample(frac=0.1, random_state=0),
}


@pytest.mark.parametrize("source", SOURCES)
def test_an_agent_tells_the_events_that_it_learnt_from_others(source, tmp_path):
    rows = of_source(source, 0)
    rb.train(rb.LinUCB(), rb.read_log(rows)).save(tmp_path / "agent.npz")
    agent = rb.load(tmp_path / "agent.npz")
    for name, part in PARTS.items():
        log = rb.read_log(part(rows), scale=name != "same")
        if (source, name) != ("categories", "a random 10%"):  # it is like any other sample
            assert is_void(rb.ips(agent, log), log), name
    for seed in range(1, 6):
        log = rb.read_log(of_source(source, seed)[: 300 * seed])
        assert not is_void(rb.ips(agent, log), log)


@pytest.mark.parametrize("source", SOURCES)
def test_a_warm_start_tells_them_too(source):
    rows = of_source(source, 0)
    log = rb.read_log(rows)
    for name, part in PARTS.items():
        if (source, name) != ("categories", "a random 10%"):
            earlier = rb.read_log(part(rows), scale=True)
            assert rb.WarmStart(rb.UCB(), earlier).unidentified_share(log) == 1, name
    assert rb.WarmStart(rb.UCB(), rb.read_log(of_source(source, 1))).unidentified_share(log) == 0


def test_an_overlap_shows_through_whatever_holds_the_policy():
    rows = visits(300, 0)
    log, part = rb.read_log(rows), rb.read_log(PARTS["a random 80%"](rows))
    warm, agent = rb.WarmStart(rb.UCB(), part), rb.train(rb.UCB(), part)
    for policy in (
        agent,
        pickle.loads(pickle.dumps(agent)),
        rb.Trained(agent),
        rb.Trained(warm),
        rb.Trained(rb.BestOf([rb.Always("a"), warm])),
        rb.train(warm, rb.read_log(visits(300, 1))),
        rb.train(rb.BestOf(map(rb.Always, "abc")), part),
    ):
        assert is_void(rb.evaluate(policy, log), log), policy
    assert not is_void(rb.evaluate(rb.train(rb.Always("a"), part), log), log)
    assert rb.compare({"live": agent}, log).decision[:2] != ("deploy", "live")
    for estimator, policy in ((rb.replay, agent), (rb.bred, warm)):
        with pytest.raises(rb.InputError, match="has learnt from events of this log"):
            estimator(policy, log)


def test_events_taught_in_service_count_and_do_not_hide_those_of_training(tmp_path):
    rows, later = of_source("timed categories", 0), visits(200, 1)
    agent = rb.train(rb.LinUCB(), rb.read_log(rows))
    other = rb.train(rb.LinUCB(), rb.read_log(visits(500, 0), scale=True))
    for row in later.to_dict("records"):
        for each in (agent, other):
            each.learn(row, row["arm"], row["click"])
    other.save(tmp_path / "agent.npz")
    for each, taught in ((agent, rows), (rb.load(tmp_path / "agent.npz"), later)):
        log = rb.read_log(taught.sample(60, random_state=0))
        assert is_void(rb.ips(each, log), log)


def test_the_same_events_under_other_times_are_told():
    rows = of_source("timed numbers", 0)
    log = rb.read_log(PARTS["shuffled"](rows).assign(time=range(len(rows))))
    assert is_void(rb.ips(rb.train(rb.UCB(), rb.read_log(rows)), log), log)


@pytest.mark.parametrize("form", ["numbers", "amounts", "sparse"])
def test_a_long_log_leaves_a_bounded_record_that_still_tells(form):
    rng, size = np.random.default_rng(0), 80_000
    contexts = np.ones((size, 1)) if form == "amounts" else rng.normal(size=(size, 2)).clip(0)
    dense = rb.Log(
        contexts, rng.integers(3, size=size), rng.random(size).round(9 * (form == "amounts"))
    )
    log = dense._replace(contexts=sparse.csr_array(contexts)) if form == "sparse" else dense
    agent = rb.train(rb.UCB(), log[:70_000])
    assert 8_000 < len(agent._contents().seen.plain.rows) <= 2**14
    for part, shared in ((dense[rng.permutation(70_000)[:2000]], True), (dense[70_000:], False)):
        assert is_void(rb.ips(agent, part), part) == shared


@pytest.mark.parametrize("design", ["one table", "one visit", "many visits", "arms in turn"])
def test_events_that_are_equal_by_chance_or_design_are_no_overlap(design):
    rng, n_arms = np.random.default_rng(0), 100 if design == "arms in turn" else 3
    users, likes = rng.normal(size=(300, 2)), rng.random((300, n_arms)) < 0.4

    def log():
        if design == "arms in turn":
            return rb.Log(np.ones((6000, 1)), np.arange(6000) % n_arms, rng.random(6000) < 0.05)
        visitors = np.repeat(np.arange(300), 12 if design == "many visits" else 1)
        visitors = rng.integers(300, size=900) if design == "one table" else visitors
        arms = rng.integers(n_arms, size=len(visitors))
        return rb.Log(users[visitors], arms, likes[visitors, arms])

    assert not any(rb.WarmStart(rb.UCB(), log()).unidentified_share(log()) for _ in range(10))
