"""A reward model is believed only as far as held-out rewards bear it out."""

import numpy as np
import pytest
from sklearn.datasets import load_digits

import rebandit as rb
from rebandit.evaluation.posterior import held_out_check
from rebandit.evaluation.posterior.held_out_check import check_model
from rebandit.reward_models import selection
from rebandit.reward_models.features import Features
from rebandit.reward_models.selection import fit_reward_model
from rebandit.reward_models.softmax import support_for_softmax

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


def noise(seed, size, n_arms, ctr=0.1):
    rng = np.random.default_rng(seed)
    actions = rng.integers(n_arms, size=size)
    return rb.Log(rng.normal(size=(size, 6)), actions, rng.random(size) < ctr)


def test_the_check_trains_a_ridge_regression_for_each_arm_on_the_other_folds(models):
    log, rng = models["amounts"].log(300, 0), np.random.default_rng(0)
    model, folds = fit_reward_model(log, np.ones(300), True, 0, None), np.arange(300) % 5
    found = held_out_check._train(log, model, [], folds, rng)
    rows, rewards = model.features[np.arange(300)], log.rewards - log.rewards.mean()
    for fold, arm in np.ndindex(5, 4):
        own = (folds != fold) & (log.actions == arm)
        gram = rows[own].T @ rows[own] + np.eye(3)
        expected = np.linalg.solve(gram, rows[own].T @ rewards[own])
        np.testing.assert_allclose(found[fold, arm, :, 0], expected)


class Blurred:
    """A posterior whose simulated rewards have nothing to do with its scores."""

    def __init__(self, posterior):
        self.draw, self.scores = posterior.draw, posterior.scores
        self.expected = posterior.expected

    def rewards(self, scores, rng):
        return 1.0 * (rng.random(scores.shape) < 0.3)


def test_the_check_passes_a_true_model_and_finds_draws_that_are_too_hard(models):
    log, weights = models["clicks"].log(3000, 0), np.full(3000, 4.0)
    model = fit_reward_model(log, weights, True, 0, None)
    true = check_model(log, model, weights, 0)
    hard = check_model(log, model._replace(posterior=Blurred(model.posterior)), weights, 0)
    assert abs(true.gap) < 0.02 < 0.15 < true.gain
    assert hard.gap == pytest.approx(true.gain - hard.gain, abs=0.03)
    assert hard.gap > 2 * hard.sd


@pytest.mark.parametrize("n_arms", [2, 30, 300])
def test_noise_gives_the_softmax_model_next_to_no_support(n_arms):
    logs = (noise(seed, 4000, n_arms) for seed in range(20))
    found = [support_for_softmax(log, Features(log, True), np.ones(4000)) or 0 for log in logs]
    assert np.mean(found) < 0.05


@pytest.mark.usefixtures("few_runs")
def test_a_learner_gains_nothing_from_noise_among_many_arms():
    for seed in range(3):
        table = rb.compare([rb.LinUCB()], noise(seed, 6000, 100))
        assert table[0].estimate.value == pytest.approx(0.1, abs=0.04)
        assert table[0].lift_interval[0] < 0
        assert table.decision.action != "deploy"


@pytest.mark.usefixtures("few_runs")
def test_a_doubted_softmax_model_raises_the_upper_end_and_nothing_else(monkeypatch):
    rng = np.random.default_rng(0)
    contexts, shown = rng.normal(size=(600, 6)), rng.integers(6, size=600)
    log, found = rb.Log(contexts, shown, shown == contexts.argmax(axis=1)), []
    for support in (None, 0.0):
        monkeypatch.setattr(selection, "support_for_softmax", lambda *_, given=support: given)
        found.append(rb.evaluate(rb.LinUCB(), log))
    without, doubted = found
    assert (doubted.value, doubted.interval[0]) == (without.value, without.interval[0])
    assert doubted.interval[1] > without.interval[1]


@pytest.mark.usefixtures("few_runs")
def test_seeds_agree_on_a_log_of_few_clicks():
    log = noise(0, 5000, 20, ctr=0.006)
    lifts = np.array([rb.compare([rb.LinUCB()], log, seed=s)[0].lift_interval for s in range(5)])
    assert lifts[:, 0].max() < lifts[:, 1].min()


@pytest.mark.usefixtures("few_runs")
def test_the_interval_holds_the_truth_on_unscaled_digits():
    pixels, labels = load_digits(return_X_y=True)
    contexts, rewards = np.column_stack([np.ones(len(labels)), pixels]), np.eye(10)[labels]
    rng = np.random.default_rng(0)
    orders = [rng.permutation(len(labels)) for _ in range(10)]
    truth = np.mean([rb.simulate(rb.LinUCB(), contexts[at], rewards[at]).value for at in orders])
    shown = orders[0], rng.integers(10, size=len(labels))
    log = rb.Log(contexts[shown[0]], shown[1], rewards[shown])
    low, high = rb.evaluate(rb.LinUCB(), log).interval
    assert high - 0.25 < low < truth < high
