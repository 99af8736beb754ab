"""How often `compare` names a winner where there is none, and where there is one."""

import numpy as np
import pytest

import rebandit as rb

pytestmark = [
    pytest.mark.filterwarnings("ignore::rebandit.errors.LogWarning"),
    pytest.mark.usefixtures("few_runs"),
]


def test_equal_policies_are_seldom_told_apart(models):
    # Every arm pays the same, so every policy is worth the same, and one still comes first.
    policies = [rb.LinUCB(), rb.LinUCB(alpha=0.1), rb.UCB(), rb.Uniform()]
    tables = [rb.compare(policies, models["equal"].log(800, seed), seed=seed) for seed in range(40)]
    assert sum(any(row.verdict != "cannot tell" for row in table) for table in tables) <= 4


def test_real_gaps_are_found_and_their_intervals_cover(models):
    policies = {"linucb": rb.LinUCB(), "ucb": rb.UCB(), "uniform": rb.Uniform()}
    truths = {name: models["clicks"].truth(policy, 1500, 60) for name, policy in policies.items()}
    tables = [
        rb.compare(policies, models["clicks"].log(1500, seed), seed=seed) for seed in range(20)
    ]
    assert sum((table[0].name, table[0].verdict) == ("linucb", "best") for table in tables) >= 18

    def covers(row, first):
        low, high = row.difference_interval
        return low <= truths[row.name] - truths[first.name] <= high

    assert sum(all(covers(row, table[0]) for row in table) for table in tables) >= 17


def test_pairing_narrows_the_interval_of_similar_policies(models):
    first, second = rb.compare([rb.LinUCB(), rb.LinUCB(alpha=1.2)], models["clicks"].log(2000, 0))
    assert np.ptp(second.difference_interval) < 0.5 * np.ptp(first.estimate.interval)


def test_a_policy_cannot_be_told_from_itself(models):
    table = rb.compare([rb.LinUCB(), rb.LinUCB()], models["clicks"].log(500, 0))
    assert [(row.difference, row.verdict) for row in table] == [(0, "cannot tell")] * 2


def test_rows_are_ranked_printed_and_equal_to_evaluate(models):
    log, policies = models["clicks"].log(1500, 0), [rb.Uniform(), rb.LinUCB(), rb.UCB()]
    table = rb.compare(policies, log, seed=3)
    alone = sorted((rb.evaluate(policy, log, seed=3).value for policy in policies), reverse=True)
    assert [row.estimate.value for row in table] == alone
    header, *lines = str(table).split("\n\n")[-1].splitlines()
    assert "90% interval" in header
    for row, line in zip((*table, *table.baselines), lines, strict=True):
        assert line.startswith(row.name) and row.verdict in line  # noqa: PT018


@pytest.mark.parametrize("policies", [[], rb.UCB(), "ucb", [rb.UCB(), 3]])
def test_bad_policies_are_refused(models, policies):
    with pytest.raises(rb.InputError, match="polic"):
        rb.compare(policies, models["clicks"].log(100, 0))


def test_like_names_are_numbered_and_small_values_keep_their_digits(models):
    log = models["clicks"].log(500, 0)
    tiny = rb.Log(log.contexts, log.actions, 1e-6 * log.rewards)
    table = rb.compare([rb.Uniform(), rb.Uniform()], tiny)
    assert [row.name[-2:] for row in table] == ["#1", "#2"]
    assert float(str(table).split("\n\n")[-1].splitlines()[1].split()[2]) == pytest.approx(
        table[0].estimate.value, 0.01
    )
