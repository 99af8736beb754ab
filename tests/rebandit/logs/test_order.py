import numpy as np
import pytest

import rebandit as rb
from rebandit.logs.order import in_time_order, time_order

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
SIZE = 3000


def trial(drifts, times=None, propensities=None, seed=0):
    rng = np.random.default_rng(seed)
    early = np.arange(SIZE)[:, None] < SIZE * (0.3 if drifts else 0)
    rates, arms = np.where(early, [0.5, 0.1, 0.1], [0.1, 0.3, 0.1]), rng.integers(3, size=SIZE)
    clicks = rng.random(SIZE) < rates[np.arange(SIZE), arms]
    return rb.Log(np.ones((SIZE, 1)), arms, clicks, times=times, propensities=propensities)


ORDERS = {
    "newest first": lambda log: np.arange(SIZE)[::-1],
    "shuffled": lambda log: np.random.default_rng(1).permutation(SIZE),
    "by click": lambda log: np.argsort(-log.rewards, kind="stable"),
    "by arm": lambda log: np.argsort(log.actions, kind="stable"),
    "by arm and click": lambda log: np.lexsort((log.rewards, log.actions)),
}


def values(log, table):
    ucb, fixed, other = rb.UCB(), rb.Fixed(table), trial(False, seed=5)
    return [
        rb.replay(ucb, log).value,
        rb.replay(fixed, log).value,
        rb.bred(ucb, log, 2).value,
        rb.bred(ucb, log, 2, window=500).value,
        rb.bred(fixed, log, 2).value,
        rb.ips(fixed, log).value,
        rb.evaluate(rb.Trained(rb.BestOf([fixed, ucb])), log).value,
        rb.replay(rb.WarmStart(Latest, log), other).value,
    ]


class Latest:
    """It keeps to the arm of the last click that it saw."""

    arm = 0

    def select(self, context):
        return self.arm

    def update(self, context, arm, reward):
        self.arm = arm if reward else self.arm


@pytest.mark.parametrize("name", ["newest first", "shuffled", "by click"])
def test_with_times_the_order_of_the_rows_changes_no_value(name):
    log = trial(True, np.arange(SIZE))
    table, order = np.random.default_rng(0).dirichlet(np.ones(3), SIZE), ORDERS[name](log)
    assert values(log[order], table[order]) == values(log, table)
    clean, found = (rb.replay(rb.UCB(), each, keep_events=True) for each in (log, log[order]))
    assert np.array_equal(order[found.events], clean.events)


def test_bred_without_a_window_says_that_it_ignores_a_change():
    for drifts in (False, True):
        assert ("--window" in str(rb.bred(rb.UCB(), trial(drifts), 2).warnings)) == drifts


def test_newest_first_by_days_is_turned_round_within_each_day_too():
    log = trial(True, np.arange(SIZE) // 200)
    assert np.array_equal(in_time_order(log[::-1]).actions, log.actions)


@pytest.mark.parametrize("per_day", [30, 1000])
@pytest.mark.parametrize("name", ["by click", "by arm", "by arm and click"])
def test_rows_sorted_within_a_day_are_shuffled_within_it(name, per_day):
    log = trial(True, np.arange(SIZE) // per_day)
    log_sorted = log[ORDERS[name](log)]
    for rows in (log_sorted, log_sorted[np.argsort(log_sorted.times, kind="stable")]):
        found = in_time_order(rows)
        assert np.array_equal(found.times, log.times)
        for part in ("rewards", "actions"):
            changes = [np.count_nonzero(np.diff(getattr(each, part))) for each in (found, log)]
            assert changes[0] == pytest.approx(changes[1], rel=0.1)


@pytest.mark.parametrize("name", ["by click", "by arm", "by arm and click"])
def test_sorted_rows_without_times_are_shuffled_if_nothing_changes(name):
    log = trial(False, propensities=np.full(SIZE, 1 / 3))
    found = rb.replay(rb.UCB(0.2), log[ORDERS[name](log)])
    assert found.value == pytest.approx(0.29, abs=0.05)
    assert ["order is lost" in each for each in found.warnings] == [True]


@pytest.mark.parametrize("name", ["by click", "by arm"])
def test_sorted_rows_without_times_are_refused_if_their_order_mattered(name):
    log = trial(True, propensities=np.full(SIZE, 1 / 3))
    rows = log[ORDERS[name](log)]
    for estimator in (rb.replay, rb.bred, rb.evaluate, rb.train):
        with pytest.raises(rb.InputError, match=r"sorted by .*--time"):
            estimator(rb.UCB(), rows)
    assert rb.ips(rb.Always(1), rows).value == pytest.approx(rb.ips(rb.Always(1), log).value)


def test_blocks_of_one_arm_may_have_run_in_turn_until_shares_say_otherwise():
    log = trial(False)
    rows = log[ORDERS["by arm"](log)]
    with pytest.raises(rb.InputError, match=r"sorted by arm.*--shares 0=0\.3"):
        rb.replay(rb.UCB(), rows)
    settled = rb.assume_propensities(rows, dict.fromkeys(range(3), 1))
    assert rb.replay(rb.UCB(0.2), settled).value == pytest.approx(0.29, abs=0.05)


def test_rows_sorted_by_click_within_unnamed_days_keep_the_days_in_order():
    log, days = trial(True), np.arange(SIZE) // 300
    order = np.lexsort((log.rewards, days))
    assert np.array_equal(days[order][time_order(log[order])], days)


def test_rows_in_the_order_they_happened_stay_so():
    rng = np.random.default_rng(0)
    stayed = rng.random(SIZE) < 0.7  # a logger that changes arm after each miss
    logs = [
        rb.Log(np.ones((SIZE, 1)), np.append(0, np.cumsum(~stayed)[:-1]) % 2, stayed),
        rb.Log(np.ones((SIZE, 1)), rng.integers(2, size=SIZE), rng.normal(size=SIZE).cumsum()),
        *(trial(True, np.arange(SIZE) // tied) for tied in (1, 2, 5, 100, SIZE)),
    ]
    assert [time_order(log) for log in logs] == [None] * len(logs)


def test_a_logs_warning_is_carried_once():
    log = rb.Log(np.ones((200, 1)), np.arange(200) % 2, np.arange(200) < 80, warnings=["a", "a"])
    assert log.warnings == ("a",)
    with pytest.warns(rb.LogWarning, match="sorted by reward"):
        carried = rb.replay(rb.Always(0), log, trust="all").warnings
    assert (carried[0], len(set(carried))) == ("a", len(carried))
