"""A few rules, in the table's own columns and units, that say who gets which arm."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from rebandit.checks import Floats, Mask, Offsets
from rebandit.diagnostics.sampling import commonest_features, dense_columns
from rebandit.logs.coding import Coded
from rebandit.logs.contexts import Contexts, SparseContexts
from rebandit.logs.log import Log

_MOST_SEGMENTS, _MOST_SPLITS, _MOST_CONDITIONS, _MOST_LEVELS = 6, 12, 3, 4
_LEAST_SHARE = 0.02
_MOST_FEATURES, _MOST_CLASSES, _QUANTILES, _NEAR, _BLOCK_EVENTS = 128, 64, 256, 8, 2**15


@dataclass(eq=False)
class _Column:
    """A column's cells as codes: a level or a bin between `cuts`, and last any other or missing."""

    coded: Coded
    features: Offsets
    sample: Contexts

    def __post_init__(self) -> None:
        if self.coded.levels is None:
            numbers = self._numbers(dense_columns(self.sample, self.features))
            self.values = np.unique(numbers[~np.isnan(numbers)])
            self.cuts = _round_cuts(numbers[~np.isnan(numbers)])
        self.size = 1 + (len(self.features) if self.coded.levels else len(self.cuts) + 1)
        self.every = frozenset(range(self.size))
        levels = self.coded.levels or ()
        # The last code stands for nothing in a column without gaps or unlisted levels.
        if not (self.coded.flagged or len(levels) > len(self.features)):
            self.every -= {self.size - 1}

    def codes(self, contexts: Contexts) -> Offsets:
        block = dense_columns(contexts, self.features)
        if self.coded.levels:
            return np.where(block.any(axis=1), block.argmax(axis=1), self.size - 1)
        numbers = self._numbers(block)
        return np.where(np.isnan(numbers), self.size - 1, np.searchsorted(self.cuts, numbers))

    def sides(self, counts: Any) -> Mask:
        """The sets of codes that a split may part from the rest."""
        alone = np.eye(self.size, dtype=bool)
        if not self.coded.levels:
            below = np.tri(self.size - 1, self.size, dtype=bool)
            return np.vstack([below, below | alone[-1]]) if self.coded.flagged else below
        order, favoured = np.argsort(-counts[:-1].sum(axis=1)), counts.argmax(axis=1)
        alike = (order[favoured[order] == each][:_MOST_LEVELS] for each in np.unique(favoured))
        return np.vstack([alone[:-1], *(alone[each].any(axis=0) for each in alike)])

    def is_readable(self, codes: frozenset[int]) -> bool:
        """Whether they are levels, or one range of numbers."""
        bins = codes - {self.size - 1}
        return bool(self.coded.levels) or not bins or max(bins) - min(bins) < len(bins)

    def text(self, codes: frozenset[int]) -> str:
        name, last = self.coded.name, self.size - 1
        if self.coded.levels:
            others = self.every - codes
            negated = last in codes or (len(others) < len(codes) and last not in others)
            places = self.features[sorted(others if negated else codes)] - self.coded.first
            levels = [self.coded.levels[place] for place in places]
            if negated and len(levels) > 1:
                return f"{name} is neither {' nor '.join(levels)}"
            return f"{name} is {'not ' * negated}{' or '.join(levels)}"
        if not (bins := codes - {last}):
            return f"{name} is missing"
        low, high = np.array([-np.inf, *self.cuts, np.inf])[[min(bins), max(bins) + 1]]
        if len(self.values) == 2 and len(bins) == len(self.cuts) == 1:
            words = f"is {self.values[min(bins)]:.12g}"
        else:
            words = " and ".join(
                [f"> {low:.12g}"] * int(low > -np.inf) + [f"≤ {high:.12g}"] * int(high < np.inf)
            )
        return f"{name} {words or 'is not missing'}" + " (or missing)" * (last in codes)

    def _numbers(self, block: Floats) -> Floats:
        numbers, coded = block[:, 0], self.coded
        if (coded.mean, coded.spread) != (0, 1):  # without the rounding error of the scaling
            digits = 11 - int(np.log10(abs(coded.mean) + coded.spread))
            numbers = np.round(numbers * coded.spread + coded.mean, digits)
        return np.where(block[:, -1] * coded.flagged, np.nan, numbers)


Box = dict[_Column, frozenset[int]]  # the codes that each of some columns may have


def find_segments(
    log: Log, events: Offsets, weights: Floats, choices: Any, n_slots: int
) -> tuple[list[list[str]], Offsets]:
    """The rules of at most 6 segments, and the segment of each event of the log.

    `choices` has a row for each of some `events`, with each arm's probability in each slot. A tree
    is fitted to them (Gini), and sees no reward. Its leaves, of at least 2% of the traffic, are
    merged where neighbours get the same arms. A segment must explain 2% more of the choices.
    """
    sample, weights = log.contexts[events], weights / weights.sum()
    choices = sparse.csr_array(choices * weights[:, None] / n_slots)
    common = choices[:, np.argsort(-choices.sum(axis=0))[:_MOST_CLASSES]].tocoo()
    codes = {column: column.codes(sample) for column in _columns(log, sample, common)}

    def inside(box: Box) -> Mask:
        return _inside(box, codes, len(events))

    def page(box: Box) -> tuple[list[int], float]:
        return commonest_page((inside(box) @ choices).reshape(n_slots, -1))

    def best_split(box: Box) -> tuple[float, list[Box]]:
        here, best = inside(box), (1e-9, list[Box]())
        rows, classes, masses = (each[here[common.row]] for each in (*common.coords, common.data))
        for column in codes if len(box) < _MOST_CONDITIONS else box:
            shape = column.size, common.shape[1]
            counts = np.bincount(codes[column][rows] * shape[1] + classes, masses, np.prod(shape))
            counts, sizes = (
                counts.reshape(shape),
                np.bincount(codes[column], weights * here, shape[0]),
            )
            sides, total = column.sides(counts), sizes.sum()
            share = sides @ sizes
            gains = np.square(sides @ counts - np.outer(share / total, counts.sum(axis=0))).sum(
                axis=1
            )
            gains *= total / (share * (total - share)).clip(1e-12)
            gains *= np.minimum(share, total - share) >= _LEAST_SHARE
            if gains.max() > best[0] * (1 + 1e-9):
                side, own = (
                    {*np.flatnonzero(sides[gains.argmax()]).tolist()},
                    box.get(column, column.every),
                )
                best = gains.max(), [box | {column: own & side}, box | {column: own - side}]
        return best

    leaves: list[tuple[Box, tuple[float, list[Box]]]] = [({}, best_split({}))]
    best, most = [Box()], page({})[1] - _LEAST_SHARE
    for _ in range(_MOST_SPLITS):
        _, (_, halves) = leaves.pop(int(np.argmax([split[0] for _, split in leaves])))
        if not halves:
            break
        leaves += [(box, best_split(box)) for box in halves]
        boxes = _merged([(box, page(box)[0]) for box, _ in leaves])
        explained = sum(page(box)[1] - _LEAST_SHARE for box in boxes)
        if len(boxes) <= _MOST_SEGMENTS and explained > most:
            best, most = boxes, explained
    best.sort(key=lambda box: -weights @ inside(box))
    found = np.zeros(len(log), dtype=np.int64)
    for start in range(0, len(log), _BLOCK_EVENTS):
        block = log.contexts[start : start + _BLOCK_EVENTS]
        own = {column: column.codes(block) for column in set().union(*best)}
        members = [_inside(box, own, len(block)) for box in best]
        found[start : start + len(block)] = np.argmax(members, axis=0)
    return [[column.text(own) for column, own in box.items()] for box in best], found


def commonest_page(shares: Floats) -> tuple[list[int], float]:
    """From each arm's share of each slot: distinct arms, slot by slot, and their total share."""
    arms: list[int] = []
    for row in shares:
        arms.append(int(np.where(np.isin(np.arange(len(row)), arms), -1, row).argmax()))
    return arms, float(shares[np.arange(len(arms)), arms].sum())


def _columns(log: Log, sample: Contexts, choices: Any) -> list[_Column]:
    """Of a wide log, only the features that go most with the choices; if sparse, the commonest."""
    kept, found = np.zeros(log.n_features, dtype=bool), []
    if isinstance(sample, SparseContexts):
        kept[commonest_features(sample, _MOST_FEATURES)] = True
    else:
        scores = choices.T @ ((sample - sample.mean(axis=0)) / sample.std(axis=0).clip(1e-150))
        kept[np.argsort(-np.square(scores).sum(axis=0))[:_MOST_FEATURES]] = True
    for coded in log._columns.columns:
        features = coded.first + np.arange(len(coded.levels or "n") + coded.flagged)
        if kept[features].any():
            found.append(_Column(coded, features[kept[features] | (not coded.levels)], sample))
    return found


def _round_cuts(numbers: Floats) -> Floats:
    """Quantiles, each to the digit that tells it from those 3% of the events away."""
    if not len(numbers):
        return numbers
    cuts = np.quantile(numbers, np.linspace(0, 1, _QUANTILES), method="lower")
    padded = np.pad(cuts, _NEAR, mode="edge")
    widths = padded[2 * _NEAR :] - padded[: -2 * _NEAR]
    is_common = np.isin(cuts, cuts[1:][np.diff(cuts) == 0])  # such a value stays as it is
    digits = -np.floor(np.log10(widths.clip(1e-300))).astype(int)
    cuts = np.unique(np.where(is_common, cuts, list(map(round, cuts.tolist(), digits.tolist()))))
    return cuts[(cuts >= numbers.min()) & (cuts < numbers.max())] + 0.0


def _inside(box: Box, codes: dict[_Column, Offsets], n_events: int) -> Mask:
    conditions = (np.isin(codes[column], list(own)) for column, own in box.items())
    return np.all([np.ones(n_events, dtype=bool), *conditions], axis=0)


def _merged(leaves: list[tuple[Box, list[int]]]) -> list[Box]:
    """Join boxes of the same arms that differ in one column, where that leaves a plain rule."""
    for first, second in combinations(leaves, 2):
        (one, arms), (other, others) = first, second
        differing = [each for each in one | other if one.get(each) != other.get(each)]
        if arms == others and len(differing) == 1:
            (column,) = differing
            if column.is_readable(codes := one[column] | other[column]):
                box = {
                    each: own for each, own in (one | {column: codes}).items() if own != each.every
                }
                return _merged(
                    [*(each for each in leaves if each not in (first, second)), (box, arms)]
                )
    return [box for box, _ in leaves]
