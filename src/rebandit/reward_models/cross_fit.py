"""Predictions of each arm's reward at each event, by a model that was fitted on other events."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils import seeds
from rebandit._utils.user_code import call_user_code
from rebandit.checks import Floats, Mask, Offsets
from rebandit.errors import InputError
from rebandit.logs.contexts import Contexts
from rebandit.logs.log import Log, assign_folds, row_weights
from rebandit.reward_models.features import Features
from rebandit.reward_models.powers import likelihood_powers
from rebandit.reward_models.regression import Linear, Probit

# From contexts, and a mask of the arms wanted at each, to a table with 0 elsewhere.
Predictor = Callable[[Contexts, Mask], Floats]

FOLDS = 3
_MOST_EVENTS, _MOST_VALUES = 2**15, 2**22  # for our own model, which gains little from more
_FEWEST_EVENTS = 10


class CrossFit:
    """`folds` gives each event's, and keeps a cluster in one."""

    def __init__(self, log: Log, regressor: Any, seed: int) -> None:
        if regressor is not None and not all(hasattr(regressor, n) for n in ("fit", "predict")):
            raise InputError(
                f"reward_model needs the methods fit and predict, unlike {regressor!r}"
            )
        rng, self._log = seeds.generator(seed, "reward folds"), log
        self.folds = assign_folds(log, FOLDS, rng)
        self._predictors = []
        for fold in range(FOLDS):
            others = np.flatnonzero((self.folds != fold) & (row_weights(log) > 0))
            most = min(_MOST_EVENTS, _MOST_VALUES // max(log.n_features, 1))
            if regressor is None and len(others) > most:
                others = np.sort(rng.choice(others, most, replace=False))
            self._predictors.append(_fit(log[others], regressor) if len(others) else _constant(0.0))

    def predict(self, events: slice | Offsets, wanted: Mask) -> Floats:
        found, contexts = np.zeros(wanted.shape), self._log.contexts[events]
        for fold, predictor in enumerate(self._predictors):
            if len(own := np.flatnonzero(self.folds[events] == fold)):
                found[own] = predictor(contexts[own], wanted[own])
        return found


def _fit(log: Log, regressor: Any) -> Predictor:
    low, high = log.rewards.min(), log.rewards.max()
    if low == high or len(log) < _FEWEST_EVENTS:
        return _constant(float(log.rewards.mean()))
    if regressor is not None:
        return (_by_arm if log.arm_features is None else _joint)(log, regressor)
    two_valued = ((log.rewards == low) | (log.rewards == high)).all()
    model = (Probit if two_valued else Linear)(log, Features(log, True), likelihood_powers(log))

    def predict(contexts: Contexts, wanted: Mask) -> Floats:
        found = np.zeros(wanted.shape)
        scores = model.features.of(contexts) @ model.posterior.means.T
        found[wanted] = model.expected(scores[wanted])
        return found

    return predict


def _constant(reward: float) -> Predictor:
    return lambda contexts, wanted: np.where(wanted, reward, 0.0)


def _by_arm(log: Log, regressor: Any) -> Predictor:
    """A copy of the regressor for each arm."""
    means, models = {}, {}
    for arm in range(log.n_arms):
        own = np.flatnonzero(log.actions == arm)
        rewards = log.rewards[own] if len(own) else log.rewards
        if len(own) < _FEWEST_EVENTS or np.ptp(rewards) == 0:
            means[arm] = rewards.mean()
        else:
            models[arm] = _fitted(regressor, np.asarray(log.contexts[own]), rewards)
    return _arm_by_arm(lambda arm, rows: models[arm](rows) if arm in models else means[arm])


def _joint(log: Log, regressor: Any) -> Predictor:
    """One copy for all arms, which sees the context and then the arm's features."""
    arm_features: Any = log.arm_features
    model = _fitted(regressor, np.hstack([log.contexts, arm_features[log.actions]]), log.rewards)
    return _arm_by_arm(
        lambda arm, rows: model(np.hstack([rows, np.tile(arm_features[arm], (len(rows), 1))]))
    )


def _arm_by_arm(predict_arm: Callable[[int, Floats], Any]) -> Predictor:
    def predict(contexts: Contexts, wanted: Mask) -> Floats:
        found, rows = np.zeros(wanted.shape), np.asarray(contexts)
        for arm in np.flatnonzero(wanted.any(axis=0)):
            found[wanted[:, arm], arm] = predict_arm(int(arm), rows[wanted[:, arm]])
        return found

    return predict


def _fitted(regressor: Any, rows: Floats, rewards: Floats) -> Callable[[Floats], Floats]:
    """A classifier gives the mean of its classes."""
    model = copy.deepcopy(regressor)
    call_user_code(model.fit, rows, rewards)

    def predict(rows: Floats) -> Floats:
        if hasattr(model, "predict_proba") and hasattr(model, "classes_"):
            given = call_user_code(model.predict_proba, rows) @ model.classes_
        else:
            given = np.ravel(call_user_code(model.predict, rows))
        return checks.finite_array("reward_model's predictions", given, ("events",))

    return predict
