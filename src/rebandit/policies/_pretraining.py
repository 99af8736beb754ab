"""Pretraining a state on a log, whose arms and features are matched to the problem's by name."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from rebandit._utils.parallel import forecast, slices
from rebandit.checks import Floats, Indices, frozen
from rebandit.errors import InputError
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import State, offer, teach
from rebandit.logs.contexts import Rows, as_rows, read_row
from rebandit.logs.log import Log
from rebandit.logs.pools import Pools, from_arrays, portion_at, window
from rebandit.policies._problem import Problem

_BLOCK_VALUES = 2**20


@Loop
def _pretrain(
    state: State,
    rows: Rows,
    arms: Indices,
    actions: Indices,
    rewards: Floats,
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
            if arm >= 0:
                read_row(rows, event, context)
                teach(state, context, arm, rewards[event])


class PretrainingData:
    """A log's events, recoded for a problem. Events of an arm that the problem lacks are skipped.

    `arms` has the problem's number of each of the log's arms, or -1.
    """

    def __init__(self, log: Log, problem: Problem, contextual: bool) -> None:
        self._log, self._width = log, problem.n_features * contextual
        self.arms = _matched_arms(log, problem)
        self._recoding = _recoding(log, problem) if contextual else None

    @property
    def is_binary(self) -> bool:
        if self._recoding is None:
            return self._log._is_binary
        matrix, shift = self._recoding
        return self._log._is_binary and bool((matrix.data == 1).all()) and not shift.any()

    def pretrain(self, state: State, label: str | None = None) -> None:
        context, arms = np.zeros(self._width), frozen(self.arms, np.int32)
        with forecast(len(self._log), "Training"):
            for contexts, events, pools in self._blocks():
                actions, rewards = self._log.actions[events], self._log.rewards[events]
                run = _pretrain.bind(
                    state, as_rows(contexts), arms, actions, rewards, pools, context
                )
                for start, stop in slices(len(actions), label):
                    run(start, stop)

    def _blocks(self) -> Iterator[tuple[Any, slice, Pools]]:
        log = self._log
        step = len(log)
        if self._recoding is not None:
            step = max(1, _BLOCK_VALUES // max(log.n_features, self._width))
        for start in range(0, len(log), step):
            events = slice(start, min(start + step, len(log)))
            contexts = log.contexts[events]
            if self._recoding is not None:
                contexts = np.asarray(contexts) @ self._recoding[0] + self._recoding[1]
            yield contexts, events, self._renumbered(window(log.pools, start, events.stop))

    def _renumbered(self, pools: Pools) -> Pools:
        if np.array_equal(self.arms, np.arange(len(self.arms))):
            return pools
        arms, sizes = self.arms[pools.arms], np.diff(pools.offsets)
        portions, arms = np.repeat(np.arange(len(sizes)), sizes)[arms >= 0], arms[arms >= 0]
        offsets = np.searchsorted(portions, np.arange(len(sizes) + 1))
        return from_arrays(pools.starts, offsets, arms[np.lexsort((arms, portions))])


def _matched_arms(log: Log, problem: Problem) -> Indices:
    if problem.arm_names is None or problem.arm_names == log.arm_names:
        if log.n_arms > problem.n_arms:
            raise InputError(
                f"the earlier log has {log.n_arms} arms, not {problem.n_arms}, and they cannot be "
                "matched by name. Give an earlier log of the same arms."
            )
        return np.arange(log.n_arms, dtype=np.int32)
    places = {name: arm for arm, name in enumerate(problem.labels)}
    arms = np.array([places.get(name, -1) for name in Problem.of(log).labels], dtype=np.int32)
    if arms.max() < 0:
        raise InputError(
            f"the earlier log has arms such as {log.arm_names[0]!r}, and this one such as "
            f"{problem.arm_names[0]!r}, with none in common. Arms are matched by name, so give "
            "them the same names in both logs."
        )
    return arms


def _recoding(log: Log, problem: Problem) -> tuple[Any, Floats] | None:
    """The matrix and the shift that take the log's features to the problem's, if they differ."""
    theirs, ours = log._columns, problem.coding
    unnamed = (
        each is None or each.feature_names == [f"x{at}" for at in range(each.width)]
        for each in (theirs, ours)
    )
    if ours is None or theirs == ours or any(unnamed):
        if log.n_features != problem.n_features:
            raise InputError(
                f"the earlier log has {log.n_features} features, not {problem.n_features}, and "
                "they cannot be matched by name. Give both logs the same features."
            )
        return None
    sources = {name: place for place, name in enumerate(log.feature_names)}
    matrix, shift = sparse.dok_array((theirs.width, ours.width)), np.zeros(ours.width)
    for place, name in enumerate(ours.feature_names):
        if name in sources:
            matrix[sources[name], place] = 1
    if ours.constant and not theirs.constant:
        shift[0] = 1
    for column in ours.columns:
        earlier = theirs.by_name.get(column.name)
        if earlier is None and (ours.sparse or column.optional):
            continue
        if earlier is None or (earlier.levels is None) != (column.levels is None):
            raise InputError(
                f"the earlier log lacks the feature {column.name!r}, or holds it in another form. "
                "Read both logs with the same features."
            )
        if column.levels is None:
            matrix[earlier.first, column.first] = earlier.spread / column.spread
            shift[column.first] = (earlier.mean - column.mean) / column.spread
    return matrix.tocsr(), shift
