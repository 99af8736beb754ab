"""Rewards that change suddenly: between two change points, each arm counts as a new one."""

import numpy as np

from rebandit.checks import Floats, Offsets
from rebandit.logs.log import Log
from rebandit.reward_models.regression import Linear, Probit
from rebandit.reward_models.tree import grow

_PLACES = 255  # at which a change is looked for


def find_change_points(log: Log, stationary: Linear | Probit) -> Offsets:
    """The events at which a stationary model's errors shift, the clearest first."""
    events = stationary.features.sampled
    errors = stationary.powers * stationary.loo_residuals / np.abs(stationary.loo_residuals).max()
    splits = grow(events[:, None].astype(np.float64), log.actions[events], errors[events], _PLACES)
    return np.array([split.threshold + 1 for split in splits], dtype=np.int64)


class PiecewiseRegression:
    """A regression like `stationary`, with new weights from each of the `changes` on."""

    def __init__(
        self, log: Log, stationary: Linear | Probit, changes: Offsets, label: str | None = None
    ) -> None:
        self._changes, self._n_arms = np.sort(changes), log.n_arms
        arms = self._segments(np.arange(len(log))) * log.n_arms + log.actions
        count = len(changes) + 1
        tiled = None if log.arm_features is None else np.tile(log.arm_features, (count, 1))
        split = Log(log.contexts, arms, log.rewards, count * log.n_arms, arm_features=tiled)
        self._model = type(stationary)(split, stationary.features, stationary.powers, label)
        self.loo_residuals, self.powers = self._model.loo_residuals, stationary.powers
        self.expected, self.rewards = self._model.expected, self._model.rewards
        self.mean = self._model.mean.reshape(count, log.n_arms, -1)
        self.n_selected = stationary.n_selected + len(changes)

    def draw(self, rng: np.random.Generator) -> Floats:
        return self._model.draw(rng).reshape(len(self._changes) + 1, self._n_arms, -1)

    def scores(self, draw: Floats, events: Offsets) -> Floats:
        scores, segments = np.empty((len(events), self._n_arms)), self._segments(events)
        for segment in np.flatnonzero(np.bincount(segments)):
            own = segments == segment
            scores[own] = self._model.scores(draw[segment], events[own])
        return scores

    def _segments(self, events: Offsets) -> Offsets:
        return np.searchsorted(self._changes, events, side="right")
