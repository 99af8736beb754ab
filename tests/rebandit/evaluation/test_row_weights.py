import numpy as np
import pytest

import rebandit as rb
from rebandit.diagnostics.log_checks import diagnose
from rebandit.logs.store import save_store

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
RATES = np.array([0.02, 0.05, 0.1])


def thinned(size=30_000, seed=0, unit=1.0):
    """Every click is kept, and a tenth of the other events."""
    rng = np.random.default_rng(seed)
    contexts = np.column_stack([np.ones(size), rng.normal(size=size)])
    actions = rng.integers(3, size=size)
    clicks = rng.random(size) < RATES[actions]
    log = rb.Log(contexts, actions, clicks, weights=np.where(clicks, 1, 10) * unit)
    return log[clicks | (rng.random(size) < 0.1)]


def surveyed():
    """Members are most of the log and prefer arm 0, but are few in the population."""
    rng = np.random.default_rng(0)
    member, actions = rng.random(3000) < 0.8, rng.integers(2, size=3000)
    clicks = rng.random(3000) < np.where(member == actions, 0.2, 0.6)
    weights = np.where(member, 0.15, 3.0) * rng.uniform(0.9, 1.1, 3000)
    return rb.Log(np.ones((3000, 1)), actions, clicks, weights=weights)


ESTIMATORS = {
    "snips": lambda log: rb.ips(rb.Always(2), log, level=0.99),
    "ips": lambda log: rb.ips(rb.Always(2), log, normalised=False, level=0.99),
    "doubly robust": lambda log: rb.doubly_robust(rb.Always(2), log, level=0.99),
    "evaluate": lambda log: rb.evaluate(rb.Always(2), log, level=0.99),
    "trained": lambda log: rb.evaluate(rb.Trained(rb.UCB()), log, level=0.99),
    "from cold": lambda log: rb.evaluate(rb.UCB(0.1), log, level=0.99),
}


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimate_is_of_the_population_whatever_the_weights_unit(name, few_runs):
    estimate = ESTIMATORS[name](thinned())
    low, high = estimate.interval
    assert 0.05 < low < RATES[2] < high < 0.13
    assert not any("BIASED" in each for each in estimate.warnings)
    for unit in (2.0**-600, 2.0**100):
        other = ESTIMATORS[name](thinned(unit=unit))
        assert (other.value, *other.interval) == pytest.approx((estimate.value, low, high))


def test_ips_and_the_baselines_are_weighted_means():
    log = surveyed()
    own = log.actions == 1
    expected = np.average(log.rewards[own], weights=log.weights[own])
    assert rb.ips(rb.Always(1), log).value == pytest.approx(expected)
    itself, best = rb.compare([rb.Always(0)], log).baselines
    assert itself.estimate.value == pytest.approx(np.average(log.rewards, weights=log.weights))
    assert best.policy == rb.Always(1)


def test_events_of_no_weight_do_not_count_and_equal_weights_change_nothing():
    plain = surveyed()._replace(weights=None)
    kept, policy = np.arange(len(plain)) % 3 > 0, rb.Always(1)
    assert rb.ips(policy, plain._replace(weights=kept)).value == rb.ips(policy, plain[kept]).value
    equal = plain._replace(weights=np.full(len(plain), 0.3))
    assert rb.evaluate(policy, equal).interval == pytest.approx(rb.evaluate(policy, plain).interval)
    assert rb.bred(rb.UCB(), equal, 2).value == rb.bred(rb.UCB(), plain, 2).value


def test_replay_first_draws_an_unweighted_sample():
    log = thinned(100_000)
    for policy in (rb.Always(2), rb.Fixed(np.tile([0, 0, 1.0], (len(log), 1)))):
        result = rb.replay(policy, log, keep_events=True)
        assert result.value == pytest.approx(RATES[2], abs=0.015)
        assert (log.actions[result.events] == 2).all()
        assert log.rewards[result.events].sum() == result.reward_sum


def test_training_follows_the_weights():
    log = surveyed()
    for each, best in ((log, 1), (log._replace(weights=None), 0)):
        for policy in (rb.LinUCB(), rb.BestOf([rb.Always(0), rb.Always(1)])):
            assert rb.train(policy, each).choose([1.0]).arm == best
        assert rb.WarmStart(rb.UCB(), each).start(2, 1).select([1.0]) == best


@pytest.mark.parametrize(
    ("weights", "rewards", "taught"),
    [
        ([0, 0.2, 0.5, 0.6], [0, 1, 2, 3], [0, 1, 2.5, 3]),
        ([1, 100, 100, 100], [1, 0, 0, 0], [1, 100, 100, 100]),  # no click of a thinned log is lost
        ([1e-6, 1, 1, 2], [0, 1, 0, 1], [0, 16, 16, 32]),
    ],
)
def test_an_event_is_taught_in_proportion_to_its_weight(weights, rewards, taught):
    class Tally:
        def __init__(self):
            self.counts = counts

        def select(self, context, pool):
            return pool[0]

        def update(self, context, arm, reward):
            self.counts[arm] += 1

    counts, actions = np.zeros(4), np.arange(2000) % 4
    weights, rewards = np.array([weights, rewards])[:, actions]
    rb.train(Tally, rb.Log(np.ones((2000, 1)), actions, rewards, weights=weights))
    assert counts / 500 == pytest.approx(taught, rel=0.03)


def test_the_checks_allow_for_thinning_and_still_see_unequal_shares():
    assert not any(diagnose(thinned(seed=seed)).warnings for seed in range(5))
    log = thinned()
    skewed = log[(log.actions > 0) | (np.arange(len(log)) % 2 == 0)]
    assert "not shown uniformly" in diagnose(skewed).warnings[0]


def test_what_cannot_use_weights_says_so(tmp_path):
    log = surveyed()
    for call in (lambda: rb.bred(rb.UCB(), log), lambda: rb.assume_propensities(log)):
        with pytest.raises(rb.InputError, match="row weights"):
            call()
    with pytest.raises(rb.InputError, match="row weights"):
        save_store(log, tmp_path / "store")
    np.testing.assert_array_equal(rb.assume_propensities(log, {0: 1, 1: 1}).weights, log.weights)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, -2], r"weights\[1\] is -2"),
        ([0, 0], "no event counts"),
        ([1, np.nan], r"weights\[1\]"),
        ([1, 2, 3], "weights"),
    ],
)
def test_bad_weights_are_refused(weights, cause):
    with pytest.raises(rb.InputError, match=cause):
        rb.Log(np.ones((2, 1)), [0, 1], [0, 1], weights=weights)
