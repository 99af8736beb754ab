"""An environment in which the best arm changes."""

import numpy as np
import pytest

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
SIZE, ARMS = 6000, 6


def means(changes):
    best = np.arange(SIZE) * (changes + 1) // SIZE % ARMS
    return 0.1 + 0.4 * np.eye(ARMS)[best]


def draw_log(changes, seed):
    rng = np.random.default_rng(seed)
    actions = rng.integers(ARMS, size=SIZE)
    clicks = rng.random(SIZE) < means(changes)[np.arange(SIZE), actions]
    return rb.Log(np.ones((SIZE, 1)), actions, clicks)


def truth(changes):
    clicks = (np.random.default_rng(run).random((SIZE, ARMS)) < means(changes) for run in range(30))
    return np.mean([rb.simulate(rb.UCB(), np.ones((SIZE, 1)), each).value for each in clicks])


@pytest.mark.parametrize("changes", [2, 5])
def test_evaluate_and_windowed_bred_follow_the_change_that_plain_bred_blurs(changes):
    logs, true = [draw_log(changes, seed) for seed in range(4)], truth(changes)
    followed = np.mean([rb.evaluate(rb.UCB(), log).value for log in logs])
    plain, windowed = (
        np.mean([rb.bred(rb.UCB(), log, 5, window=size).value for log in logs])
        for size in (None, 500)
    )
    assert followed == pytest.approx(true, abs=0.035)
    assert windowed == pytest.approx(true, abs=0.035)
    assert plain < true - 0.1


def test_a_window_beyond_the_log_changes_nothing_and_an_empty_one_is_refused():
    log = draw_log(2, 0)[:900]
    assert rb.bred(rb.UCB(), log, 3, window=10**30).value == rb.bred(rb.UCB(), log, 3).value
    with pytest.raises(rb.InputError, match="window"):
        rb.bred(rb.UCB(), log, window=0)


def test_events_out_of_order_are_followed_by_their_times():
    log, order = draw_log(2, 0), np.random.default_rng(0).permutation(SIZE)
    times = np.datetime64("2024-01-01") + order.astype("timedelta64[m]")
    shuffled = rb.Log(log.contexts, log.actions[order], log.rewards[order], times=times)
    assert rb.evaluate(rb.UCB(), shuffled).value == rb.evaluate(rb.UCB(), log).value
    ordered, mixed = (rb.bred(rb.UCB(), each, 2, window=500).value for each in (log, shuffled))
    assert ordered == mixed


@pytest.mark.usefixtures("few_runs")
@pytest.mark.parametrize("sudden", [False, True])
def test_a_change_in_who_likes_an_arm_is_followed_though_no_arm_s_mean_moves(sudden):
    def draw(rng):
        contexts, late = rng.standard_normal((SIZE, 2)), np.linspace(0, 1, SIZE)[:, None]
        slopes = np.sign(0.7 - late) if sudden else np.cos(np.pi * late)
        probabilities = 1 / (1 + np.exp(1 - 1.5 * slopes * contexts[:, :1] * [1, -1, 0]))
        return np.column_stack([np.ones(SIZE), contexts]), rng.random((SIZE, 3)) < probabilities

    rng = np.random.default_rng(0)
    true = np.mean([rb.simulate(rb.LinUCB(), *draw(rng)).value for _ in range(30)])
    results = []
    for _ in range(4):
        (contexts, clicks), actions = draw(rng), rng.integers(3, size=SIZE)
        log = rb.Log(contexts, actions, clicks[np.arange(SIZE), actions])
        results.append(rb.evaluate(rb.LinUCB(), log))
    assert all("drift" in result.warnings[0] for result in results)
    assert np.mean([result.value for result in results]) == pytest.approx(true, abs=0.015)
