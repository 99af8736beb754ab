"""Running a state over events that are slots of pages."""

import numpy as np

from rebandit._utils.parallel import slices
from rebandit.checks import Floats, Indices, Offsets, frozen
from rebandit.kernels.loop import Loop
from rebandit.kernels.pages import fill_page
from rebandit.kernels.protocol import State, offer, update
from rebandit.logs.contexts import Contexts, Rows, as_rows, read_row
from rebandit.logs.pools import Pools, portion_at


@Loop
def _run_pages(
    state: State,
    rows: Rows,
    pools: Pools,
    events: Offsets,
    slots: Indices,
    depths: Indices,
    rewards: Floats,
    logged: Indices,
    context: Floats,
    rest: Indices,
    page: Indices,
    arms: Indices,
    start: int,
    stop: int,
) -> None:
    latest = -1
    for step in range(start, stop):
        portion = portion_at(pools.starts, events[step])
        pool = pools.arms[pools.offsets[portion] : pools.offsets[portion + 1]]
        if portion != latest:
            offer(state, pool)
            latest = portion
        read_row(rows, events[step], context)
        if depths[step]:
            fill_page(state, context, pool, rest, page[: depths[step]])
        arm = arms[step] = page[slots[step]]
        if len(rewards) and (len(logged) == 0 or arm == logged[step]):
            update(state, context, arm, rewards[step, 0 if len(logged) else arm])


def run_pages(
    state: State,
    context: Floats,
    contexts: Contexts,
    pools: Pools,
    events: Offsets,
    slots: Indices,
    *,
    pages: Indices | None = None,
    rewards: Floats | None = None,
    logged: Indices | None = None,
    label: str | None = None,
) -> Indices:
    """The arm that the state puts in each step's slot, at the context and pool of its event.

    A step has a page to itself, unless `pages` labels neighbours alike. The state learns from
    `rewards`, a row of every arm's for each step; or, given the `logged` arms, from the one reward
    of each step at which it picks that arm.
    """
    depths = slots + 1
    if pages is not None:
        firsts = np.flatnonzero(np.diff(pages, prepend=-1))
        deepest, depths = np.maximum.reduceat(depths, firsts), np.zeros_like(depths)
        depths[firsts] = deepest
    steps = frozen(events, np.int64), frozen(slots, np.int32), frozen(depths, np.int32)
    feedback = (
        frozen(np.empty((0, 0)) if rewards is None else rewards, np.float64),
        frozen([] if logged is None else logged, np.int32),
    )
    rest = np.zeros(np.diff(pools.offsets).max(), dtype=np.int32)
    arms = np.empty(len(events), dtype=np.int32)
    buffers = context, rest, rest.copy(), arms
    run = _run_pages.bind(state, as_rows(contexts), pools, *steps, *feedback, *buffers)
    for start, stop in slices(len(events), label):
        run(start, stop)
    return arms
