"""How much a slot adds to any arm's reward, so that a learner is taught the arm's own part."""

from typing import Any

import numpy as np

from rebandit import checks
from rebandit.checks import Floats, Mask
from rebandit.logs.log import Log, row_weights
from rebandit.logs.pages import MOST_SLOTS
from rebandit.logs.pools import portions_at

Fit = tuple[Floats, Floats]  # each slot's effect, and each cell's residual

_GROWTH, _GOLDEN = 1.1, (5**0.5 - 1) / 2
_MOST_WEIGHT = 10  # as a multiple of a uniform logger's
_LEAST_FACTOR = 0.02
_MOST_SWEEPS, _TOLERANCE = 500, 1e-5


class SlotEffects:
    """The position-based model: a mean reward is the arm's times the slot's factor.

    If any reward is negative, the factor may instead scale the excess over the least reward, or the
    slot's effect may be added: whichever fits best. Arms and slots are fitted together, since a
    logging policy may put its best arms first.
    """

    def __init__(self) -> None:
        # By arm and position: the events' weight, weighted rewards and rewards other than 0.
        self._cells: dict[tuple[int, int], list[float]] = {}
        self._effects: dict[int, float] = {}
        self._base: float | None = 0.0  # from which factors scale; None if effects are added
        self._least, self._n_events, self._n_fitted = 0.0, 0, 0

    @classmethod
    def of(cls, log: Log, only: Mask | None = None) -> "SlotEffects":
        """From a log's events, or `only` some. Importance weights undo a logger's targeting."""
        effects = cls()
        if log._slots is None:
            return effects
        weights = row_weights(log) * (True if only is None else only)
        if log.propensities is not None:
            sizes = np.diff(log.pools.offsets)[portions_at(log.pools, np.arange(len(log)))]
            weights = weights / (sizes * log.propensities).clip(1 / _MOST_WEIGHT)
        used, n_slots = weights > 0, len(log._slot_names)
        keys, cells = np.unique(
            (log.actions.astype(np.int64) * n_slots + log._slots)[used], return_inverse=True
        )
        weights, rewards = weights[used], log.rewards[used]
        sums = [np.bincount(cells, each) for each in (weights, weights * rewards, rewards != 0)]
        for key, cell in zip(keys.tolist(), np.transpose(sums).tolist(), strict=True):
            effects._cells[key // n_slots, log._slot_names[key % n_slots]] = cell
        effects._least, effects._n_events = float(rewards.min(initial=0)), len(rewards)
        effects._fit()
        return effects

    @property
    def positions(self) -> tuple[int, ...]:
        """Those that it has seen, rising."""
        return tuple(self._effects)

    def observe(self, arm: int, position: int, reward: float) -> None:
        known = position in self._effects
        checks.count("the number of positions", len(self._effects) + (not known), most=MOST_SLOTS)
        weight, earned, rewarded = self._cells.get((arm, position), (0.0, 0.0, 0.0))
        self._cells[arm, position] = [weight + 1, earned + reward, rewarded + (reward != 0)]
        self._least, self._n_events = min(self._least, reward), self._n_events + 1
        if not known or self._n_events > _GROWTH * self._n_fitted:
            self._fit()

    def corrected(self, rewards: Any, positions: Any, within_range: bool) -> Any:
        """What the rewards would have been in an average slot, in the mean.

        Or `within_range`, in the poorest slot. Code may test a reward for 1, so clicks are then
        thinned and not scaled: evenly down the rows, from a start that moves with each event.
        """
        if not self._effects:
            return rewards
        effects = np.array(list(self._effects.values()))
        own = np.interp(positions, list(self._effects), effects)
        if (base := self._base) is None:
            return rewards - own
        scaled = base + (rewards - base) * ((effects.min() if within_range else 1) / own)
        if base or not within_range:
            return scaled
        scaled = np.atleast_1d(scaled)
        due = np.cumsum(scaled * (rewards == 1), axis=0) + self._n_events * _GOLDEN % 1
        return np.where(rewards == 1, np.diff(due // 1, axis=0, prepend=0).clip(0, 1), scaled)

    def plain(self) -> dict[str, Any]:
        """As JSON values."""
        return {
            "cells": [[*key, *cell] for key, cell in self._cells.items()],
            "effects": list(map(list, self._effects.items())),
            "base": self._base,
            "least": self._least,
            "counts": [self._n_events, self._n_fitted],
        }

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "SlotEffects":
        effects = cls()
        effects._cells = {(int(arm), int(at)): cell for arm, at, *cell in plain["cells"]}
        effects._effects = {int(at): float(effect) for at, effect in plain["effects"]}
        effects._base, effects._least = plain["base"], plain["least"]
        effects._n_events, effects._n_fitted = plain["counts"]
        return effects

    def _fit(self) -> None:
        self._n_fitted = self._n_events
        if not self._cells:
            return
        arms, positions = np.array(list(self._cells)).T
        names, slots = np.unique(positions, return_inverse=True)
        weights, earned, rewarded = np.array(list(self._cells.values())).T
        arms = np.unique(arms, return_inverse=True)[1]
        cells, usual = (arms, slots, weights), np.abs(earned).sum() / max(rewarded.sum(), 1)
        fits: dict[float | None, Fit] = {0.0: _factors(*cells, earned, usual)}
        if least := self._least:
            fits[least] = _factors(*cells, earned - least * weights, -least)
            fits[None] = _shifts(*cells, earned)
        self._base = min(fits, key=lambda base: fits[base][1] ** 2 @ (1 / weights))
        effects = fits[self._base][0]
        self._effects = dict(zip(names.tolist(), effects.tolist(), strict=True))


def _factors(arms: Any, slots: Any, weights: Floats, earned: Floats, prior: float) -> Fit:
    """By iterative proportional fitting. Each slot also gets a `prior` reward just as expected."""
    sizes, amounts = np.bincount(slots, weights), np.abs(earned)  # attention scales losses too
    factors = np.ones(len(sizes))
    for _ in range(_MOST_SWEEPS if prior else 0):
        means = np.bincount(arms, amounts) / np.bincount(arms, weights * factors[slots])
        expected = np.bincount(slots, weights * means[arms])
        latest, factors = factors, (np.bincount(slots, amounts) + prior) / (expected + prior)
        factors /= np.average(factors, weights=sizes)
        if np.abs(factors - latest).max() < _TOLERANCE:
            break
    seen = weights * factors[slots]
    means = np.bincount(arms, earned) / np.bincount(arms, seen)
    return factors.clip(_LEAST_FACTOR), earned - seen * means[arms]


def _shifts(arms: Any, slots: Any, weights: Floats, earned: Floats) -> Fit:
    """By backfitting. Each slot also gets one event just as expected."""
    sizes = np.bincount(slots, weights)
    shifts = np.zeros(len(sizes))
    for _ in range(_MOST_SWEEPS):
        means = np.bincount(arms, earned - weights * shifts[slots]) / np.bincount(arms, weights)
        latest, shifts = shifts, np.bincount(slots, earned - weights * means[arms]) / (sizes + 1)
        shifts -= np.average(shifts, weights=sizes)
        if np.abs(shifts - latest).max() <= _TOLERANCE * np.abs(shifts).max():
            break
    return shifts, earned - weights * (means[arms] + shifts[slots])


def taught_rewards(log: Log, within_range: bool, only: Mask | None = None) -> Floats:
    """The log's rewards as a learner gets them."""
    if log._slots is None or log.positions is None:
        return log.rewards
    # By arm, so that thinning leaves each its due to within one click.
    order, taught = np.argsort(log.actions, kind="stable"), np.empty(len(log))
    effects, rewards = SlotEffects.of(log, only), log.rewards * (True if only is None else only)
    taught[order] = effects.corrected(rewards[order], log.positions[order], within_range)
    return checks.frozen(taught, np.float64)
