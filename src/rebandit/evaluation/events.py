"""What replay and BRED share: a log as the loops read it, and rejection sampling."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np

from rebandit import checks
from rebandit._utils.formatting import listed
from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.kernels.jit import kernel
from rebandit.kernels.prefetch import prefetch
from rebandit.kernels.protocol import State
from rebandit.logs.contexts import Rows, as_rows
from rebandit.logs.log import Log
from rebandit.logs.pools import Pools, from_portions, pool_of, portions_at
from rebandit.policies.base import Policy, Problem

_FLOATS_A_LINE = 8


class Events(NamedTuple):
    rows: Rows
    actions: Indices
    rewards: Floats
    pools: Pools
    propensities: Floats  # empty for a uniform log
    floor: float  # an event survives thinning with probability floor / propensity


def as_events(log: Log, propensity_floor: float | None = None) -> Events:
    """The log for a loop. The floor defaults to the least propensity, which leaves no bias."""
    propensities: Any = [] if log.propensities is None else log.propensities
    floor = 1.0 if log.propensities is None else float(log.propensities.min())
    if propensity_floor is not None:
        if log.propensities is None:
            raise InputError("propensity_floor was given, but the log has no propensities")
        floor = max(floor, checks.number("propensity_floor", propensity_floor, 0, 1, above=True))
    return Events(
        as_rows(log.contexts),
        checks.frozen(log.actions, np.int32),
        checks.frozen(log.rewards, np.float64),
        Pools(*(checks.frozen(part, part.dtype) for part in log.pools)),
        checks.frozen(propensities, np.float64),
        floor,
    )


def in_windows(log: Log, size: int) -> Log:
    """The same events, with the portions of constant pool also cut after every `size` events."""
    starts = np.union1d(log.pools.starts, np.arange(0, len(log), min(size, len(log))))
    offered = [pool_of(log.pools, portion) for portion in portions_at(log.pools, starts[:-1])]
    cut = copy(log)
    cut.pools = from_portions(np.diff(starts), offered)
    return cut


def refuse_slot_features(policy: Policy, log: Log) -> None:
    """A policy that could tell the slots apart might put one arm in all of them."""
    if policy.uses_context and len(log._slot_features):
        names = listed([repr(log.feature_names[each]) for each in log._slot_features])
        raise InputError(
            f"a page is filled once, from one context, but some features differ between the slots "
            f"of a page: {names}. Leave them out (ignore, --ignore); the positions tell the slot."
        )


def start_on(
    policy: Policy, log: Log, rng: np.random.Generator, jittered: bool = False
) -> tuple[State, Floats]:
    """A fresh state for this log, and the buffer through which it will see the contexts."""
    refuse_slot_features(policy, log)
    binary = policy.uses_context and not jittered and log._is_binary
    state = policy.for_log(log).new_state(Problem.of(log, binary), rng)
    return state, np.zeros(log.n_features if policy.uses_context else 0)


@kernel
def prefetch_event(events: Events, event: int, with_features: bool) -> None:
    """Start to load an event's arm and reward, and its features if they are dense."""
    prefetch(events.actions, event)
    prefetch(events.rewards, event)
    width = events.rows.dense.shape[1]
    if with_features:
        for feature in range(0, width + _FLOATS_A_LINE - 1, _FLOATS_A_LINE):
            prefetch(events.rows.dense, event * width + feature)


@kernel
def survives(events: Events, event: int, rng: np.random.Generator) -> bool:
    """Rejection sampling, after which every arm of a pool is equally likely to have been shown."""
    if len(events.propensities) == 0 or events.propensities[event] <= events.floor:
        return True
    return rng.random() * events.propensities[event] < events.floor
