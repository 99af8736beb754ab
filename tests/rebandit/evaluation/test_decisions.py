import numpy as np
import pytest

import rebandit as rb
from benchmarks.simulated.experiments import experiment, false_deployments, settled_share, winners


def test_the_baselines_and_lifts_are_the_plain_means():
    log = experiment([0.1, 0.2, 0.5], 3000, 0)
    table = rb.compare([rb.Uniform(), rb.Always(0)], log)
    logged, single = table.baselines
    assert logged.estimate.value == log.rewards.mean()
    assert single.estimate.value == pytest.approx(log.rewards[log.actions == 2].mean())
    assert (single.policy, single.verdict) == (rb.Always(2), "better")
    for row in (*table, single):
        assert row.lift == pytest.approx(row.estimate.value - log.rewards.mean())
        assert row.lift_interval[0] <= row.lift <= row.lift_interval[1]
    assert table.decision[:2] == ("deploy", single.name)


def test_a_winner_among_equals_is_corrected_for_selection_bias():
    for bias, naive, coverage in winners([0.2] * 8, 1600, 50):
        assert naive > 0.03
        assert abs(bias) < 0.3 * naive
        assert coverage >= 0.84


@pytest.mark.parametrize("seed", range(5))
def test_one_of_many_rare_arms_is_not_recommended_by_chance(seed):
    rng = np.random.default_rng(seed)
    log = rb.Log(np.ones((6000, 1)), rng.permutation(6000) % 2000, rng.random(6000) < 0.5)
    table = rb.compare([rb.Uniform()], log)
    assert table.decision.action == "cannot tell"
    assert table.baselines[1].estimate.value == pytest.approx(0.5, abs=0.1)


def test_equal_arms_are_seldom_recommended():
    assert false_deployments(6, 1500, 50) <= 0.1


def test_the_events_needed_settle_a_gap_four_times_in_five():
    share, count = settled_share([0.3, 0.34], 600, 90)
    assert count > 40
    assert 0.65 < share < 0.95


def test_a_logger_that_no_policy_beats_is_kept():
    rng = np.random.default_rng(0)
    x = rng.integers(2, size=4000)
    arms = np.where(rng.random(4000) < 0.9, x, 1 - x)
    log = rb.Log(x[:, None], arms, arms == x, propensities=np.where(arms == x, 0.9, 0.1))
    assert rb.compare([rb.Uniform()], log).decision.action == "keep"


def test_every_result_has_a_frame():
    log, policy = experiment([0.2, 0.5], 1000, 0), rb.UCB()
    table = rb.compare([policy, rb.Uniform()], log)
    assert table.to_frame().lift.tolist() == [row.lift for row in table]
    assert len(table.to_frame(baselines=True)) == 4
    for result in (table[0].estimate, rb.replay(policy, log), rb.ips(rb.Uniform(), log)):
        assert result.to_frame().value.tolist() == [result.value]
    assert len(rb.bred(policy, log, 3).to_frame()) >= 1
    assert len(rb.simulate(policy, np.ones((5, 1)), np.ones((5, 2))).to_frame()) == 5
    search = rb.grid_search(rb.UCB, {"alpha": [1, 2]}, lambda each: each.alpha)
    assert search.to_frame().to_dict("list") == {"alpha": [1, 2], "value": [1, 2]}


def test_only_an_evaluator_that_corrects_selection_bias_takes_a_list():
    with pytest.raises(rb.InputError, match="only evaluate, compare and train"):
        rb.replay(rb.BestOf([rb.UCB(), rb.UCB(2)]), experiment([0.2, 0.5], 100, 0))
