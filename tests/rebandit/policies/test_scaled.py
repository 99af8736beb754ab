import numpy as np
import pandas as pd
import pytest
from problems import linear_problem, logged

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


class Ridge:
    def __init__(self, n_arms, n_features):
        self.grams = np.tile(np.eye(n_features), (n_arms, 1, 1))
        self.sums = np.zeros((n_arms, n_features))

    def select(self, context, pool):
        slopes = np.linalg.solve(self.grams[pool], self.sums[pool, :, None])[..., 0]
        return pool[(slopes @ context).argmax()]

    def update(self, context, arm, reward):
        self.grams[arm] += np.outer(context, context)
        self.sums[arm] += reward * context


def accepted(policy, log):
    return rb.replay(policy, log, keep_events=True).events.tolist()


def standard(values):
    return (values - values.mean(axis=0)) / values.std(axis=0)


@pytest.fixture(scope="module")
def log():
    """A constant, two numbers and a feature of two values."""
    contexts, rewards = linear_problem(300, 4, 3)
    contexts[:, 3] = np.where(contexts[:, 3] > 0.2, 7, 3)
    return logged(contexts, rewards)


@pytest.mark.parametrize("inner", [rb.LinUCB(0.5), Ridge], ids=["built in", "own"])
def test_it_decides_as_its_policy_does_on_a_log_scaled_by_hand(log, inner):
    x = log.contexts
    contexts = np.column_stack([x[:, 0], standard(x[:, 1:3]), x[:, 3] == 7])
    twin = rb.Log(contexts, log.actions, standard(log.rewards))
    assert accepted(rb.Scaled(inner), log) == accepted(inner, twin)
    agent, expected = rb.train(rb.Scaled(inner), log), rb.train(inner, twin)
    assert list(map(agent.choose, x)) == list(map(expected.choose, contexts))


def test_without_a_constant_the_features_are_not_centred(log):
    x = log.contexts[:, 1:3] + 1
    twin = rb.Log(x / np.sqrt((x**2).mean(axis=0)), log.actions, standard(log.rewards))
    assert accepted(rb.Scaled(Ridge), rb.Log(x, log.actions, log.rewards)) == accepted(Ridge, twin)


def test_its_choices_and_its_value_do_not_depend_on_units(log):
    contexts = log.contexts * [5, 1e4, 1e-3, 2] + [0, 3e4, -1, 9]
    other, policy = rb.Log(contexts, log.actions, 1 + 400 * log.rewards), rb.Scaled(rb.LinUCB())
    assert accepted(policy, log) == accepted(policy, other) != accepted(policy.policy, other)
    ours, theirs = (rb.evaluate(rb.Trained(policy), each).value for each in (log, other))
    assert (theirs - 1) / 400 == pytest.approx(ours, abs=1e-3)


@pytest.mark.parametrize("inner", [rb.EpsilonGreedy(0.2), Ridge], ids=["built in", "own"])
def test_a_saved_agent_keeps_its_units_as_it_grows(log, inner, tmp_path):
    rows = pd.DataFrame({"income": 5e4 + 1e4 * log.contexts[:, 1], "arm": log.actions})
    table = rb.read_log(rows.assign(reward=100 * log.contexts[:, 1] * (log.actions - 1)))
    agent, visitors = rb.train(rb.Scaled(inner), table), rows[:60].to_dict("records")
    agent.save(tmp_path / "agent.npz")
    loaded = rb.load(tmp_path / "agent.npz", rb.Scaled(inner) if inner is Ridge else None, seed=0)
    grown = rb.train(rb.Scaled(inner), table)
    for each in (loaded, grown):
        each.add_arm("new")
    choices = [[each.choose(row, [0, 1, 2]) for row in visitors] for each in (agent, loaded, grown)]
    assert choices[0] == choices[1] == choices[2]
    assert len({arm for arm, _ in choices[0]}) > 1
    for row in visitors:
        loaded.learn(row, "new", 500)
    assert [loaded.choose(row).arm for row in visitors].count("new") > 40


def test_an_agent_of_your_own_policy_must_be_loaded_with_its_wrapper(log, tmp_path):
    rb.train(policy := rb.Trained(rb.Scaled(Ridge)), log).save(tmp_path / "agent.npz")
    assert rb.load(tmp_path / "agent.npz", policy).arms == (0, 1, 2)
    with pytest.raises(rb.InputError, match=r"is Scaled\(.*Give it whole"):
        rb.load(tmp_path / "agent.npz", Ridge)


def test_a_warm_start_around_it_learns_from_scaled_events(log):
    x, policy = log.contexts, rb.Scaled(Ridge)
    earlier = rb.Log(x[::-1], log.actions[::-1], log.rewards[::-1])
    agent = rb.train(rb.WarmStart(policy, earlier), log)
    twice = rb.train(policy, log[np.tile(np.arange(len(log)), 2)])
    assert list(map(agent.choose, x)) == list(map(twice.choose, x))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda log: rb.Scaled(rb.LinPRUCB()), r"needs rewards in \[0, 1\]"),
        (lambda log: rb.Scaled(rb.WarmStart(rb.UCB(), log)), "inside WarmStart"),
        (lambda log: rb.Scaled(rb.Delayed(rb.Scaled(rb.UCB()))), "scaled already"),
        (lambda log: rb.Scaled(rb.UCB()).start(2, 1), "units from a log"),
        (lambda log: rb.train(rb.Scaled(rb.BestOf([rb.UCB()])), log), "inside the BestOf"),
    ],
)
def test_misuse_is_refused(log, call, cause):
    with pytest.raises(rb.InputError, match=cause):
        call(log)
