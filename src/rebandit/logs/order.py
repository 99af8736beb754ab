"""The order in which a log's events happened, which need not be that of its rows."""

import numpy as np
from scipy.special import gammaln

from rebandit._utils import seeds
from rebandit.checks import Floats, Indices, Mask, Offsets
from rebandit.logs.log import Log
from rebandit.logs.pages import page_starts

_SORTED_EVENTS, _BY_CHANCE = 100, 1e-9
# Rows sorted within groups step back a tenth as often as shuffled ones, or less.
_FEWEST_STEPS, _FEWER = 30, 10
_FIRST_EVENTS = 2**16

_SHUFFLED = (
    "The rows are sorted by {} and have no times, so their order is lost, and they are taken in "
    "random order. To follow any change with time, give the events' times (--time)."
)


def in_time_order(log: Log) -> Log:
    """The log itself, unless its events are out of order."""
    return reordered(log, time_order(log))


def reordered(log: Log, order: Offsets | None) -> Log:
    """The log in its `time_order`, with a warning if that had to be drawn at random."""
    if order is None:
        return log
    found = log[order]
    found.warnings = tuple(dict.fromkeys([*log.warnings, *order_warnings(log)]))
    return found


def order_warnings(log: Log) -> list[str]:
    key = lost_order(log)
    return [_SHUFFLED.format(key)] if key else []


def time_order(log: Log) -> Offsets | None:
    """The events' positions by time, or None if they are in order.

    Where no times tell rows apart, they keep their order, unless they are sorted by reward or by
    arm. No events happen that way, so those are shuffled.
    """
    if log.times is not None and is_timed(log):
        return _by_times(log, log.times)
    if not lost_order(log):
        return _slots_merged(log)
    order = seeds.generator(0, "unsorted").permutation(len(log))
    if is_grouped_by_arm(log) and not _arms_ran_together(log):
        linked = _same(log.actions)
    elif _arms_cling(log):
        return order
    else:
        # Rows sorted within days or files still have those in order.
        rises, falls = _steps(log.rewards, np.ones(len(log) - 1, dtype=bool))
        linked = np.diff(log.rewards) * (rises - falls) >= 0
    return order[np.argsort(_numbered(linked)[order], kind="stable")]


def merged_blocks(log: Log) -> Offsets:
    """Sorted rows' blocks, merged at random. A stable sort leaves each in the order it had."""
    linked = _same(log.actions) if lost_order(log) == "arm" else _same(log.rewards)
    if _arms_cling(log):
        linked &= _same(log.actions)
    places = seeds.generator(0, "merged").permutation(len(log))
    return np.argsort(places[np.lexsort((places, _numbered(linked)))])


def is_timed(log: Log) -> bool:
    """Whether it has times that tell any events apart."""
    return log.times is not None and bool(log.times.min() < log.times.max())


def lost_order(log: Log) -> str | None:
    """For rows without times: "reward" or "arm" if they are sorted by it."""
    if is_timed(log) or _begins_mixed(log):
        return None
    by_arm = is_grouped_by_arm(log)
    every = np.ones(len(log) - 1, dtype=bool)
    if is_sorted(log.rewards, _same(log.actions) if by_arm else every):
        return "reward"
    if _is_nearly_sorted(log.rewards, every, log.actions):
        return "reward"
    return "arm" if by_arm and _arms_ran_together(log) else None


def is_grouped_by_arm(log: Log) -> bool:
    """Whether each arm's events come in one block, and are too many to do so by chance."""
    few_changes = np.count_nonzero(~_same(log.actions)) < log.n_arms
    return bool(few_changes) and is_grouped(log.actions, np.ones(len(log) - 1, dtype=bool))


def is_sorted(values: Floats, linked: Mask | None = None) -> bool:
    """Whether they only rise or only fall, and are too many to do so by chance.

    Only the steps between `linked` neighbours count.
    """
    linked = np.ones(len(values) - 1, dtype=bool) if linked is None else linked
    rises, falls = _steps(values, linked)
    if bool(rises) == bool(falls) or len(values) < _SORTED_EVENTS:
        return False
    # The share of all orders that are sorted.
    return _log_orders(linked & _same(values)) - _log_orders(linked) < np.log(_BY_CHANCE)


def _slots_merged(log: Log) -> Offsets | None:
    """Rows that are sorted by slot would pass off the slots' effect as a change with time."""
    if log._slots is None or not is_sorted(log._slots.astype(float)):
        return None
    if log.pages is not None:
        return np.argsort(page_starts(log.pages), kind="stable")
    places = np.arange(len(log)) - page_starts(log._slots) + 0.5
    return np.argsort(places / np.bincount(log._slots)[log._slots], kind="stable")


def _by_times(log: Log, times: Floats) -> Offsets | None:
    order = None
    if (times[1:] <= times[:-1]).all():  # newest first, among equal times too
        order = np.arange(len(log))[::-1]
    elif (times[1:] < times[:-1]).any():
        order = np.argsort(times, kind="stable")
    places = slice(None) if order is None else order
    tied = _same(times[places])
    if not tied.any():
        return order
    rewards = log.rewards[places]
    if not (
        is_sorted(rewards, tied)
        or is_grouped(log.actions[places], tied)
        or _is_nearly_sorted(rewards, tied, None)
    ):
        return order
    order = seeds.generator(0, "unsorted").permutation(len(log))
    return order[np.argsort(times[order], kind="stable")]


def _begins_mixed(log: Log) -> bool:
    """Whether the first events show, at little cost, that a long log is not sorted."""
    rewards, actions = log.rewards[:_FIRST_EVENTS], log.actions[:_FIRST_EVENTS]
    steps = min(_steps(rewards, np.ones(len(rewards) - 1, dtype=bool)))
    most = max(_FEWER * _FEWEST_STEPS, int(np.count_nonzero(rewards > rewards.min())))
    return bool(_FEWER * steps > most and np.count_nonzero(~_same(actions)) >= log.n_arms)


def _arms_cling(log: Log) -> bool:
    """Whether the arm changes far less often than chance would have it."""
    by_chance = len(log) * (1 - np.square(log._arm_counts / len(log)).sum())
    return bool(_FEWER * np.count_nonzero(~_same(log.actions)) < by_chance)


def _arms_ran_together(log: Log) -> bool:
    """Blocks of one arm may also be arms that ran in turn, unless propensities say otherwise."""
    return log.propensities is not None and bool(log.propensities.max() < 1)


def is_grouped(actions: Indices, linked: Mask) -> bool:
    """Whether no arm comes back within a stretch of linked events, beyond what chance explains."""
    staying = linked & _same(actions)
    for size in sorted({min(_FIRST_EVENTS, len(actions)), len(actions)}):
        firsts = np.flatnonzero(np.append(True, ~staying[: size - 1]))
        stretches = _numbered(linked[: size - 1])[firsts]
        if len(np.unique(stretches * (int(actions.max()) + 1) + actions[firsts])) < len(firsts):
            return False
    grouped = _log_orders(staying) + gammaln(np.bincount(stretches) + 1).sum()
    chance = grouped - _log_orders(linked)
    return len(actions) >= _SORTED_EVENTS and bool(chance < np.log(_BY_CHANCE))


def _is_nearly_sorted(rewards: Floats, linked: Mask, groups: Indices | None) -> bool:
    """As when they are sorted within segments or files. Chance shuffles them within `groups`."""
    found = min(_steps(rewards, linked))
    if max(_FEWER * found, _FEWEST_STEPS) > np.count_nonzero(
        linked & (rewards > rewards.min())[1:]
    ):
        return False
    keys = _numbered(linked) if groups is None else groups
    order = seeds.generator(0, "chance").permutation(len(rewards))
    shuffled = np.empty(len(rewards))
    shuffled[np.argsort(keys, kind="stable")] = rewards[
        order[np.argsort(keys[order], kind="stable")]
    ]
    return min(_steps(shuffled, linked)) >= max(_FEWER * found, _FEWEST_STEPS)


def _steps(values: Floats, linked: Mask) -> list[int]:
    """How often linked neighbours rise, and how often they fall."""
    steps = (each(values[1:], values[:-1]) for each in (np.greater, np.less))
    return [int(np.count_nonzero(each & linked)) for each in steps]


def _same(values: Floats | Indices) -> Mask:
    return np.asarray(values[1:] == values[:-1])


def _numbered(linked: Mask) -> Offsets:
    """Each event's stretch of linked events."""
    return np.append(0, np.cumsum(~linked))


def _log_orders(linked: Mask) -> float:
    """The logarithm of the number of ways to order the events within their stretches."""
    ends = np.flatnonzero(np.append(~linked, True))
    return float(gammaln(np.diff(ends, prepend=-1) + 1).sum())
