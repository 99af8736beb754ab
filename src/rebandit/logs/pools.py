"""The arms on offer at each event, stored once for each portion: a run of events with one pool."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rebandit import checks
from rebandit.checks import Indices, Offsets
from rebandit.errors import InputError
from rebandit.kernels.jit import kernel


class Pools(NamedTuple):
    """Portion p begins at event `starts[p]`, and offers the sorted `arms` from `offsets[p]`."""

    starts: Offsets
    offsets: Offsets
    arms: Indices


PoolsLike = Pools | ArrayLike | Iterable[Iterable[int]] | None


def pool_of(pools: Pools, portion: int) -> Indices:
    """The arms on offer during a portion."""
    return pools.arms[pools.offsets[portion] : pools.offsets[portion + 1]]


@kernel
def portion_at(starts: Offsets, position: int) -> int:
    """The last portion that starts at or before `position`."""
    low, high = 0, len(starts) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if starts[middle] <= position:
            low = middle
        else:
            high = middle
    return low


def portions_at(pools: Pools, events: Offsets) -> Offsets:
    """The portion of each event."""
    return np.searchsorted(pools.starts, events, side="right") - 1


def offer_counts(pools: Pools, n_arms: int) -> NDArray[Any]:
    """At how many events each arm is on offer."""
    return np.bincount(pools.arms, np.repeat(np.diff(pools.starts), np.diff(pools.offsets)), n_arms)


def as_mask(pools: Pools, n_arms: int) -> NDArray[np.bool_] | None:
    """An (events, arms) mask, or None if every arm is always on offer."""
    sizes = np.diff(pools.offsets)
    if sizes.min() == n_arms:
        return None
    mask = np.zeros((len(sizes), n_arms), dtype=bool)
    mask[np.repeat(np.arange(len(sizes)), sizes), pools.arms] = True
    return np.repeat(mask, np.diff(pools.starts), axis=0)


def from_arrays(starts: ArrayLike, offsets: ArrayLike, arms: ArrayLike) -> Pools:
    """Pools from their three arrays, in the types that the kernels are compiled for."""
    return Pools(
        checks.frozen(starts, np.int64),
        checks.frozen(offsets, np.int64),
        checks.frozen(arms, np.int32),
    )


def from_portions(lengths: ArrayLike, pools: Sequence[Sequence[int] | Indices]) -> Pools:
    """Pools from the number of events in each portion and its sorted arms."""
    return from_arrays(
        np.concatenate([[0], np.cumsum(lengths)]),
        np.cumsum([0, *map(len, pools)]),
        np.fromiter(chain.from_iterable(pools), np.int32),
    )


def one_pool(name: str, pool: Iterable[int], n_arms: int | None) -> Indices:
    """One event's pool, sorted, from its arms in any order or from a mask over all arms."""
    if not isinstance(pool, Iterable):
        raise InputError(f"{name} must list the arms on offer, not be {pool!r}")
    given = np.asarray(pool if isinstance(pool, np.ndarray) else list(pool))
    if given.dtype == bool:
        if given.ndim != 1 or n_arms not in (None, len(given)):
            raise InputError(f"{name} is a mask of shape {given.shape}, not one flag for each arm")
        given = np.flatnonzero(given)
    arms = np.unique(checks.arm_array(name, given, n_arms))
    if len(arms) == 0:
        raise InputError(f"{name} is empty: every event needs an arm on offer")
    if len(arms) < len(given):
        raise InputError(f"{name} lists an arm twice (a mask must be of type bool)")
    return checks.frozen(arms, np.int32)


def mask_width(pools: Any) -> int | None:
    """The number of arms, if `pools` is an (events, arms) mask."""
    array = np.asarray(pools if hasattr(pools, "__array__") else [])
    return array.shape[1] if array.dtype == bool and array.ndim == 2 else None


def as_pools(pools: PoolsLike, n_events: int, n_arms: int | None) -> Pools:
    """Pools from a list of arms for each event, or an (events, arms) mask; None for all."""
    if pools is None:
        return from_portions([n_events], [range(n_arms or 0)])
    if isinstance(pools, Pools):
        return _checked(from_arrays(*pools), n_events, n_arms)
    if not isinstance(pools, Iterable):
        raise InputError(f"pools must give the arms on offer at each event, not be {pools!r}")
    rows: Any = np.asarray(pools) if hasattr(pools, "__array__") else list(pools)
    checks.same_length(contexts=n_events, pools=len(rows))
    starts: list[int] = []
    found: list[Indices] = []
    for event in _possible_changes(rows):
        pool = one_pool(f"pools[{event}]", rows[event], n_arms)
        if not found or not np.array_equal(pool, found[-1]):
            starts.append(event)
            found.append(pool)
    return from_portions(np.diff([*starts, n_events]), found)


def window(pools: Pools, start: int, stop: int) -> Pools:
    """The pools of events `start` up to `stop`, counted from `start`."""
    first, last = portion_at(pools.starts, start), portion_at(pools.starts, stop - 1) + 1
    return from_arrays(
        np.clip(pools.starts[first : last + 1], start, stop) - start,
        pools.offsets[first : last + 1] - pools.offsets[first],
        pools.arms[pools.offsets[first] : pools.offsets[last]],
    )


def gather(pools: Pools, events: Offsets) -> Pools:
    """The pools of the given events, in the given order."""
    if len(pools.starts) == 2:
        return from_portions([len(events)], [pools.arms])
    portions = portions_at(pools, events)
    starts = np.flatnonzero(np.diff(portions, prepend=-1))
    sizes = np.diff(pools.offsets)[portions[starts]]
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    entries = np.repeat(pools.offsets[portions[starts]] - offsets[:-1], sizes)
    return from_arrays(
        np.append(starts, len(events)), offsets, pools.arms[entries + np.arange(offsets[-1])]
    )


def coded_pools(codes: Indices, offered: list[list[int]]) -> Pools:
    """Pools from each event's code into a list of the different ones."""
    distinct: dict[tuple[int, ...], int] = {}
    pools = (tuple(sorted(arms)) for arms in offered)
    places = np.array([distinct.setdefault(pool, len(distinct)) for pool in pools])[codes]
    return gather(from_portions([1] * len(distinct), list(distinct)), places)


def portions(pools: Pools) -> Iterable[tuple[int, int, Indices]]:
    """First event, end and pool of each portion."""
    for portion, (start, stop) in enumerate(pairwise(pools.starts.tolist())):
        yield start, stop, pool_of(pools, portion)


def _possible_changes(rows: Any) -> list[int]:
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return [0, *(np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1)) + 1).tolist()]
    return [
        0,
        *(event for event in range(1, len(rows)) if _may_differ(*rows[event - 1 : event + 1])),
    ]


def _may_differ(before: Any, after: Any) -> bool:
    comparable = type(before) is type(after) and isinstance(after, list | tuple | set | frozenset)
    return before is not after and not (comparable and before == after)


def _checked(pools: Pools, n_events: int, n_arms: int | None) -> Pools:
    checks.arm_array("pools", pools.arms, n_arms)
    starts, offsets, arms = pools
    if not (
        len(starts) == len(offsets) > 1
        and (starts[0], starts[-1], offsets[0], offsets[-1]) == (0, n_events, 0, len(arms))
        and (np.diff(starts) > 0).all()
        and (np.diff(offsets) > 0).all()
        and np.isin(np.flatnonzero(np.diff(arms) <= 0) + 1, offsets).all()
    ):
        raise InputError("pools must cover every event with non-empty, sorted portions")
    return pools
