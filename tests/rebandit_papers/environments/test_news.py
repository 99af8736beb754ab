import numpy as np
import pytest

from rebandit_papers.environments.news import draw_news_model
from rebandit_papers.nicol2014.news_tables import N_ARMS


@pytest.mark.parametrize("relevant", [0, 2, 15])
def test_four_arms_please_everyone_and_six_a_niche(relevant):
    model = draw_news_model(np.random.default_rng(0), relevant_features=relevant)
    assert model.weights.shape == (N_ARMS, 15)
    assert np.count_nonzero(model.weights, axis=1).tolist() == [0] * 4 + [relevant] * 6
    assert np.floor(10 * model.base_rates).tolist() == [4] * 4 + [1] * 6


def test_the_spreads_are_variances_and_there_is_no_constant():
    rng = np.random.default_rng(1)
    weights = np.array([draw_news_model(rng).weights for _ in range(600)])
    assert weights[weights != 0].var() == pytest.approx(1 / 5, rel=0.07)
    contexts = draw_news_model(rng).sample(5000, rng).contexts
    assert contexts.var(axis=0) == pytest.approx([1 + 1 / 2] * 15, rel=0.08)
    assert (draw_news_model(rng, intercept=True).sample(9, rng).contexts[:, 15] == 1).all()


def test_without_noise_the_policy_sees_what_drives_the_clicks():
    rng = np.random.default_rng(2)
    model = draw_news_model(rng, noise_sd=0, weight_sd=1, intercept=False)
    contexts, clicks, means = model.sample(20_000, rng)
    np.testing.assert_allclose(means, np.clip(model.base_rates + contexts @ model.weights.T, 0, 1))
    assert (means.min(), means.max()) == (0, 1)
    np.testing.assert_allclose(clicks.mean(axis=0), means.mean(axis=0), atol=0.012)
    assert not clicks[means == 0].any()
    assert clicks[means == 1].all()


def test_noise_hides_the_user_and_leaves_the_clicks_alone():
    quiet, noisy = (
        draw_news_model(np.random.default_rng(3), noise_sd=sd).sample(50, np.random.default_rng(4))
        for sd in (0, 0.5)
    )
    np.testing.assert_array_equal(quiet.means, noisy.means)
    assert (quiet.contexts[:, :15] != noisy.contexts[:, :15]).all()


def test_shuffling_only_reorders_the_arms():
    plain, mixed = (draw_news_model(np.random.default_rng(0), shuffled=on) for on in (False, True))
    order = [plain.base_rates.tolist().index(rate) for rate in mixed.base_rates]
    assert sorted(order) == list(range(10)) != order
    np.testing.assert_array_equal(mixed.weights, plain.weights[order])
