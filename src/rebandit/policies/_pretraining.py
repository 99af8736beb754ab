"""Pretraining a state on a log, whose arms and features are matched to the problem's by name."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.parallel import forecast, slices
from rebandit.checks import Floats, Indices, Mask, frozen
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import State, offer, teach
from rebandit.logs.contexts import Rows, as_rows, read_row
from rebandit.logs.log import Log, is_weighted, row_weights
from rebandit.logs.pools import Pools, from_arrays, portion_at, window
from rebandit.policies._matching import EARLIER_LOG, match_arms, match_features, recoded
from rebandit.policies._problem import Problem
from rebandit.policies._slot_effects import taught_rewards
from rebandit.policies.base import Policy

_BLOCK_VALUES = 2**20
_MOST_MEAN_REPEATS, _MOST_UPDATES = 16, 2**22


@Loop
def _pretrain(
    state: State,
    rows: Rows,
    arms: Indices,
    actions: Indices,
    rewards: Floats,
    repeats: Indices,
    pools: Pools,
    context: Floats,
    start: int,
    stop: int,
) -> None:
    for portion in range(portion_at(pools.starts, start), portion_at(pools.starts, stop - 1) + 1):
        pool = pools.arms[pools.offsets[portion] : pools.offsets[portion + 1]]
        if len(pool) > 0:
            offer(state, pool)
        for event in range(max(start, pools.starts[portion]), min(stop, pools.starts[portion + 1])):
            arm = arms[actions[event]]
            count = repeats[event] if len(repeats) else 1
            if arm >= 0 and count > 0:
                read_row(rows, event, context)
                for _ in range(count):
                    teach(state, context, arm, rewards[event])


class PretrainingData:
    """A log's events, recoded for a problem. Events of an arm that the problem lacks are skipped.

    `arms` has the problem's number of each of the log's arms, or -1.
    """

    def __init__(self, log: Log, problem: Problem, policy: Policy) -> None:
        contextual, self._within_range = policy.uses_context, policy.is_user_code
        self._log, self._width = log, problem.n_features * contextual
        own = Problem.of(log)
        self.arms = match_arms(own, problem, EARLIER_LOG)
        self._recoding = match_features(own, problem, EARLIER_LOG) if contextual else None
        self._repeats = _repeats(log) if is_weighted(log) else None

    @property
    def is_binary(self) -> bool:
        if self._recoding is None:
            return self._log._is_binary
        matrix, shift = self._recoding
        return self._log._is_binary and bool((matrix.data == 1).all()) and not shift.any()

    def pretrain(self, state: State, label: str | None = None, only: Mask | None = None) -> None:
        """Teach the state every event in turn, or `only` some."""
        context, arms = np.zeros(self._width), frozen(self.arms, np.int32)
        taught = taught_rewards(self._log, self._within_range, only)
        with forecast(len(self._log), "Training"):
            for contexts, events, pools in self._blocks():
                actions, rewards = self._log.actions[events], taught[events]
                # Left empty, it teaches each event once, and takes no memory.
                repeats: Any = [] if self._repeats is None else self._repeats[events]
                if only is not None:
                    repeats = only[events] if self._repeats is None else repeats * only[events]
                data = (arms, actions, rewards, frozen(repeats, np.int32), pools, context)
                run = _pretrain.bind(state, as_rows(contexts), *data)
                for start, stop in slices(len(actions), label):
                    run(start, stop)

    def _blocks(self) -> Iterator[tuple[Any, slice, Pools]]:
        log = self._log
        step = len(log)
        if self._recoding is not None:
            step = max(1, _BLOCK_VALUES // max(log.n_features, self._width))
        for start in range(0, len(log), step):
            events = slice(start, min(start + step, len(log)))
            contexts = recoded(log.contexts[events], self._recoding)
            yield contexts, events, self._renumbered(window(log.pools, start, events.stop))

    def _renumbered(self, pools: Pools) -> Pools:
        if np.array_equal(self.arms, np.arange(len(self.arms))):
            return pools
        arms, sizes = self.arms[pools.arms], np.diff(pools.offsets)
        portions, arms = np.repeat(np.arange(len(sizes)), sizes)[arms >= 0], arms[arms >= 0]
        offsets = np.searchsorted(portions, np.arange(len(sizes) + 1))
        return from_arrays(pools.starts, offsets, arms[np.lexsort((arms, portions))])


def _repeats(log: Log) -> Indices:
    """How often each event is taught: in proportion to its weight, and the lightest once.

    A policy's `update` takes no weight. Counts are rounded at random, without bias.
    """
    counts = row_weights(log) / _unit(log)
    return (counts + seeds.generator(0, "repeats").random(len(log))).astype(np.int32)


def _unit(log: Log) -> float:
    """The weight that is taught once. A few tiny weights do not set it, but thinned clicks do."""
    weights = row_weights(log)
    affordable = max(_rewarded_weight(log), len(log) / _MOST_UPDATES)
    return max(weights[weights > 0].min(), min(affordable, 1 / _MOST_MEAN_REPEATS))


def _rewarded_weight(log: Log) -> float:
    weights = row_weights(log)
    rewarded = weights[(log.rewards > log.rewards.min()) & (weights > 0)]
    return float(np.median(rewarded)) if len(rewarded) else 1.0
