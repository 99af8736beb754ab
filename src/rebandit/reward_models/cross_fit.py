"""Predictions of each arm's reward at each event, by a model that was fitted on other events."""

from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats, Mask, Offsets
from rebandit.logs.log import Log, assign_folds, row_weights
from rebandit.reward_models.features import Features
from rebandit.reward_models.powers import likelihood_powers
from rebandit.reward_models.regression import Linear, Probit
from rebandit.reward_models.regressors import FEWEST_EVENTS, Predictor, Regressor

FOLDS = 3
_MOST_EVENTS, _MOST_VALUES = 2**15, 2**22  # for our own model, which gains little from more


class CrossFit:
    """`folds` gives each event's, and keeps a cluster in one."""

    def __init__(self, log: Log, regressor: Any, seed: int) -> None:
        users = None if regressor is None else Regressor(regressor, log)
        rng = seeds.generator(seed, "reward folds")
        self.folds = assign_folds(log, FOLDS, rng)
        self._predictors = []
        for fold in range(FOLDS):
            others = np.flatnonzero((self.folds != fold) & (row_weights(log) > 0))
            most = min(_MOST_EVENTS, _MOST_VALUES // max(log.n_features, 1))
            if regressor is None and len(others) > most:
                others = np.sort(rng.choice(others, most, replace=False))
            rewards = log.rewards[others]
            if len(others) < FEWEST_EVENTS or np.ptp(rewards) == 0:
                self._predictors.append(_constant(float(rewards.mean()) if len(others) else 0.0))
            else:
                self._predictors.append(users.fit(others) if users else _regression(log, others))

    def predict(self, events: slice | Offsets, wanted: Mask) -> Floats:
        found = np.zeros(wanted.shape)
        if isinstance(events, slice):
            events = np.arange(*events.indices(len(self.folds)))
        for fold, predictor in enumerate(self._predictors):
            if len(own := np.flatnonzero(self.folds[events] == fold)):
                found[own] = predictor(events[own], wanted[own])
        return found


def _regression(log: Log, events: Offsets) -> Predictor:
    seen = log[events]
    two_valued = ((seen.rewards == seen.rewards.min()) | (seen.rewards == seen.rewards.max())).all()
    model = (Probit if two_valued else Linear)(seen, Features(seen, True), likelihood_powers(seen))

    def predict(events: Offsets, wanted: Mask) -> Floats:
        found = np.zeros(wanted.shape)
        scores = model.features.of(log.contexts, log._slots, events) @ model.posterior.means.T
        found[wanted] = model.expected(scores[wanted])
        return found

    return predict


def _constant(reward: float) -> Predictor:
    return lambda events, wanted: np.where(wanted, reward, 0.0)
