"""A changed object or an extreme value gives a result or a refusal, never a crash or NaN."""

import logging
import pickle
import tracemalloc
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from problems import linear_problem, logged
from scipy import sparse

import rebandit as rb
from rebandit._utils import parallel

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning", "error::RuntimeWarning")

DOORS = {
    "replay": lambda log: rb.replay(rb.LinUCB(), log),
    "bred": lambda log: rb.bred(rb.LinUCB(), log, 1, 0.0),
    "evaluate": lambda log: rb.evaluate(rb.LinUCB(), log),
    "compare": lambda log: rb.compare([rb.Uniform()], log)[0].estimate,
    "ips": lambda log: rb.ips(rb.Uniform(), log),
    "doubly_robust": lambda log: rb.doubly_robust(rb.Uniform(), log),
    "train": lambda log: rb.train(rb.LinUCB(), log),
    "warm start": lambda log: rb.WarmStart(rb.LinUCB(), log).start(4, 3),
}
every_estimator = pytest.mark.parametrize("door", list(DOORS)[:6])


@pytest.fixture
def log():
    return logged(*linear_problem(400, 3, 4))


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize(
    "change",
    [
        lambda log: setattr(log, "contexts", log.contexts[:10]),
        lambda log: setattr(log, "n_arms", 2),
        lambda log: setattr(log, "rewards", log.rewards[:5]),
        lambda log: setattr(log, "propensities", [0.5]),
        lambda log: setattr(log, "arm_features", np.eye(2)),
        lambda log: log.actions.base.fill(10**6),
    ],
)
def test_a_log_that_was_broken_after_it_was_made_is_refused(log, door, change):
    DOORS["replay"](log)
    change(log)
    with pytest.raises(rb.InputError, match="changed after it was made"):
        DOORS[door](log)


def test_sparse_contexts_that_were_changed_in_place_are_refused(log):
    log = rb.Log(sparse.csr_array(log.contexts), log.actions, log.rewards)
    log.contexts.columns.fill(60_000)
    with pytest.raises(rb.InputError, match="changed after it was made"):
        DOORS["replay"](log)


def test_a_valid_reassignment_gives_what_a_new_log_gives(log):
    keep = np.arange(len(log)) % 3 > 0
    expected = rb.Log(log.contexts[keep, :2], log.actions[keep], 2 * log.rewards[keep])
    log.contexts, log.actions = log.contexts[keep, :2], log.actions[keep].tolist()
    log.rewards = 2 * log.rewards[keep]
    assert DOORS["replay"](log).value == DOORS["replay"](expected).value


def test_a_learner_cannot_be_given_other_sizes():
    learner = rb.LinUCB().start(3, 2)
    with pytest.raises(rb.InputError, match="cannot change"):
        learner.n_arms = 3000
    for name in ("n_arms", "n_features"):
        with pytest.raises(rb.InputError, match="damaged"):
            pickle.loads(pickle.dumps(learner)).__setstate__(learner.__getstate__() | {name: 300})


@every_estimator
@pytest.mark.parametrize("least", [1e-40, 1e-300, 5e-324])
@pytest.mark.parametrize("count", [1, 400])
def test_tiny_propensities(log, door, least, count, few_runs):
    log.propensities = np.where(np.arange(400) < count, least, 0.25)
    with suppress(rb.InputError):
        found = DOORS[door](log)
        assert np.isfinite([found.value, *getattr(found, "interval", ())]).all()


@every_estimator
@pytest.mark.parametrize("scale", [1e-300, 1e-99, 1e99])
def test_rewards_of_any_size(log, door, scale, few_runs):
    log.rewards = log.rewards * scale
    with suppress(rb.InputError):
        found = DOORS[door](log)
        assert np.isfinite(getattr(found, "interval", 0)).all()
        assert 0.2 < found.value / scale < 1


@pytest.mark.parametrize("size", [10**9, 10**20])
def test_a_job_past_a_limit_is_refused(log, size):
    for call in (
        lambda: rb.evaluate(rb.UCB(), log, horizon=size),
        lambda: rb.bred(rb.UCB(), log, size),
        lambda: rb.bred(rb.UCB(), log, threads=size),
        lambda: rb.UCB().start(size, 1),
    ):
        with pytest.raises(rb.InputError, match="over the limit"):
            call()


def test_a_long_job_is_announced_once_with_its_time(monkeypatch, caplog):
    clock = iter(range(10**6))
    monkeypatch.setattr(parallel.time, "perf_counter", lambda: next(clock))
    with caplog.at_level(logging.WARNING), parallel.forecast(10**6, "This"):
        for _ in zip(range(9), parallel.slices(10**6), strict=False):
            pass
    assert [message[:20] for message in caplog.messages] == ["This will take about"]


def test_many_arms_take_little_memory(few_runs):
    rng = np.random.default_rng(0)
    log = rb.Log(np.ones((12_000, 1)), np.arange(12_000) % 3000, rng.random(12_000) < 0.2)
    rb.simulate(rb.UCB(), np.ones((1, 1)), np.ones((1, 2)))
    tracemalloc.start()
    rb.evaluate(rb.UCB(), log, horizon=6000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # a table of steps by arms would take 144 MB


def test_training_copies_nothing_of_the_logs_length():
    log = rb.Log(np.ones((10**6, 1)), np.arange(10**6) % 3, np.arange(10**6) % 2)
    rb.train(rb.UCB(), log[:100])
    peaks = []
    for part in (log[: 10**5], log):
        tracemalloc.start()
        rb.train(rb.UCB(), part, trust="all")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    # The record of the events learnt is built in blocks of a fixed size.
    assert peaks[1] < min(peaks[0] + len(log) / 4, 4e6)


def test_only_the_policy_that_needs_a_large_model_is_refused():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"arm": np.arange(6000) % 200, "town": np.arange(6000) // 3})
    log = rb.read_log(frame.assign(click=rng.integers(2, size=6000)), categorical=["town"])
    assert rb.replay(rb.UCB(), log).accepted > 0
    with pytest.raises(rb.InputError, match="2 GiB"):
        rb.evaluate(rb.LinUCB(), log)
