"""The checks on BRED's theorems recover what is known, and notice a broken estimator."""

import numpy as np
import pandas as pd
import pytest

from rebandit.evaluation.bred_loop import tally_bred
from rebandit.policies.fixed import Fixed
from rebandit_papers.theory import fixed_runs
from rebandit_papers.theory.bootstrap_findings import (
    DETERMINISTIC,
    RANDOMISED,
    bootstrap_checks,
)
from rebandit_papers.theory.replicates import FINITE, LIMIT, error_curves, summarise_replicates

CHOICES = fixed_runs.CHOICES["randomised"]


@pytest.fixture(scope="module")
def limit():
    return fixed_runs.run_limit("randomised", [1000, 10_000, 100_000], 2000, 0).reset_index(
        drop=True
    )


def sound_logs(limit):
    """Logs with exact intervals. Replay varies as a run of T/4 steps, or equals BRED."""
    half_width = 1.645 * (limit["bred"] - limit["truth"]).groupby(limit["T"]).transform("std")
    logs = limit.assign(
        replay=limit["bred"], low=limit["bred"] - half_width, high=limit["bred"] + half_width
    )
    noise = 2 * logs["true_spread"] * np.random.default_rng(0).standard_normal(len(logs))
    randomised = logs.assign(policy=RANDOMISED, replay=logs["truth"] + noise)
    return randomised, logs[logs["T"] == 1000].assign(policy=DETERMINISTIC)


def off_target(randomised, deterministic):
    curves = pd.concat([error_curves(randomised, series) for series in (FINITE, LIMIT)])
    checks = bootstrap_checks(
        pd.concat([randomised, deterministic], ignore_index=True), curves, 0.9
    )
    return set(checks.loc[(checks["value"] - checks["bound"]).abs() > 4 * checks["se"], "check"])


def test_the_closed_form_is_the_law_of_breds_replicates():
    log = fixed_runs.draw_log(CHOICES, 150, np.random.default_rng(0))
    segments = (log.contexts[:, np.newaxis] == CHOICES).all(axis=2).argmax(axis=1)
    shown, clicked = np.zeros((2, *CHOICES.shape))
    np.add.at(shown, (segments, log.actions), 1)
    np.add.at(clicked, (segments, log.actions), log.rewards)
    mean, spread = fixed_runs.bred_limit(CHOICES, shown, clicked)
    tally = tally_bred(Fixed(fixed_runs._as_given), log, 4000, 0.0, seed=0, threads=1)
    found = summarise_replicates(*tally, 0.9)
    assert found["bred"] == pytest.approx(mean, abs=4 * spread / np.sqrt(4000))
    assert found["spread"] == pytest.approx(spread, rel=0.04)


def test_nineteen_replicates_give_a_true_ninety_percent_interval():
    found = summarise_replicates(np.arange(20.0), np.array([0] + [1.0] * 19), 0.9)
    assert (found["low"], found["high"]) == pytest.approx((1, 19))


def test_sound_runs_meet_every_expectation(limit):
    assert off_target(*sound_logs(limit)) == set()


def test_a_constant_bias_spoils_the_bias_the_rate_and_the_coverage(limit):
    assert off_target(*sound_logs(limit.assign(bred=limit["bred"] + 0.01))) >= {
        "bias_shortest_log",
        "bias_longest_log",
        "mean_rate",
        "mean_rate_limit",
        "coverage_fixed_randomised",
    }


def test_a_spread_off_by_a_factor_loses_its_rate(limit):
    assert off_target(*sound_logs(limit.assign(spread=limit["spread"] * 1.2))) == {
        "spread_rate_limit",
        "spread_ratio_fixed_randomised",
        "spread_ratio_fixed_deterministic",
    }


def test_a_gain_from_expansion_would_be_seen(limit):
    randomised, deterministic = sound_logs(limit)
    worse = deterministic.assign(replay=2 * deterministic["bred"] - deterministic["truth"])
    assert off_target(randomised, worse) == {"expansion_deterministic"}
