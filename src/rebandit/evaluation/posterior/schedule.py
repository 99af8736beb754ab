"""Which of a log's events, and which pool, each step of a simulated run gets."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rebandit.checks import Offsets
from rebandit.logs.log import Log, is_weighted, row_weights
from rebandit.logs.pools import Pools, from_arrays, portions_at, window

_BLOCK_VALUES = 2**18
_CACHED_BLOCKS = 16
_CURVE_POINTS = 100


class Block(NamedTuple):
    """Some steps: their places in a run's order of events, their bins of the curve and pools."""

    places: Offsets
    bins: Offsets
    pools: Pools


class Schedule:
    """Each portion of the log keeps its share of the horizon, which may be no step at all.

    A run's phase, below `phases`, decides the rounding. Bin i of the learning curve ends at
    `curve_steps[i]`.
    """

    def __init__(self, log: Log, horizon: int) -> None:
        self._pools, self._horizon = log.pools, horizon
        self.curve_steps = np.unique(-(-np.arange(1, _CURVE_POINTS + 1) * horizon // _CURVE_POINTS))
        # Unless the horizon is the log's length, runs take turns at portions too short for a step.
        self._totals = np.append(0, row_weights(log).cumsum()) if is_weighted(log) else None
        exact = horizon == len(log) and self._totals is None
        self.phases = len(log) if not exact and len(log.pools.starts) > 2 else 1
        self.block_size = max(1, _BLOCK_VALUES // max(log.n_arms, log.n_features))
        lengths = np.diff(log.pools.starts)
        # NumPy sorts integers of up to 16 bits in linear time.
        numbers = np.arange(len(lengths), dtype=np.min_scalar_type(len(lengths)))
        self._portion_of = np.repeat(numbers, lengths)
        self.block = lru_cache(_CACHED_BLOCKS)(self._block)
        self._portions = lru_cache(_CACHED_BLOCKS)(self._visited_portions)

    def order(self, rng: np.random.Generator) -> Offsets:
        """Each portion's events in its place: once each in a random order, or drawn by weight."""
        if self._totals is not None:
            ends = self._totals[self._pools.starts]
            shares = rng.random(len(self._portion_of)) * np.diff(ends)[self._portion_of]
            return self._totals[:-1].searchsorted(ends[self._portion_of] + shares, "right") - 1
        order = rng.permutation(len(self._portion_of))
        if len(self._pools.starts) == 2:
            return order
        return order[np.argsort(self._portion_of[order], kind="stable")]

    def _block(self, phase: int, start: int) -> Block:
        pools, firsts, lengths = self._portions(phase)
        steps = np.arange(start, min(start + self.block_size, self._horizon))
        portions = portions_at(pools, steps)
        places = firsts[portions] + (steps - pools.starts[portions]) % lengths[portions]
        bins = np.searchsorted(self.curve_steps, steps, side="right")
        return Block(places, bins, window(pools, start, start + len(steps)))

    def _visited_portions(self, phase: int) -> tuple[Pools, Offsets, Offsets]:
        """The pools of a run's steps, and each portion's first event and number of events."""
        starts, offsets, arms = self._pools
        before = starts if self._totals is None else self._totals[starts].round().astype(np.int64)
        bounds = (before * self._horizon + phase) // starts[-1]
        visited, sizes = np.diff(bounds) > 0, np.diff(offsets)
        kept = np.concatenate([[0], sizes[visited].cumsum()])
        pools = from_arrays(np.unique(bounds), kept, arms[np.repeat(visited, sizes)])
        return pools, starts[:-1][visited], np.diff(starts)[visited]
