"""The reward models' posteriors against slow and obvious computations of them."""

import numpy as np
import pytest
from scipy import special, stats

import rebandit as rb
from rebandit.evaluation.posterior.models import checked_models
from rebandit.reward_models import hierarchy
from rebandit.reward_models.features import Features, RadialBasisFeatures
from rebandit.reward_models.regression import EmpiricalRewards, Linear, Probit
from rebandit.reward_models.softmax_sampler import Chain, Observations
from rebandit.reward_models.tree import TreeFeatures


def test_the_hierarchy_equals_a_sum_over_its_grid():
    rng = np.random.default_rng(0)
    rows = np.concatenate([np.ones((3, 12, 1)), rng.standard_normal((3, 12, 2)) + 0.5], axis=2)
    targets = np.einsum("aij,aj->ai", rows, rng.standard_normal((3, 3))) + rng.standard_normal(
        (3, 12)
    )
    fast = hierarchy.Hierarchy(rows.mT @ rows, np.einsum("aij,ai->aj", rows, targets), np.zeros(3))

    shape = (len(hierarchy._INTERCEPT_SCALES), 3, len(hierarchy._SLOPE_SCALES))
    densities, means = np.empty(shape), np.empty((*shape, 3))
    for level, arm, scale in np.ndindex(shape):
        slopes = hierarchy._SLOPE_SCALES[scale] ** 2 / 2
        prior = np.diag([hierarchy._INTERCEPT_SCALES[level] ** 2, slopes, slopes])
        x, rest = rows[arm], targets[arm] - rows[arm] @ fast.shared
        covariance = x @ prior @ x.T + np.eye(12)
        densities[level, arm, scale] = stats.multivariate_normal.pdf(rest, cov=covariance)
        means[level, arm, scale] = prior @ x.T @ np.linalg.solve(covariance, rest)
    evidences = densities @ hierarchy._POPULATIONS.T
    probabilities = evidences.prod(axis=1) / evidences.prod(axis=1).sum()
    np.testing.assert_allclose(fast._hyperposterior, probabilities, rtol=1e-6, atol=1e-15)

    given = np.einsum("las,ps,lasj->lapj", densities, hierarchy._POPULATIONS, means)
    exact = fast.shared + np.einsum("lp,lapj->aj", probabilities, given / evidences[..., None])
    draws = np.array([fast.draw(rng) for _ in range(2000)])
    assert (np.abs(draws.mean(axis=0) - exact) < 4 * draws.std(axis=0) / np.sqrt(2000)).all()


def test_probit_draws_match_the_beta_posterior_of_well_separated_arms():
    counts, clicks = np.array([200, 400, 300]), np.array([20, 200, 255])
    rewards = np.concatenate([np.arange(n) < k for n, k in zip(counts, clicks, strict=True)])
    log = rb.Log(np.ones((900, 1)), np.repeat([0, 1, 2], counts), rewards)
    model, rng = Probit(log, Features(log, False), np.ones(900)), np.random.default_rng(0)
    draws = np.array([model.expected(model.draw(rng)[:, 0]) for _ in range(2000)])
    exact = stats.beta(clicks + 1, counts - clicks + 1)
    np.testing.assert_allclose(draws.mean(axis=0), exact.mean(), atol=0.005)
    np.testing.assert_allclose(draws.std(axis=0), exact.std(), rtol=0.1)


def test_powers_count_as_repeated_events():
    rng = np.random.default_rng(0)
    actions, rewards = rng.integers(3, size=600), rng.random(600) < 0.3
    powers = 1 + rewards * (actions == 1)
    once, repeated = (
        rb.Log(np.ones((counts.sum(), 1)), actions.repeat(counts), rewards.repeat(counts))
        for counts in (np.ones(600, int), powers)
    )
    weighted = Probit(once, Features(once, False), powers).posterior
    plain = Probit(repeated, Features(repeated, False), np.ones(len(repeated))).posterior
    np.testing.assert_allclose(weighted.means, plain.means, atol=0.01)
    np.testing.assert_allclose(weighted.covariances, plain.covariances, rtol=0.05)


def test_the_softmax_sampler_matches_importance_sampling_from_its_prior():
    rng, draws = np.random.default_rng(0), 400_000
    rows = np.column_stack([np.ones(18), np.linspace(-2, 2, 18)])
    arms = np.arange(18) % 3
    rewarded = np.array([1, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 0, 0, 1], dtype=bool)

    def probabilities(weights, low, high):
        softmax = special.softmax(weights @ rows.T, axis=1)
        return low[:, None, None] + (high - low)[:, None, None] * softmax

    widest = 15 / np.sqrt(np.square(rows).sum(axis=1).mean())
    weights = rng.uniform(0, widest, (draws, 1, 1)) * rng.standard_normal((draws, 3, 2))
    mean, part = np.exp(rng.uniform(np.log(0.02), 0, draws)), rng.random(draws) ** 3
    low, high = part * mean, mean * (part + 3 * (1 - part))
    prior = probabilities(weights, low, high)[high <= 1]
    shown = prior[:, arms, np.arange(18)]
    exact = np.average(prior, axis=0, weights=np.where(rewarded, shown, 1 - shown).prod(axis=1))

    chain, samples = Chain(Observations(rows, arms, rewarded, rewarded.mean(), 3), rng), []
    chain.warm_up(30)
    for _ in range(3000):
        chain.advance()
        samples.append(chain.parameters)
    found = probabilities(*map(np.array, zip(*samples, strict=True)))
    np.testing.assert_allclose(found.mean(axis=0), exact, atol=0.04)


@pytest.mark.parametrize(
    ("name", "kind", "features"),
    [
        ("clicks", Probit, Features),
        ("saddle", Probit, RadialBasisFeatures),
        ("corners", Probit, TreeFeatures),
        ("amounts", Linear, Features),
    ],
)
def test_the_model_is_chosen_from_the_log(models, name, kind, features):
    found = checked_models(models[name].log(2000, 0), np.ones(2000), True, 0, None, False)
    assert (type(found.regression), type(found.regression.features)) == (kind, features)
    assert (found.share < 0.1, found.time_varying) == (True, False)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0.1, 0.7), (0, 0.5)])
@pytest.mark.parametrize("favoured", [0.125, 0.5], ids=["uniform", "skewed"])
def test_the_softmax_model_is_found_at_any_click_rate_and_under_any_logger(low, high, favoured):
    rng = np.random.default_rng(0)
    contexts = rng.standard_normal((3000, 6))
    winners = (contexts @ rng.standard_normal((6, 8))).argmax(axis=1)
    shares = np.array([favoured, *[(1 - favoured) / 7] * 7])
    actions = rng.choice(8, 3000, p=shares)
    clicks = rng.random(3000) < np.where(actions == winners, high, low)
    log = rb.Log(contexts, actions, clicks, propensities=shares[actions])
    found = checked_models(log, 1 / log.propensities, True, 0, None, False)
    assert found.share > 0.8
    rates = np.mean([found.softmax.draw(rng)[0, -2:] for _ in range(50)], axis=0)
    np.testing.assert_allclose(rates, [low, high], atol=0.1)


def test_a_mean_of_one_in_k_is_not_enough_for_the_softmax_model():
    rng = np.random.default_rng(0)
    contexts = rng.random((200, 4))
    log = rb.Log(contexts, rng.integers(2, size=200), rng.random(200) < contexts[:, 0])
    assert checked_models(log, np.ones(200), True, 0, None, False).share < 0.01


@pytest.mark.parametrize("size", [2, 3, 500])
def test_empirical_rewards_are_logged_ones_of_the_wanted_mean(size):
    rng = np.random.default_rng(size)
    rewards = rng.exponential(size=size).round(2)
    wanted = np.linspace(rewards.min(), rewards.max(), 9)
    draws = EmpiricalRewards(rng.random(size), rewards).draw(np.tile(wanted, (20_000, 1)), rng)
    assert np.isin(draws, rewards).all()
    assert (np.abs(draws.mean(axis=0) - wanted) <= 4 * stats.sem(draws) + 1e-9).all()
