"""Telling whether a log holds events that a policy has learnt from, in whatever order.

Equal events also arise by chance. But two independent logs of one source are exchangeable, so equal
events then fall within a log as readily as across the two.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from isal.isal_zlib import crc32
from numpy.typing import NDArray
from scipy.special import bdtrc, chdtr

from rebandit.checks import Floats, Offsets
from rebandit.errors import InputError
from rebandit.logs.contexts import Contexts, SparseContexts
from rebandit.logs.log import Log
from rebandit.policies._matching import EARLIER_LOG, match_features, recoded
from rebandit.policies._problem import Problem

Hashes = NDArray[np.uint64]

OVERLAP = (
    "The estimate is BIASED, and may be anything: the policy has learnt from events of this log. "
    "Evaluate it on other events, or let Trained hold some out."
)
_MOST_EVENTS, _BLOCK_EVENTS, _BLOCK_VALUES = 2**14, 2**15, 2**16
_SIGNIFICANCE, _SIGMAS = 1e-5, 3
_MATCHED_EVENTS, _FEW_REWARDS = 64, 16
_KEY, _CONTEXT, _ARM, _EVENT, _COUNT = range(5)


class Sketch(NamedTuple):
    """A row for each different event: a key, hashes of its context, arm and whole, and a count.

    It holds every event whose key is at most `bound`, so two sketches sample alike.
    """

    rows: Hashes
    bound: Hashes

    @classmethod
    def empty(cls) -> "Sketch":
        return cls(np.empty((0, 5), dtype=np.uint64), np.array(np.iinfo(np.uint64).max, np.uint64))

    def adding(self, contexts: Hashes, arms: Hashes, rewards: Floats) -> "Sketch":
        # A context's events are kept together, unless amounts could make them all differ.
        amounts = (rewards != rewards.round()) | (np.abs(rewards) > _FEW_REWARDS)
        keys = np.where(amounts, _mixed(contexts + _bits(rewards)), contexts)
        own = np.flatnonzero(keys <= self.bound)
        events = _mixed(contexts[own] + _outcomes(arms[own], rewards[own]))
        every = np.append(self.rows[:, _EVENT], events)
        kinds, places = np.unique(every, return_inverse=True)
        rows, old = np.zeros((len(kinds), 5), dtype=np.uint64), len(self.rows)
        rows[places[:old]] = self.rows
        for column, values in ((_KEY, keys), (_CONTEXT, contexts), (_ARM, arms)):
            rows[places[old:], column] = values[own]
        rows[:, _EVENT] = kinds
        rows[:, _COUNT] += np.bincount(places[old:], None, len(kinds)).astype(np.uint64)
        if len(rows) <= _MOST_EVENTS:
            return Sketch(rows, self.bound)
        bound = np.partition(rows[:, _KEY], _MOST_EVENTS)[_MOST_EVENTS] - np.uint64(1)
        return Sketch(rows[rows[:, _KEY] <= bound], np.array(bound))


class Seen(NamedTuple):
    """A bounded record of some events. Those with a time are also in `timed`, as context.

    `opening` has a byte for the arm and reward of each of the first events, in order.
    """

    plain: Sketch
    timed: Sketch
    opening: NDArray[np.uint8]

    @classmethod
    def nothing(cls) -> "Seen":
        return cls(Sketch.empty(), Sketch.empty(), np.empty(0, dtype=np.uint8))

    def adding(self, problem: Problem, contexts: Floats, arms: Hashes, rewards: Floats) -> "Seen":
        """With more events, whose contexts are in the problem's coding."""
        return self._adding(_ContextHasher(problem, problem)(contexts), arms, rewards, None)

    def with_log(self, log: Log, problem: Problem) -> "Seen":
        own = Problem.of(log)
        hasher, arms = _ContextHasher(own, problem), arm_hashes(own)
        for start in range(0, len(log), _BLOCK_EVENTS):
            events = slice(start, start + _BLOCK_EVENTS)
            times = None if log.times is None else log.times[events]
            hashes = hasher(log.contexts[events])
            self = self._adding(hashes, arms[log.actions[events]], log.rewards[events], times)
        return self

    def overlaps(self, log: Log, problem: Problem) -> bool:
        """Whether the log can be told to share events with these."""
        if not len(self.opening):
            return False
        arms, outcomes = arm_hashes(Problem.of(log)), np.empty(len(log), dtype=np.uint8)
        for start in range(0, len(log), _BLOCK_EVENTS):
            events = slice(start, start + _BLOCK_EVENTS)
            outcomes[events] = _outcomes(arms[log.actions[events]], log.rewards[events])
        # Such a run tells even where events are of only a few kinds.
        for series in (outcomes, outcomes[::-1]):
            if _begins_within(self.opening, series) or _begins_within(series, self.opening):
                return True
        theirs, chance = Seen.nothing().with_log(log, problem), _chance_of_same_arm(log)
        return _share_events(self.plain, theirs.plain, chance) or _share_events(
            self.timed, theirs.timed, chance
        )

    def arrays(self) -> dict[str, Any]:
        sketches = {"plain": self.plain, "timed": self.timed}
        parts = {f"{n}.{k}": v for n, each in sketches.items() for k, v in each._asdict().items()}
        return parts | {"opening": self.opening}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> "Seen":
        def sketch(name: str) -> Sketch:
            return Sketch(arrays[f"{name}.rows"].reshape(-1, 5), arrays[f"{name}.bound"])

        return cls(sketch("plain"), sketch("timed"), arrays["opening"])

    def _adding(
        self, contexts: Hashes, arms: Hashes, rewards: Floats, times: Floats | None
    ) -> "Seen":
        timed, room = self.timed, slice(_MOST_EVENTS - len(self.opening))
        if times is not None:
            timed = timed.adding(_mixed(contexts + (times + 0.0).view(np.uint64)), arms, rewards)
        opening = np.append(self.opening, _outcomes(arms[room], rewards[room]).astype(np.uint8))
        return Seen(self.plain.adding(contexts, arms, rewards), timed, opening)


def arm_hashes(problem: Problem) -> Hashes:
    names = (name.encode(errors="replace") for name in problem.labels)
    return _mixed(np.fromiter(map(crc32, names), np.uint64))


class _ContextHasher:
    """Hashes raw values in single precision, which recoding's rounding errors seldom reach."""

    def __init__(self, theirs: Problem, ours: Problem) -> None:
        self._recoding, self._matched = None, False
        # A policy that ignores the context may meet a log of other features.
        with suppress(InputError):
            self._recoding, self._matched = match_features(theirs, ours, EARLIER_LOG), True
        self._step = max(1, _BLOCK_VALUES // max(theirs.n_features, ours.n_features, 1))
        self._factors = _mixed(np.arange(ours.n_features, dtype=np.uint64)) | np.uint64(1)
        self._means, self._spreads = np.zeros(ours.n_features), np.ones(ours.n_features)
        for column in ours.coding.columns if ours.coding else ():
            if (column.mean, column.spread) != (0, 1):
                self._means[column.first], self._spreads[column.first] = column.mean, column.spread
        scaled = (self._means != 0) | (self._spreads != 1)
        self._scaled = bool(scaled.any())
        # Undoing a log's scaling turns 0 into a rounding error.
        self._zero = (np.abs(self._means) + self._spreads) * scaled
        if self._recoding is not None:
            self._zero += np.abs(self._recoding.shift) * self._spreads
        self._zero *= 1e-9

    def __call__(self, contexts: Contexts) -> Hashes:
        sums = np.zeros(len(contexts), dtype=np.uint64)
        if isinstance(contexts, SparseContexts) and self._recoding is None and not self._scaled:
            return _mixed(self._sparse_sums(contexts) if self._matched else sums)
        for start in range(0, len(contexts) * self._matched, self._step):
            rows = np.asarray(recoded(contexts[start : start + self._step], self._recoding))
            if self._scaled:
                rows = rows * self._spreads
                rows += self._means
            if self._scaled or self._recoding is not None:
                rows *= np.abs(rows) >= self._zero
            sums[start : start + self._step] = np.einsum("ij,j->i", _bits(rows), self._factors)
        return _mixed(sums)

    def _sparse_sums(self, contexts: SparseContexts) -> Hashes:
        used = slice(contexts.offsets[0], contexts.offsets[-1])
        values = np.ones(1) if contexts.values is None else contexts.values[used]
        totals = np.zeros(used.stop - used.start + 1, dtype=np.uint64)
        np.cumsum(self._factors[contexts.columns[used]] * _bits(values), out=totals[1:])
        return np.diff(totals[contexts.offsets - used.start])


def _outcomes(arms: Hashes, rewards: Floats) -> Hashes:
    return _mixed(arms + _bits(rewards))


def _bits(values: Floats) -> NDArray[np.uint32]:
    with np.errstate(over="ignore"):
        return (values.astype(np.float32) + np.float32(0)).view(np.uint32)


def _mixed(values: Hashes) -> Hashes:
    """SplitMix64's output function. Stored agents depend on it."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ (values >> np.uint64(shift))) * np.uint64(factor)
    return values ^ (values >> np.uint64(31))


def _chance_of_same_arm(log: Log) -> float:
    if log.propensities is not None:
        return float(log.propensities.mean())
    return float(np.average(1 / np.diff(log.pools.offsets), weights=np.diff(log.pools.starts)))


class _Tally(NamedTuple):
    """For each of some groups of events: how many are one sketch's `own`, and how many in `all`."""

    own: Floats
    all: Floats

    def by(self, groups: Offsets) -> "_Tally":
        return _Tally(*(np.bincount(groups, each).astype(np.float64) for each in self))

    def at(self, places: Any) -> "_Tally":
        return _Tally(self.own[places], self.all[places])

    @property
    def pairs_across(self) -> Floats:
        return self.own * (self.all - self.own)


def _share_events(one: Sketch, other: Sketch, chance: float) -> bool:
    bound = min(one.bound, other.bound)
    ours, theirs = (each.rows[each.rows[:, _KEY] <= bound] for each in (one, other))
    if not (len(ours) and len(theirs)):
        return False
    rows = np.vstack([ours, theirs])
    _, first, kind_of = np.unique(rows[:, _EVENT], return_index=True, return_inverse=True)
    counts, rows = rows[:, _COUNT].astype(np.float64), rows[first]
    kinds = _Tally(counts * (np.arange(len(counts)) < len(ours)), counts).by(kind_of)
    # A design may balance contexts and arms between two logs, but not the rewards given both.
    contexts, cells = (
        np.unique(each, return_inverse=True)[1]
        for each in (rows[:, _CONTEXT], rows[:, _CONTEXT] + rows[:, _ARM])
    )
    cell = kinds.by(cells).at(cells)
    odds = 2 * cell.pairs_across / (cell.all * (cell.all - 1)).clip(1)
    if _too_even(kinds, cells) or _pairs_fall_across(kinds, odds) or _nothing_new(kinds, cell):
        return True
    # The same users may also return, but they are then given their arms anew.
    share = kinds.own.sum() / kinds.all.sum()
    return _pairs_fall_across(kinds, np.full(len(odds), 2 * share * (1 - share))) and _arms_agree(
        kinds, contexts, cells, chance
    )


def _too_even(kinds: _Tally, cells: Offsets) -> bool:
    """Whether each cell's common rewards split between the logs more evenly than chance would."""
    cell = kinds.by(cells).at(cells)
    common = kinds.all * cell.pairs_across >= cell.all**2
    kinds, cells = kinds.at(common), cells[common]
    cell = kinds.by(cells).at(cells)
    mixed = (cell.all > kinds.all) & (cell.pairs_across > 0)
    kinds, cell, dof = kinds.at(mixed), cell.at(mixed), mixed.sum() - len(np.unique(cells[mixed]))
    share = cell.own / cell.all
    misses = (np.abs(kinds.own - kinds.all * share) + 0.25) ** 2 / (kinds.all * share * (1 - share))
    return bool(dof and chdtr(dof, misses.sum()) < _SIGNIFICANCE)


def _pairs_fall_across(kinds: _Tally, odds: Floats) -> bool:
    """Whether events that occur twice are once in each log more often than their `odds` allow."""
    pairs = (kinds.all == 2) & (odds > 0) & (odds < 1)
    across = np.count_nonzero(kinds.own[pairs] == 1)
    return bool(across and bdtrc(across - 1, pairs.sum(), odds[pairs].mean()) < _SIGNIFICANCE)


def _nothing_new(kinds: _Tally, cell: _Tally) -> bool:
    """Whether one log has every event that occurs once, though the other had its chances."""
    single = (kinds.all == 1) & (cell.pairs_across > 0)
    own, share = kinds.own[single], cell.own[single] / cell.all[single]
    chances = np.where(own, share, 1 - share)
    # A log in which nobody buys has nothing new either, but it repeats no rare event.
    one_sided = len(np.unique(own)) == 1 and (kinds.pairs_across == 1).any()
    return bool(one_sided and np.log(chances).sum() < np.log(_SIGNIFICANCE))


def _arms_agree(kinds: _Tally, contexts: Offsets, cells: Offsets, chance: float) -> bool:
    """Whether a context has the same arm in both logs more often than by chance."""
    context_of = np.zeros(cells.max() + 1, dtype=np.int64)
    context_of[cells] = contexts
    pairs = kinds.by(contexts).pairs_across
    alike, pairs = (
        np.bincount(context_of, kinds.by(cells).pairs_across)[pairs > 0],
        pairs[pairs > 0],
    )
    spread = np.sqrt(chance * (1 - chance) * (1 / pairs).sum())
    return bool((alike / pairs - chance).sum() > _SIGMAS * spread)


def _begins_within(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> bool:
    """Whether one series starts somewhere in the other, and goes on alike."""
    start = other.tobytes().find(one[:_MATCHED_EVENTS].tobytes())
    size = min(len(one), len(other) - start)
    if start < 0 or size < _MATCHED_EVENTS:
        return False
    # Two logs that nearly always show one arm, to no avail, may begin or end alike by chance.
    varied = np.count_nonzero(np.diff(one[:size])) >= _MATCHED_EVENTS // 4
    return bool(varied and np.array_equal(one[:size], other[start : start + size]))
