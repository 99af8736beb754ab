"""Worlds that change at a stroke: between two changes, each arm is an arm of its own."""

import numpy as np

from rebandit.checks import Floats, Offsets
from rebandit.logs.log import Log
from rebandit.reward_models.regression import Linear, Probit
from rebandit.reward_models.tree import grow

_PLACES = 255  # at which a change is looked for


def find_changes(log: Log, steady: Linear | Probit) -> Offsets:
    """The events at which a steady model's errors shift, the clearest first."""
    events = steady.features.sampled
    errors = steady.powers * steady.surprises / np.abs(steady.surprises).max()
    splits = grow(events[:, None].astype(np.float64), log.actions[events], errors[events], _PLACES)
    return np.array([split.threshold + 1 for split in splits], dtype=np.int64)


class Epochs:
    """A regression like `steady`, with new weights from each of the `changes` on."""

    def __init__(
        self, log: Log, steady: Linear | Probit, changes: Offsets, label: str | None = None
    ) -> None:
        self._changes, self._n_arms = np.sort(changes), log.n_arms
        arms = self._epochs(np.arange(len(log))) * log.n_arms + log.actions
        count = len(changes) + 1
        traits = None if log.arm_features is None else np.tile(log.arm_features, (count, 1))
        split = Log(log.contexts, arms, log.rewards, count * log.n_arms, arm_features=traits)
        self._model = type(steady)(split, steady.features, steady.powers, label)
        self.surprises, self.powers = self._model.surprises, steady.powers
        self.picked = steady.picked + len(changes)

    def draw(self, rng: np.random.Generator) -> Floats:
        return self._model.draw(rng).reshape(len(self._changes) + 1, self._n_arms, -1)

    def scores(self, world: Floats, events: Offsets) -> Floats:
        scores, epochs = np.empty((len(events), self._n_arms)), self._epochs(events)
        for epoch in np.flatnonzero(np.bincount(epochs)):
            own = epochs == epoch
            scores[own] = self._model.scores(world[epoch], events[own])
        return scores

    def expected(self, scores: Floats) -> Floats:
        return self._model.expected(scores)

    def rewards(self, scores: Floats, rng: np.random.Generator) -> Floats:
        return self._model.rewards(scores, rng)

    def _epochs(self, events: Offsets) -> Offsets:
        return np.searchsorted(self._changes, events, side="right")
