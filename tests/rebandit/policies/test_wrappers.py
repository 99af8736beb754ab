import pickle

import numpy as np
import pandas as pd
import pytest
import twins
from problems import changing_pools, linear_problem, logged

import rebandit as rb
from rebandit.kernels.loop import is_compiled


class Means:
    def __init__(self, n_arms):
        self.sums, self.counts = np.ones(n_arms), np.ones(n_arms)

    def select(self, context, pool):
        return pool[(self.sums / self.counts)[pool].argmax()]

    def update(self, context, arm, reward):
        self.sums[arm] += reward
        self.counts[arm] += 1


@pytest.mark.parametrize(("batch", "delay"), [(1, 0), (1, 3), (5, 0), (4, 6), (100, 0)])
@pytest.mark.parametrize("full_information", [False, True])
@pytest.mark.parametrize("inner", [rb.LinUCB(0.5), rb.LinPRUCB()], ids=repr)
def test_delayed_decides_as_its_twin(inner, batch, delay, full_information):
    contexts, rewards = linear_problem(50, 3, 6)
    policy, pools = rb.Delayed(inner, batch, delay), changing_pools(50, 6, 3)
    run = rb.simulate(policy, contexts, rewards, pools=pools, full_information=full_information)
    assert run.actions.tolist() == twins.simulate(
        policy, contexts, rewards, pools, full_information
    )


def test_delay_counts_accepted_events_under_replay_and_survives_pickling():
    contexts, rewards = linear_problem(300, 3, 4)
    policy, log = rb.Delayed(rb.LinUCB(), 3, 2), logged(contexts, rewards)
    expected = twins.replay(policy, log, [range(4)] * 300)
    with pytest.warns(rb.LogWarning):
        assert rb.replay(policy, log, keep_events=True).events.tolist() == expected
    learner, kept = policy.start(4, 3), []
    for event, (context, arm) in enumerate(zip(contexts, log.actions, strict=True)):
        if learner.select(context) == arm:
            learner.update(context, arm, log.rewards[event])
            learner, kept = pickle.loads(pickle.dumps(learner)), [*kept, event]
    assert kept == expected
    assert is_compiled(learner._state)


def test_a_users_policy_can_be_delayed():
    rewards = np.tile([0.0, 1.0], (6, 1))
    run = rb.simulate(rb.Delayed(Means, delay=3), np.ones((6, 1)), rewards)
    assert run.actions.tolist() == [0, 0, 0, 0, 1, 1]


@pytest.mark.parametrize("inner", [rb.LinUCB(0.3), Means], ids=["built in", "own"])
def test_a_warm_start_decides_as_a_learner_trained_by_hand_in_every_run(inner):
    contexts, rewards = linear_problem(160, 3, 5)
    earlier = logged(contexts[:100], rewards[:100])
    learner, expected = rb.Delayed(inner).policy.start(5, 3), []
    for event in zip(earlier.contexts, earlier.actions, earlier.rewards, strict=True):
        learner.update(*event)
    for context, payoffs in zip(contexts[100:], rewards[100:], strict=True):
        expected.append(learner.select(context))
        learner.update(context, expected[-1], payoffs[expected[-1]])
    warm = rb.WarmStart(inner, earlier)
    for _ in range(2):
        assert rb.simulate(warm, contexts[100:], rewards[100:]).actions.tolist() == expected


def test_a_warm_start_matches_arms_and_features_by_name():
    def frame(arms, devices, seed):
        rng = np.random.default_rng(seed)
        rows = pd.DataFrame({"arm": rng.choice(arms, 900), "device": rng.choice(devices, 900)})
        return rows.assign(click=(rows.arm == "c") == (rows.device == "tv"))

    earlier = rb.read_log(frame(["b", "c", "z"], ["pc", "tv"], 0))
    log = rb.read_log(frame(["a", "b", "c"], ["car", "pc", "tv"], 1))
    agent = rb.train(rb.WarmStart(rb.LinUCB(0), earlier), log[:2])
    assert [agent.choose({"device": device}).arm for device in ("tv", "pc")] == ["c", "b"]


def test_a_warm_start_on_the_log_itself_is_never_recommended(models, few_runs):
    log = models["clicks"].log(600, 0)
    with pytest.warns(rb.LogWarning, match="BIASED.*learnt from events of this log"):
        table = rb.compare({"warm": rb.WarmStart(rb.LinUCB(), log[:300])}, log)
    assert table[0].estimate.interval == (0, 1)
    assert table.decision[:2] != ("deploy", "warm")


@pytest.mark.parametrize(
    "settings", [{"batch": 0}, {"delay": -1}, {"batch": 1.5}, {"delay": 10**12}]
)
def test_bad_delays_are_refused(settings):
    with pytest.raises(rb.InputError, match=r"batch|delay"):
        rb.Delayed(rb.LinUCB(), **settings).start(3, 2)
