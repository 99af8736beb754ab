import warnings
from typing import ClassVar

import numpy as np
import pytest
import stored_examples as examples
from problems import linear_problem, logged
from scipy import sparse

import rebandit as rb
from rebandit.evaluation.trained.agents import Agents
from rebandit.evaluation.trained.change import REWARDS
from rebandit.evaluation.trained.predictions import Predictions
from rebandit.evaluation.weights import importance_weights

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


class TableOfRewards:
    """Stands in for the reward model."""

    def __init__(self, rewards):
        self.rewards = rewards

    def predict(self, events, wanted):
        return self.rewards[events]


def served_probabilities(agent, context, pool, n_arms):
    """From `choose` alone: the agent has one favourite, and the other arms share what is left."""
    arm, chance = max((agent.choose(context, pool) for _ in range(25)), key=lambda each: each[1])
    found = np.zeros(n_arms)
    found[pool] = (1 - chance) / max(len(pool) - 1, 1)
    found[arm] = chance
    return found


@pytest.mark.parametrize(
    ("policy", "floor", "pooled", "weighted"),
    [
        (rb.LinUCB(0.5), 0.0, False, False),
        (rb.LinUCB(0.5), 0.05, True, False),
        (rb.EpsilonGreedy(0.2), 0.03, True, True),
        (rb.Scaled(rb.UCB()), 0.0, False, True),
        (rb.Always(1), 0.1, False, False),
    ],
    ids=repr,
)
def test_the_agents_scored_are_those_that_train_gives(policy, floor, pooled, weighted):
    rng, (contexts, rewards) = np.random.default_rng(0), linear_problem(90, 3, 4)
    pools = [sorted(rng.permutation(4)[: rng.integers(2, 5) if pooled else 4]) for _ in range(90)]
    weights = rng.choice([0.5, 1.5], 90) if weighted else None
    log = logged(contexts, rewards, pools, weights=weights)
    agents = Agents(log, importance_weights(log, None), None, 0)
    predictions, scored = Predictions(log, TableOfRewards(rewards), 0), []
    for split in agents.splits(np.ones(90, dtype=bool), 3):
        agent = rb.train(policy, log[split.learnt], floor=floor)
        rows = np.array(
            [served_probabilities(agent, contexts[t], pools[t], 4) for t in split.scored]
        )
        found = agents.choices(policy, floor, split, predictions)
        np.testing.assert_allclose(found.shown, rows[range(len(rows)), log.actions[split.scored]])
        np.testing.assert_allclose(found.expected, (rows * rewards[split.scored]).sum(axis=1))
        scored += split.scored.tolist()
    assert sorted(scored) == list(range(90))


class Spy:
    """It tells each event by the last feature, and keeps those it was taught and asked about."""

    made: ClassVar[list] = []

    def __init__(self):
        self.taught, self.asked = set(), set()
        self.made.append(self)

    def select(self, context, pool):
        self.asked.add(int(context[-1]))
        return pool[0]

    def update(self, context, arm, reward):
        self.taught.add(int(context[-1]))


@pytest.fixture
def spies(monkeypatch):
    monkeypatch.setattr(Spy, "made", [])
    return Spy.made


def numbered_log(size, change=None, clustered=False):
    """Returns the log, and each event's position by the number in its last feature."""
    rng = np.random.default_rng(0)
    numbers, late = rng.permutation(size), np.arange(size) >= size // 2
    pools = [[1, 2] if each else [0, 1] for each in late] if change == "pools" else None
    actions = rng.integers(2, size=size) + late * (change == "pools")
    rates = np.where(late == actions, 0.9, 0.1) if change == "rewards" else 0.5
    clusters = rng.integers(size // 5, size=size) if clustered else None
    contexts, rewards = np.column_stack([np.ones(size), numbers]), rng.random(size) < rates
    return rb.Log(contexts, actions, rewards, pools=pools, clusters=clusters), numbers.argsort()


@pytest.mark.parametrize("clustered", [False, True])
@pytest.mark.parametrize("change", [None, "rewards", "pools"])
def test_no_agent_is_scored_on_what_it_learnt(spies, change, clustered):
    log, place_of = numbered_log(400, change, clustered)
    estimate, scored = rb.evaluate(rb.Trained(Spy), log), set()
    for spy in spies:
        taught, asked = place_of[list(spy.taught)], place_of[list(spy.asked)]
        units = log.clusters if clustered else np.arange(len(log))
        assert len(taught) > len(log) / 2
        assert not set(units[taught]) & set(units[asked])
        assert change is None or taught.max() < asked.min()
        scored |= set(asked)
    assert scored == set(range(333 if change else 0, 400))
    assert estimate.method == ("progressive_validation" if change else "cross_validation")
    assert any("last sixth" in each for each in estimate.warnings) == bool(change)


@pytest.mark.parametrize("change", [None, REWARDS])
def test_a_choice_between_policies_is_made_without_the_scored_events(spies, change):
    log, place_of = numbered_log(120, clustered=True)
    policy = rb.BestOf([Spy, rb.Always(1)])
    agents = Agents(log, importance_weights(log, None), change, 0)
    for split in agents.splits(np.ones(120, dtype=bool), 3):
        spies.clear()
        picked = agents.pick(policy, split.learnt)
        used = place_of[[number for spy in spies for number in spy.taught | spy.asked]]
        assert len(used)
        assert split.learnt[used].all()
        for arm in (0, 1):
            rewards = np.where(split.learnt, log.rewards, 100.0 * (log.actions == arm))
            other = log._replace(rewards=rewards)
            others = Agents(other, importance_weights(other, None), change, 0)
            assert others.pick(policy, split.learnt) is picked


def every_kind(earlier):
    return {
        "built in": rb.LinUCB(),
        "at random": rb.LinUCB(ties="random"),
        "delayed": rb.Delayed(examples.Restless, batch=3),
        "warm start": rb.WarmStart(rb.LinUCB(), earlier),
        "scaled": rb.Scaled(rb.UCB()),
        "python": examples.Restless,
        "compiled": examples.compiled_restless,
        "function": rb.Fixed(examples.tilted),
        "model": rb.Fixed.from_model(examples.Threshold()),
        "trained": rb.Trained(rb.UCB(), 0.05),
    }


@pytest.mark.parametrize("name", [*every_kind(examples.logs()["dense"]), "best of"])
def test_it_takes_whatever_train_takes_and_gives_that_agents_value(name):
    contexts, rewards = linear_problem(2000, examples.N_FEATURES, examples.N_ARMS)
    earlier, log = (
        logged(contexts[:100], rewards[:100]),
        logged(contexts[100:500], rewards[100:500], seed=1),
    )
    kinds = every_kind(earlier)
    some = [kinds[each] for each in ("warm start", "scaled", "function", "model", "trained")]
    policy = kinds.get(name) or rb.BestOf(some)
    agent = rb.train(policy, log, floor=0.01)
    truth = np.mean([rewards[t, agent.choose(contexts[t]).arm] for t in range(500, 2000)])
    low, high = rb.evaluate(rb.Trained(policy, 0.01), log, level=0.999).interval
    assert high - 0.5 < low < truth < high


@pytest.mark.parametrize("seed", range(4))
def test_train_takes_the_policy_that_the_estimate_names(models, seed):
    log = models["equal"].log(200, seed)
    policy = rb.BestOf([rb.LinUCB(0.1), rb.LinUCB(3), rb.UCB(), rb.Always(2)])
    chosen = rb.evaluate(rb.Trained(policy, 0.02), log, seed=seed).chosen
    assert chosen in policy.policies
    expected = repr(rb.train(chosen, log, floor=0.02))
    assert repr(rb.train(policy, log, floor=0.02, seed=seed)) == expected
    assert repr(rb.train(rb.Trained(policy, 0.02), log, seed=seed)) == expected


def awkward_logs():
    rng = np.random.default_rng(0)

    def log(size, n_arms=2, **parts):
        usual = {"contexts": rng.normal(size=(size, 2)), "rewards": rng.random(size) < 0.5}
        return rb.Log(**usual | parts, actions=rng.integers(n_arms, size=size), n_arms=n_arms)

    return {
        **{f"{size} events": log(size) for size in (1, 2, 3, 9)},
        "no reward": log(60, rewards=np.zeros(60)),
        "one reward": log(60, rewards=np.full(60, 2.5)),
        "one click": log(60, rewards=np.arange(60) == 7),
        "no features": log(60, contexts=np.ones((60, 0))),
        "sparse": log(60, contexts=sparse.csr_array(np.eye(20)[rng.integers(20, size=60)] * 2)),
        "many arms": log(60, n_arms=300),
        "one user": log(60, clusters=np.zeros(60, dtype=int)),
        "two users": log(60, clusters=np.arange(60) % 2),
        "one event counts": log(60, weights=np.arange(60) == 7),
        "one event dominates": log(60, weights=1 + 1e6 * (np.arange(60) == 7)),
    }


@pytest.mark.parametrize("name", awkward_logs())
def test_an_awkward_log_gives_numbers_or_a_refusal(name):
    log = awkward_logs()[name]
    for policy in (rb.Scaled(rb.UCB()), rb.BestOf([rb.LinUCB(), rb.Always(1)])):
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            try:
                estimate = rb.evaluate(rb.Trained(policy), log)
            except rb.InputError as error:
                assert "cluster" in str(error) or "feature" in str(error)  # noqa: PT017
                continue
            assert rb.train(policy, log).arms == log.arm_names
        assert estimate.interval[0] <= estimate.value <= estimate.interval[1]
        assert log.rewards.min() <= estimate.value <= log.rewards.max()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda log: rb.evaluate(rb.Trained(rb.UCB(), 0.3), log), "at most 0.25"),
        (lambda log: rb.Trained(rb.UCB(), -1), "floor"),
        (lambda log: rb.replay(rb.Trained(rb.UCB()), log), "only evaluate, compare and train"),
        (lambda log: rb.ips(rb.Trained(rb.Always(0)), log), "use evaluate"),
        (lambda log: rb.train(rb.Delayed(rb.Trained(rb.UCB())), log), "nothing may wrap it"),
    ],
)
def test_misuse_is_refused(models, call, cause):
    with pytest.raises(rb.InputError, match=cause):
        call(models["equal"].log(100, 0))
