"""Which slot of which page each event of a log was shown in."""

import numpy as np
from numpy.typing import ArrayLike

from rebandit import checks
from rebandit.checks import Indices, Offsets
from rebandit.errors import InputError
from rebandit.logs.pools import Pools, portions_at

MOST_SLOTS = 1000
LAST_POSITION = 2**31 - 1


def checked_positions(positions: ArrayLike, n_events: int) -> Indices:
    values = checks.finite_array("positions", positions, ("events",))
    checks.same_length(actions=n_events, positions=len(values))
    if (bad := (values < 0) | (values > LAST_POSITION) | (values % 1 != 0)).any():
        raise InputError(
            f"positions[{bad.argmax()}] is {values[bad.argmax()]:g}: a position is a whole number "
            "from 0 or 1, and the lowest is the first slot"
        )
    return checks.frozen(values, np.int32)


def as_slots(
    positions: Indices, known: tuple[int, ...], pools: Pools
) -> tuple[tuple[int, ...], Indices | None]:
    """The distinct positions, and each event's place among them if there are several.

    Some of a log's events keep the slots that were `known` for all of them.
    """
    names = np.unique(positions)
    names = np.array(known) if np.isin(names, known).all() else names
    checks.count("the number of positions", len(names), most=MOST_SLOTS)
    slots = checks.frozen(np.searchsorted(names, positions), np.int32)
    sizes = np.repeat(np.diff(pools.offsets), np.diff(pools.starts))
    if (beyond := slots >= sizes).any():
        event = int(beyond.argmax())
        raise InputError(
            f"positions[{event}] is {positions[event]}, which is slot {slots[event] + 1} of a "
            f"page, but only {sizes[event]} arms are on offer there. A page shows distinct arms, "
            "so give as the pool all that the page was filled from."
        )
    return tuple(names.tolist()), slots if len(names) > 1 else None


def check_pages(pages: Indices, positions: Indices | None, pools: Pools) -> None:
    """A page has one event in each slot, and is filled from one pool."""
    if positions is None:
        raise InputError(
            "pages needs positions: give each event's slot on its page. For events that are merely "
            "dependent, give clusters."
        )
    order = np.lexsort((positions, pages))
    together = np.diff(pages[order]) == 0
    if (twice := together & (np.diff(positions[order]) == 0)).any():
        one, other = order[twice.argmax() :][:2]
        raise InputError(
            f"events {one} and {other} have the same page and position, but a slot shows one arm. "
            "Give each view of a page a label of its own; for a user or a session, give clusters."
        )
    if (differs := together & (np.diff(_pool_keys(pools, order)) != 0)).any():
        one, other = order[differs.argmax() :][:2]
        raise InputError(
            f"events {one} and {other} are of one page, but their pools differ. Give every slot "
            "the pool that the whole page was filled from."
        )


def _pool_keys(pools: Pools, events: Offsets) -> Offsets:
    """Equal for equal pools, and all but surely different otherwise."""
    keys = np.random.default_rng(0).integers(2**63, size=int(pools.arms.max()) + 1)
    return np.add.reduceat(keys[pools.arms], pools.offsets[:-1])[portions_at(pools, events)]


def page_starts(pages: Indices) -> Offsets:
    """For each event, the first of its page."""
    _, firsts, places = np.unique(pages, return_index=True, return_inverse=True)
    return firsts[places]
