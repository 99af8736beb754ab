import re

import numpy as np
import pytest
from scipy import sparse

import rebandit as rb
from benchmarks.simulated.logging_faults import MISLEADING, SOUND, Environment
from rebandit.diagnostics.log_checks import diagnose
from rebandit.reporting.describe import describe

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


@pytest.mark.parametrize("name", SOUND)
def test_sound_logs_raise_no_alarm(name):
    assert [diagnose(SOUND[name](Environment(seed, 1000))).warnings for seed in range(10)] == [
        ()
    ] * 10


@pytest.mark.parametrize("name", MISLEADING)
def test_a_misleading_log_is_named_and_the_interval_still_holds_the_truth(name):
    (make, words), env = MISLEADING[name], Environment(1, 5000)
    log = make(env)
    result = rb.ips(rb.Uniform(), log, level=0.99)
    assert any(words in message for message in result.warnings), result.warnings
    assert result.interval[0] <= env.means.mean() <= result.interval[1]


def test_what_has_no_interval_to_widen_refuses_with_the_same_words():
    log = MISLEADING["a column of the item shown"][0](Environment(0, 600))
    (message,) = diagnose(log).warnings
    assert message in rb.evaluate(rb.UCB(), log).warnings
    for refusing in (rb.replay, rb.bred, rb.train):
        with pytest.raises(rb.InputError, match=re.escape(message)):
            refusing(rb.UCB(), log)
        refusing(rb.UCB(), log, trust="all")
    assert message in describe(log)["warnings"]


@pytest.mark.parametrize("name", ["a rule, with propensities of 1", "ε-greedy, not stated"])
def test_where_the_value_is_not_identified_the_verdict_is_cannot_tell(name):
    env = Environment(2, 3000)
    rows = rb.compare([rb.LinUCB(), rb.Uniform()], MISLEADING[name][0](env))
    assert [row.verdict for row in rows] == ["cannot tell"] * 2


def test_a_deterministic_logger_does_not_make_noise_look_learnable():
    rng = np.random.default_rng(0)
    z = rng.normal(size=3000)
    actions = np.searchsorted(np.quantile(z, [0.25, 0.5, 0.75]), z)
    log = rb.Log(
        np.c_[np.ones(3000), z], actions, rng.random(3000) < 0.25, propensities=np.ones(3000)
    )
    assert rb.evaluate(rb.LinUCB(), log).value == pytest.approx(0.25, abs=0.04)


def test_a_policy_within_the_log_s_support_keeps_its_narrow_interval():
    env = Environment(3, 5000)
    log = MISLEADING["an arm barred to some, with propensities"][0](env)
    first, last = (rb.ips(rb.Fixed(lambda _, arm=arm: np.eye(4)[arm]), log) for arm in (0, 3))
    assert np.ptp(first.interval) < 0.06 < 0.3 < np.ptp(last.interval)


def test_a_later_outcome_spoils_only_the_policies_that_read_it():
    log = MISLEADING["a later outcome of every click"][0](Environment(0, 2000))
    assert rb.evaluate(rb.LinUCB(), log).interval == (0, 1)
    assert np.ptp(rb.evaluate(rb.UCB(), log).interval) < 0.15


def test_sparse_storage_and_huge_features_change_nothing():
    log = MISLEADING["an arm barred to some, without"][0](Environment(0, 3000))
    stored = rb.Log(sparse.csr_array(log.contexts), log.actions, log.rewards)
    assert diagnose(stored[100:]).warnings == diagnose(log[100:]).warnings != ()
    assert diagnose(rb.Log(log.contexts * 1e30, log.actions, log.rewards)).unidentified


def test_a_long_log_of_arms_that_take_turns_is_sound():
    size = 2**17
    assert diagnose(rb.Log(np.ones((size, 1)), np.arange(size) % 4, np.zeros(size))).warnings == ()


def test_a_log_is_checked_again_once_it_has_propensities():
    log = Environment(0, 2000).log([0.7, 0.1, 0.1, 0.1], None)
    assert diagnose(log).warnings
    log.propensities = np.where(log.actions == 0, 0.7, 0.1)
    assert not diagnose(log).warnings


def test_an_interval_on_revenue_starts_at_no_less_than_the_least_reward():
    rewards = np.zeros(400)
    rewards[:2] = 500, 20
    log = rb.Log(np.ones((400, 1)), np.arange(400) % 2, rewards)
    assert [rb.evaluate(each, log).interval[0] for each in (rb.Uniform(), rb.UCB())] == [0, 0]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("propensity", [1.0, 0.5, 1e-300])
def test_an_arm_never_shown_in_a_long_log_is_found_without_overflow(propensity):
    size = 40_000
    log = rb.Log(
        np.ones((size, 1)), np.zeros(size, int), np.ones(size), 2, None, np.full(size, propensity)
    )
    assert diagnose(log).warnings
