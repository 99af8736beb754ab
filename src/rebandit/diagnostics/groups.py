"""Groups of events that a logging policy might treat apart: by a column or two, time or slot."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from rebandit._utils.formatting import shortened
from rebandit.checks import Floats, Indices, Mask, Offsets

_BINS, _PAIRED_COLUMNS, _QUANTILE_EVENTS, _SLOTS = 8, 8, 4096, 10


class Groups(NamedTuple):
    """Each event's bin; a row of `spans` marks the bins of one group, named in `descriptions`."""

    bins: Offsets
    spans: Floats
    descriptions: Sequence[str]


def whole(n_events: int) -> Groups:
    return Groups(np.zeros(n_events, dtype=np.int64), np.ones((1, 1)), ["over the whole log"])


def by_time(n_events: int) -> Groups:
    descriptions = [f"in part {part + 1} of the log's {_BINS}" for part in range(_BINS)]
    return Groups(np.arange(n_events) * _BINS // n_events, np.eye(_BINS), descriptions)


def by_slot(slots: Indices, names: Sequence[int]) -> Groups:
    """The last slots of a long page are one group."""
    descriptions = [f"in slot {name}" for name in names[:_SLOTS]]
    descriptions[-1] += " and later" * (len(names) > _SLOTS)
    return Groups(
        slots.clip(max=_SLOTS - 1).astype(np.int64), np.eye(len(descriptions)), descriptions
    )


def within(slots: Groups, by: Groups) -> Groups:
    """Some groups as they are, and within each slot."""
    spans = np.kron(np.vstack([slots.spans.sum(axis=0), slots.spans]), by.spans)
    bins = slots.bins * by.spans.shape[1] + by.bins
    inside = (f"{slot}, {each}" for slot in slots.descriptions for each in by.descriptions)
    return Groups(bins, spans.astype(float), [*by.descriptions, *inside])


def by_context(columns: Sequence[tuple[str, Floats]]) -> Iterator[Groups]:
    """The tails and the bins of each column, and the quadrants of the first few pairs."""
    halves: list[tuple[Mask, list[str]]] = []
    for whole_name, values in columns:
        name = shortened(whole_name)
        edges = bin_edges(values)
        bins, count = np.searchsorted(edges, values), len(edges) + 1
        below = np.tri(count)[:-1]
        descriptions = [
            f"where {name!r} is {side} {edge:.3g}"
            for side in ("at most", "above")
            for edge in edges
        ]
        descriptions += [f"where {name!r} is from {a:.3g} to {b:.3g}" for a, b in pairwise(edges)]
        yield Groups(bins, np.vstack([below, 1 - below, np.eye(count)[1:-1]]), descriptions)
        if len(halves) < _PAIRED_COLUMNS:
            middle = edges[len(edges) // 2]
            sides = [f"{name!r} is {side} {middle:.3g}" for side in ("at most", "above")]
            halves.append((values > middle, sides))
    for (upper, sides), (other, other_sides) in combinations(halves, 2):
        descriptions = [f"where {one} and {two}" for one in sides for two in other_sides]
        yield Groups(2 * upper + other, np.eye(4), descriptions)


def bin_edges(values: Floats, n_bins: int = _BINS) -> Floats:
    """The upper ends of bins of about equal size, all but the last. The values must vary."""
    some = values[:: -(-len(values) // _QUANTILE_EVENTS)]
    edges = np.unique(np.quantile(some, np.arange(1, n_bins) / n_bins, method="lower"))
    edges = edges[edges < values.max()]
    return edges if len(edges) else values[values < values.max()].max(keepdims=True)
