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


@pytest.mark.usefixtures("few_runs")
def test_the_decision_is_about_the_agent_that_has_learnt_the_log():
    rng, rates = np.random.default_rng(0), 0.02 + 0.06 * np.eye(8)
    rates[:, 0] = 0.04
    segments, arms = rng.integers(8, size=(2, 8000))
    log = rb.Log(np.eye(8)[segments], arms, rng.random(8000) < rates[segments, arms])
    table, agent = rb.compare({"linucb": rb.LinUCB()}, log), rb.train(rb.LinUCB(), log)
    earns = np.mean([rates[at, agent.choose(row).arm] for at, row in enumerate(np.eye(8))])
    assert table.decision[:2] == ("deploy", "linucb")
    assert table[0].estimate.value < 0.04 < table[0].trained.value
    assert table[0].trained.value == pytest.approx(earns, abs=0.025)


def test_the_logging_policy_has_no_lift_with_a_floor_or_after_a_change():
    log = experiment([0.2, 0.5], 2000, 0)
    changed = rb.Log(log.contexts, log.actions ^ (np.arange(2000) > 1000), log.rewards)
    for table in (rb.compare([rb.Uniform()], log, floor=0.1), rb.compare([rb.Uniform()], changed)):
        assert table[0].trained_lift_interval == (0, 0)
    assert table.baselines[1].trained.chosen == rb.Always(0)
    assert table.baselines[1].trained.value == pytest.approx(0.5, abs=0.1)


def test_rows_sorted_by_reward_are_not_taken_for_a_change_with_time():
    log = experiment([0.2, 0.5], 2000, 0)
    found = rb.evaluate(rb.Trained(rb.UCB()), log[np.argsort(-log.rewards, kind="stable")])
    assert found.method == "cross_validation"
    assert found.interval[0] < 0.5 < found.interval[1]


def test_rows_sorted_by_reward_are_shuffled_before_an_agent_learns_them():
    class Latest:
        def select(self, context, pool):
            return pool[0]

        def update(self, context, arm, reward):
            taught.append(reward)

    taught, log = [], experiment([0.2, 0.5], 2000, 0)
    rb.train(Latest, log[np.argsort(log.rewards, kind="stable")])
    assert np.mean(taught[-500:]) == pytest.approx(log.rewards.mean(), abs=0.07)


def test_rows_sorted_by_arm_give_the_value_of_the_unsorted_log():
    log = experiment([0.2, 0.5, 0.3], 3000, 0)
    found = rb.evaluate(rb.Trained(rb.UCB()), log[np.argsort(log.actions, kind="stable")])
    assert found.method == "cross_validation"
    assert found.value == pytest.approx(log.rewards[log.actions == 1].mean(), abs=0.01)


def test_a_change_along_rows_that_are_sorted_by_a_feature_is_refused_unless_times_settle_it():
    rng = np.random.default_rng(0)
    ages, arms = np.sort(rng.random(4000)), rng.integers(2, size=4000)
    clicks = rng.random(4000) < np.where((ages * 6 % 2 < 1) == arms, 0.8, 0.2)
    log = rb.Log(ages[:, None], arms, clicks, feature_names=["age"])
    with pytest.raises(rb.InputError, match="sorted by 'age'"):
        rb.evaluate(rb.Trained(rb.UCB()), log)
    timed = log._replace(times=rng.permutation(4000).astype(float))
    assert rb.evaluate(rb.Trained(rb.UCB()), timed).method == "cross_validation"


def test_an_arm_that_the_latest_events_lack_gets_no_narrow_interval():
    rng, late = np.random.default_rng(0), np.arange(3000) >= 2000
    arms = np.where(late, rng.integers(2, size=3000), rng.integers(3, size=3000))
    clicks = rng.random(3000) < np.where(arms == 2, 0.9, np.where(late, 0.5, 0.1))
    with pytest.warns(rb.LogWarning):
        found = rb.evaluate(rb.Trained(rb.UCB()), rb.Log(np.ones((3000, 1)), arms, clicks))
    assert np.ptp(found.interval) > 0.5


@pytest.mark.parametrize(("size", "logs", "fewest"), [(2000, 20, 16), (200_000, 2, 2)])
def test_the_interval_reaches_a_rate_that_rises_to_the_logs_end(size, logs, fewest):
    covered = 0
    for seed in range(logs):
        rng = np.random.default_rng(seed)
        arms = rng.integers(2, size=size)
        clicks = rng.random(size) < np.where(arms, np.linspace(0.2, 0.7, size), 0.1)
        with pytest.warns(rb.LogWarning, match="rewards change"):
            found = rb.evaluate(rb.Trained(rb.UCB()), rb.Log(np.ones((size, 1)), arms, clicks))
        covered += found.interval[0] < 0.7 < found.interval[1]
    assert covered >= fewest


def test_the_floor_of_a_comparison_holds_for_a_trained_row_too():
    log = experiment([0.2, 0.5], 2000, 0)
    (row,) = rb.compare([rb.Trained(rb.UCB())], log, floor=0.25)
    assert row.estimate.value == pytest.approx(0.5, abs=0.04)
    assert row.trained.value == pytest.approx(rb.evaluate(rb.Trained(rb.UCB(), 0.25), log).value)


def test_a_logger_that_learns_is_scored_on_later_events():
    log, shares = experiment([0.5, 0.5], 4000, 0), np.linspace(0.3, 0.7, 4000)
    arms = np.random.default_rng(1).random(4000) < shares
    learning = rb.Log(log.contexts, arms, log.rewards, 2, None, np.where(arms, shares, 1 - shares))
    found = rb.evaluate(rb.Trained(rb.UCB()), learning)
    assert (found.method, found.warnings) == ("progressive_validation", ())


def test_one_row_with_most_of_the_weight_leaves_a_wide_interval():
    log = experiment([0.5, 0.5], 2000, 0)
    log.weights = np.append(1e4, np.ones(1999))
    for policy in (rb.Always(0), rb.Always(1), rb.Trained(rb.UCB())):
        with pytest.warns(rb.LogWarning):
            assert np.ptp(rb.evaluate(policy, log).interval) > 0.5
