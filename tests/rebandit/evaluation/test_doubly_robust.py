import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import rebandit as rb

PROBABILITIES = np.array([0.1, 0.6, 0.0, 0.3])


class Known:
    def fit(self, contexts, rewards):
        return self

    def predict(self, contexts):
        return 0.3 * contexts[:, 1]


class Memorising:
    def fit(self, contexts, rewards):
        self.seen = {row.tobytes() for row in contexts}
        return self

    def predict(self, contexts):
        return np.array([1e6 * (row.tobytes() in self.seen) for row in contexts])


def test_it_is_the_formula(models):
    log = models["amounts"].log(900, 0, skewed=True)
    guess, weights = 0.3 * log.contexts[:, 1], PROBABILITIES[log.actions] / log.propensities
    found = rb.doubly_robust(rb.Fixed(PROBABILITIES), log, Known())
    assert found.value == pytest.approx(np.mean(guess + weights * (log.rewards - guess)))


def test_no_event_is_predicted_by_a_model_that_saw_it(models):
    log, policy = models["amounts"].log(900, 0, skewed=True), rb.Fixed(PROBABILITIES)
    expected = rb.ips(policy, log, normalised=False).value
    assert rb.doubly_robust(policy, log, Memorising()).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "regressor"), [("amounts", None), ("amounts", LinearRegression()), ("saddle", None)]
)
def test_it_covers_and_is_unbiased_even_with_a_wrong_model(models, name, regressor):
    model, policy = models[name], rb.Always(0)
    truth = model.draw(10**6, np.random.default_rng(1))[1][:, 0].mean()
    found = [rb.doubly_robust(policy, model.log(600, n, True), regressor) for n in range(80)]
    errors = np.array([each.value for each in found]) - truth
    assert abs(errors.mean()) < 3 * errors.std() / 80**0.5
    assert 66 <= sum(each.interval[0] <= truth <= each.interval[1] for each in found) <= 78


def test_evaluate_takes_it_only_where_it_is_the_more_precise(models):
    methods = [
        rb.evaluate(rb.Always(0), models[n].log(2000, 0)).method for n in ("amounts", "equal")
    ]
    assert methods == ["doubly_robust", "snips"]


def test_a_learner_and_a_thing_that_is_no_regressor_are_refused(models):
    log = models["clicks"].log(300, 0)
    with pytest.raises(rb.InputError, match="use evaluate"):
        rb.doubly_robust(rb.LinUCB(), log)
    with pytest.raises(rb.InputError, match="reward_model"):
        rb.doubly_robust(rb.Uniform(), log, "forest")
