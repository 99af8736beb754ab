"""Telling whether a log holds events that a policy has learnt from, in whatever order.

Equal events also arise by chance. But two independent logs of one source are exchangeable, so equal
events then fall within a log as readily as across the two.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from isal.isal_zlib import crc32
from numpy.typing import NDArray
from scipy.special import bdtrc, chdtr

from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.policies._matching import EARLIER_LOG, match_features, recoded
from rebandit.policies._problem import Problem

Hashes = NDArray[np.uint64]

OVERLAP = (
    "The estimate is BIASED, and may be anything: the policy has learnt from events of this log. "
    "Evaluate it on other events, or let Trained hold some out."
)
_MOST_CONTEXTS, _BLOCK_VALUES = 2**14, 2**18
_SIGNIFICANCE, _SIGMAS = 1e-5, 3
_MATCHED_EVENTS = 64
_LARGEST = np.iinfo(np.uint64).max


class Sketch(NamedTuple):
    """A row for each different event: hashes of its context, its arm and all of it, and a count.

    It holds every event whose context's hash is at most `bound`, so two sketches sample alike.
    """

    rows: Hashes
    bound: Hashes

    @classmethod
    def empty(cls) -> "Sketch":
        return cls(np.empty((0, 4), dtype=np.uint64), np.array(_LARGEST, dtype=np.uint64))

    def adding(self, contexts: Hashes, arms: Hashes, outcomes: Hashes) -> "Sketch":
        own = contexts <= self.bound
        new = [contexts[own], arms[own], _mixed(contexts[own] + outcomes[own])]
        rows = np.vstack([self.rows, np.column_stack([*new, np.ones_like(new[0])])])
        _, first, places = np.unique(rows[:, 2], return_index=True, return_inverse=True)
        counts, rows = np.bincount(places, rows[:, 3]), rows[first]
        rows[:, 3] = counts
        if len(rows) <= _MOST_CONTEXTS:
            return Sketch(rows, self.bound)
        bound = np.partition(rows[:, 0], _MOST_CONTEXTS)[_MOST_CONTEXTS] - np.uint64(1)
        return Sketch(rows[rows[:, 0] <= bound], np.array(bound))


class Seen(NamedTuple):
    """A bounded record of some events. In `timed`, an event's time is a part of its context.

    `opening` has a byte for the arm and reward of each of the first events, in order.
    """

    plain: Sketch
    timed: Sketch | None
    opening: NDArray[np.uint8]

    @classmethod
    def nothing(cls) -> "Seen":
        return cls(Sketch.empty(), Sketch.empty(), np.empty(0, dtype=np.uint8))

    def adding(
        self, problem: Problem, contexts: Floats, arms: Hashes, rewards: Floats, times: Any = None
    ) -> "Seen":
        """With more events, whose contexts are in the problem's coding."""
        hashes, outcomes = _context_hashes(problem, contexts), _outcomes(arms, rewards)
        timed = None
        if self.timed is not None and times is not None:
            timed = self.timed.adding(_mixed(hashes + times.view(np.uint64)), arms, outcomes)
        more = outcomes[: _MOST_CONTEXTS - len(self.opening)].astype(np.uint8)
        return Seen(self.plain.adding(hashes, arms, outcomes), timed, np.append(self.opening, more))

    def with_log(self, log: Log, problem: Problem) -> "Seen":
        for block in _blocks(log, problem):
            self = self.adding(problem, *block)
        return self

    def overlaps(self, log: Log, problem: Problem) -> bool:
        """Whether the log can be told to share events with these."""
        theirs = Seen.nothing().with_log(log, problem)
        outcomes = _outcomes(arm_hashes(Problem.of(log))[log.actions], log.rewards).astype(np.uint8)
        # Such a run tells even where events are of only a few kinds.
        for series in (outcomes, outcomes[::-1]):
            if _begins_within(self.opening, series) or _begins_within(series, self.opening):
                return True
        both_timed = self.timed is not None and theirs.timed is not None
        one, other = (each.timed if both_timed else each.plain for each in (self, theirs))
        return _share_events(one, other, _chance_of_same_arm(log))  # type: ignore[arg-type]

    def arrays(self) -> dict[str, Any]:
        sketches = {"plain": self.plain} | ({"timed": self.timed} if self.timed else {})
        parts = {f"{n}.{k}": v for n, each in sketches.items() for k, v in each._asdict().items()}
        return parts | {"opening": self.opening}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> "Seen":
        def sketch(name: str) -> Sketch:
            return Sketch(arrays[f"{name}.rows"].reshape(-1, 4), arrays[f"{name}.bound"])

        timed = sketch("timed") if "timed.rows" in arrays else None
        return cls(sketch("plain"), timed, arrays["opening"])


def arm_hashes(problem: Problem) -> Hashes:
    names = (name.encode(errors="replace") for name in problem.labels)
    return _mixed(np.fromiter(map(crc32, names), np.uint64))


def _blocks(log: Log, problem: Problem) -> Iterator[tuple[Floats, Hashes, Floats, Any]]:
    own, recoding, matched = Problem.of(log), None, False
    # A policy that ignores the context may meet a log of other features.
    with suppress(InputError):
        recoding, matched = match_features(own, problem, EARLIER_LOG), True
    arms = arm_hashes(own)
    step = max(1, 4 * _BLOCK_VALUES // max(log.n_features, problem.n_features, 4))
    for start in range(0, len(log), step):
        events = slice(start, start + step)
        contexts = np.asarray(recoded(log.contexts[events], recoding))
        times = None if log.times is None else log.times[events] + 0.0
        kept = contexts if matched else contexts[:, :0]
        yield kept, arms[log.actions[events]], log.rewards[events], times


def _context_hashes(problem: Problem, contexts: Floats) -> Hashes:
    """Of the raw values in single precision, which recoding's rounding errors seldom reach."""
    columns = problem.coding.columns if problem.coding and contexts.shape[1] else ()
    if scaled := [each for each in columns if (each.mean, each.spread) != (0, 1)]:
        places, means, spreads = map(
            list, zip(*((c.first, c.mean, c.spread) for c in scaled), strict=True)
        )
        contexts, raw = contexts.copy(), contexts[:, places] * spreads + means
        contexts[:, places] = np.where(np.abs(raw) < 1e-9 * np.add(np.abs(means), spreads), 0, raw)
    multipliers = _mixed(np.arange(contexts.shape[1], dtype=np.uint64)) | np.uint64(1)
    return _mixed(np.einsum("ij,j->i", _bits(contexts), multipliers))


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


def _share_events(one: Sketch, other: Sketch, chance: float) -> bool:
    ours, theirs = (
        each.rows[each.rows[:, 0] <= min(one.bound, other.bound)] for each in (one, other)
    )
    if not (len(ours) and len(theirs)):
        return False
    rows, is_ours = np.vstack([ours, theirs]), np.arange(len(ours) + len(theirs)) < len(ours)
    kinds = np.unique(rows[:, 2], return_inverse=True)[1]
    totals, own = np.bincount(kinds, rows[:, 3]), np.bincount(kinds, rows[:, 3] * is_ours)
    share = own.sum() / totals.sum()
    # Shared events make common kinds split between the logs more evenly than chance would.
    variances = totals * share * (1 - share)
    misses = ((np.abs(own - totals * share) + 0.25) ** 2 / variances)[variances >= 1]
    if len(misses) > 1 and chdtr(len(misses) - 1, misses.sum()) < _SIGNIFICANCE:
        return True
    across, pairs = np.count_nonzero(own[totals == 2] == 1), np.count_nonzero(totals == 2)
    if not across or bdtrc(across - 1, pairs, 2 * share * (1 - share)) > _SIGNIFICANCE:
        return False
    # The same users may also return, but they are then given their arms anew.
    _, here, there = np.intersect1d(ours[:, 0], theirs[:, 0], return_indices=True)
    excess = np.count_nonzero(ours[here, 1] == theirs[there, 1]) - chance * len(here)
    return bool(excess >= _SIGMAS * np.sqrt(chance * (1 - chance) * len(here)))


def _begins_within(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> bool:
    """Whether one series starts somewhere in the other, and goes on alike."""
    start = other.tobytes().find(one[:_MATCHED_EVENTS].tobytes())
    size = min(len(one), len(other) - start)
    if start < 0 or size < _MATCHED_EVENTS:
        return False
    # Two logs that nearly always show one arm, to no avail, may begin or end alike by chance.
    varied = np.count_nonzero(np.diff(one[:size])) >= _MATCHED_EVENTS // 4
    return varied and np.array_equal(one[:size], other[start : start + size])
