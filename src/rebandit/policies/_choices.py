"""What a trained state would choose at some events, learning nothing from them."""

import numpy as np

from rebandit import checks
from rebandit._utils.parallel import slices
from rebandit.checks import Floats, Indices, Offsets, frozen
from rebandit.errors import InputError
from rebandit.kernels.loop import Loop, is_compiled
from rebandit.kernels.protocol import State, offer, select
from rebandit.logs.contexts import Contexts, Rows, as_rows, read_row
from rebandit.logs.log import Log
from rebandit.logs.pools import Pools, portion_at
from rebandit.policies._page_runs import run_pages
from rebandit.policies.base import Policy
from rebandit.policies.learner import MOST_DRAWS

_TRIAL_EVENTS, _INTERPRETED_DRAWS, _ENOUGH_CHOICES = 64, 4, 2**18


@Loop
def _choose(
    state: State,
    rows: Rows,
    events: Offsets,
    pools: Pools,
    context: Floats,
    drawn: Indices,
    start: int,
    stop: int,
) -> None:
    latest = -1
    for place in range(start, stop):
        portion = portion_at(pools.starts, events[place])
        pool = pools.arms[pools.offsets[portion] : pools.offsets[portion + 1]]
        if portion != latest:
            offer(state, pool)
            latest = portion
        read_row(rows, events[place], context)
        for draw in range(drawn.shape[1]):
            drawn[place, draw] = select(state, context, pool)


def draw_choices(
    policy: Policy,
    state: State,
    contexts: Contexts,
    pools: Pools,
    events: Offsets,
    slots: Indices | None = None,
) -> Indices:
    """A row of arms for each event: one, or several draws if the state picks at random.

    Any number of draws gives unbiased action probabilities. More give less noise. On pages,
    `slots` has one for each of the contexts.
    """
    context = np.zeros(contexts.shape[1] * policy.uses_context)

    def draw(some: Offsets, count: int) -> Indices:
        if slots is not None:
            steps = np.repeat(some, count)
            arms = run_pages(state, context, contexts, pools, steps, slots[steps])
            return arms.reshape(-1, count)
        drawn = np.empty((len(some), count), dtype=np.int32)
        run = _choose.bind(state, as_rows(contexts), frozen(some, np.int64), pools, context, drawn)
        for start, stop in slices(len(some)):
            run(start, stop)
        return drawn

    if not (policy.draws_at_random and np.ptp(draw(events[:_TRIAL_EVENTS], 2), axis=1).any()):
        return draw(events, 1)
    most = MOST_DRAWS if is_compiled(state) else _INTERPRETED_DRAWS
    return draw(events, int(np.clip(_ENOUGH_CHOICES // len(events), _INTERPRETED_DRAWS, most)))


def as_probabilities(drawn: Indices, n_arms: int) -> Floats:
    """Each arm's share of each row of draws."""
    cells = np.arange(len(drawn))[:, None] * n_arms + drawn
    return (
        np.bincount(cells.ravel(), None, len(drawn) * n_arms).reshape(-1, n_arms) / drawn.shape[1]
    )


def uniform_share(exploration: float, floor: float, pool_sizes: Floats) -> Floats:
    """How often an agent plays at random: as its policy does, and to meet its floor."""
    return 1 - (1 - exploration) * (1 - np.minimum(floor * pool_sizes, 1.0))


def checked_floor(floor: float, log: Log) -> float:
    largest = int(np.diff(log.pools.offsets).max())
    if checks.number("floor", floor) * largest > 1 + 1e-9:
        raise InputError(
            f"floor is each arm's least probability, so with {largest:,} arms on offer it is at "
            f"most {1 / largest:.3g}, not {floor:g}"
        )
    return float(floor)
