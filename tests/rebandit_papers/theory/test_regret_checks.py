"""Every check on Chou et al.'s proof passes on a sound run and fails on a broken one."""

import math

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit.policies.base import Problem
from rebandit.policies.staged import StagedState, estimate_and_width
from rebandit_papers.theory import stage_checks
from rebandit_papers.theory.findings import BrokenInvariantError
from rebandit_papers.theory.regret_findings import growth_table, regret_checks
from rebandit_papers.theory.regret_runs import Setting, run_setting
from rebandit_papers.theory.stage_trace import draw_overlapping, trace_run

T = 150_000
SETTING = Setting(d=2, K=3, beta=0.0, eta=0.0)
POLICY = SETTING.policy(T, 0.05)
MULTIPLE = POLICY.width_multiple(3)


def fresh():
    return POLICY.new_state(Problem(3, 2), np.random.default_rng(0))


@pytest.fixture(scope="module")
def sample():
    return draw_overlapping(T, 2, 3, np.random.default_rng(1))


@pytest.fixture(scope="module")
def trace(sample):
    return trace_run(fresh(), sample)


@pytest.fixture(scope="module")
def tables():
    config = {"runs": 2, "horizons": [T // 4, T // 2, T], "delta": 0.05, "unstaged_alpha": 1.0}
    return run_setting(SETTING, config, seed=0)


def failing(tables, broken=None, **measured):
    """The checks that fail once a broken run's measurements replace the sound ones."""
    tables = dict(tables)
    if broken is not None:
        measured = stage_checks.check_rounds(broken)
        tables["partitions"] = stage_checks.partitions(broken, MULTIPLE, 2)
    tables["runs"] = tables["runs"].head(1).assign(**measured)
    checks = regret_checks(**tables, delta=0.05)
    return set(checks.loc[checks["value"] > checks["bound"], "check"])


def edited(trace, event, **values):
    parts = {name: getattr(trace, name).copy() for name in values}
    for name, value in values.items():
        parts[name][event] = value
    return trace._replace(**parts)


def test_the_environment_meets_the_assumptions(sample):
    assert np.allclose(np.linalg.norm(sample.contexts, axis=1), 1)
    assert 0 <= sample.means.min() <= sample.means.max() <= 1
    assert set(np.unique(sample.rewards)) == {0, 1}
    assert np.allclose(sample.rewards.mean(axis=0), sample.means.mean(axis=0), atol=0.005)


def test_the_trace_is_the_policys_own_run(sample, trace):
    assert np.array_equal(
        trace.actions, rb.simulate(POLICY, sample.contexts, sample.rewards).actions
    )
    played = sample.means[np.arange(T), trace.actions]
    assert np.array_equal(trace.regret, sample.means.max(axis=1) - played)
    # In the first round every estimate is 0 and every uncertainty term is 1.
    assert trace.width[0] == pytest.approx(MULTIPLE)
    assert trace.error[0] == pytest.approx(sample.means[0].max() / MULTIPLE)


def test_a_sound_run_passes_at_a_depth_where_the_checks_bite(tables, trace):
    assert failing(tables) == failing(tables, trace) == set()
    assert tables["runs"]["deepest_stage"].min() >= 5
    assert tables["runs"]["moved_later"].sum() > 0


def test_a_round_in_two_partitions_stops_the_workflow(tables, trace):
    with pytest.raises(BrokenInvariantError, match=r"^disjoint .* is 1 "):
        failing(tables, edited(trace, 5, stored=0b11))


def test_a_narrow_stored_round_stops_the_workflow(tables, trace):
    with pytest.raises(BrokenInvariantError, match=r"^stored_wide .* is 1 "):
        failing(tables, edited(trace, 5, width=0.5))


def test_a_stage_that_never_narrows_breaks_lemma_4(tables, trace):
    with pytest.raises(BrokenInvariantError, match=r"^lemma4 .*; lemma4_widths "):
        failing(
            tables, edited(trace, slice(None), actions=0, stage=1, stored=1, width=0.6, regret=0)
        )


class PeekingState(StagedState):
    """Explores the arm of highest upper bound, which a stage's own rewards decide."""

    def select(self, context, pool):
        best = StagedState.select(self, context, pool)
        stage, highest = self.reached[best], -np.inf
        for arm in pool:
            estimate, width = estimate_and_width(self, stage, arm)
            wide = self.reached[arm] == stage and width > 0.5 ** (stage + 1)
            if wide and estimate + width > highest:
                best, highest = arm, estimate + width
        return best


def test_exploring_by_the_upper_bound_breaks_lemma_1(tables, sample, monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", True)
    short = type(sample)(*(part[:100] for part in sample))

    def peeking():
        return PeekingState(*fresh())

    measured = stage_checks.check_independence(peeking, short, trace_run(peeking(), short), 1)
    with pytest.raises(BrokenInvariantError, match=r"^lemma1 "):
        failing(tables, **measured)


def test_widths_that_are_too_small_break_lemma_2_and_what_rests_on_it(tables, sample):
    reckless = trace_run(fresh()._replace(multiple=0.05), sample)
    assert failing(tables, reckless) == {
        "lemma2",
        "lemma2_rounds",
        "lemma2_error",
        "best_arm",
        "round_regret",
        "deep_round_regret",
    }


@pytest.mark.parametrize("fault", [{"survived": False}, {"regret": 0.9}])
def test_a_bad_elimination_under_sound_widths_stops_the_workflow(tables, trace, fault):
    with pytest.raises(BrokenInvariantError, match=r"^elimination .* is 1 "):
        failing(tables, edited(trace, np.argmax(trace.stage == 4), **fault))


def test_regret_beyond_the_bounds_is_found(tables):
    regret = tables["regret"].copy()
    regret.loc[regret["series"] == "suplinprucb", "value"] *= 1e4
    assert failing({**tables, "regret": regret}) == {"bound9", "theorem3"}


def test_the_bounds_follow_the_appendix(trace):
    sizes = np.bincount(trace.stage[trace.stored != 0])
    by_hand = 2 * math.sqrt(T) + sum(2.0 ** (3 - s) * size for s, size in enumerate(sizes))
    assert stage_checks.bound9(trace) == pytest.approx(by_hand)
    assert stage_checks.theorem3_bound(100, 9, 2, 3) == pytest.approx(
        20 + 360 * math.sqrt(2 * math.log(100)) * math.sqrt(5 * 3 * 100)
    )
    useful = SETTING.first_useful_horizon(0.05)
    assert SETTING.bound(useful, 0.05) < useful
    assert SETTING.bound(int(useful * 0.97), 0.05) > useful * 0.97


def test_a_single_member_is_exempt_from_lemma_4(trace):
    table = stage_checks.partitions(type(trace)(*(part[:1] for part in trace)), MULTIPLE, 2)
    assert table["size"].tolist() == [1]
    assert table["bound"].isna().all()


def test_known_exponents_and_slack_are_recovered(tables):
    regret = tables["regret"]
    bound = regret["series"] == "bound9"
    regret = regret.assign(value=regret["T"] ** 0.5 * np.where(bound, 250, 1))
    growth = growth_table(tables["runs"], regret).set_index("series")
    assert np.allclose(growth["exponent"], 0.5)
    assert growth.loc["bound9", "slack"] == pytest.approx(250)
    assert growth.loc["bound9", "below_T_from"] == T // 2
    assert pd.isna(growth.loc["linucb", "slack"])
