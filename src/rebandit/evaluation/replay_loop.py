"""The loop of replay, apart from the checks of a log, which the papers' simulations do not need."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.parallel import forecast, slices
from rebandit.checks import Floats, Offsets
from rebandit.evaluation.events import Events, as_events, start_on, survives
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import State, accepts, offer, update
from rebandit.logs.contexts import read_row
from rebandit.logs.log import Log
from rebandit.logs.pages import page_starts
from rebandit.logs.pools import portion_at
from rebandit.policies._page_runs import run_pages
from rebandit.policies._slot_effects import taught_rewards
from rebandit.policies.base import Policy

_MOST_PER_CALL = 2**16


@dataclass(eq=False)
class Tally:
    """What a pass over a log accepted, which may be nothing."""

    accepted: int = 0
    rewarded: int = 0
    reward_sum: float = 0.0
    events: Offsets | None = None


@Loop
def _replay(
    state: State,
    events: Events,
    rng: np.random.Generator,
    context: Floats,
    kept: Offsets,
    reward_sum: Floats,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Fill `kept` with accepted events; return their number and the event to resume from."""
    pools = events.pools
    n_kept = 0
    for portion in range(portion_at(pools.starts, start), portion_at(pools.starts, stop - 1) + 1):
        pool = pools.arms[pools.offsets[portion] : pools.offsets[portion + 1]]
        offer(state, pool)
        for event in range(max(start, pools.starts[portion]), min(stop, pools.starts[portion + 1])):
            if not survives(events, event, rng):
                continue
            read_row(events.rows, event, context)
            arm = events.actions[event]
            if accepts(state, context, pool, arm):
                update(state, context, arm, events.rewards[event])
                reward_sum[0] += events.rewards[event]
                kept[n_kept] = event
                n_kept += 1
                if n_kept == len(kept):
                    return n_kept, event + 1
    return n_kept, stop


def _replay_pages(
    policy: Policy,
    state: State,
    context: Floats,
    log: Any,
    floor: float,
    thinning: np.random.Generator,
    progress: bool,
) -> Offsets:
    """The accepted events. A page is filled once, before any of its rewards is learnt."""
    steps = np.arange(len(log))
    if log.pages is not None:
        steps = np.argsort(page_starts(log.pages), kind="stable")
    if log.propensities is not None:
        steps = steps[thinning.random(len(log)) * log.propensities[steps] < floor]
    arms = run_pages(
        *(state, context, log.contexts, log.pools, steps, log._slots[steps]),
        pages=None if log.pages is None else log.pages[steps],
        rewards=taught_rewards(log, policy.is_user_code)[steps, None],
        logged=log.actions[steps],
        label="replay" if progress else None,
    )
    return np.sort(steps[arms == log.actions[steps]])


def tally_replay(
    policy: Policy,
    log: Log,
    seed: int,
    propensity_floor: float | None = None,
    keep_events: bool = False,
    progress: bool = False,
) -> Tally:
    """Replay without refusals or warnings, for protocols that run it many times on small logs."""
    state, context = start_on(policy, log, seeds.generator(seed, "policy"))
    kept, reward_sum = np.empty(min(len(log), _MOST_PER_CALL), dtype=np.int64), np.zeros(1)
    events, thinning = as_events(log, propensity_floor), seeds.generator(seed, "thinning")
    if log._slots is not None:
        kept = _replay_pages(policy, state, context, log, events.floor, thinning, progress)
        earned, found = log.rewards[kept], kept if keep_events else None
        return Tally(len(kept), int(np.count_nonzero(earned)), float(earned.sum()), found)
    run = _replay.bind(state, events, thinning, context, kept, reward_sum)
    tally, batches = Tally(), []
    with forecast(len(log), "Replay"):
        for start, stop in slices(len(log), "replay" if progress else None):
            while start < stop:
                n_kept, start = run(start, stop)
                tally.accepted += n_kept
                tally.rewarded += int(np.count_nonzero(log.rewards[kept[:n_kept]]))
                if keep_events:
                    batches.append(kept[:n_kept].copy())
    tally.reward_sum = float(reward_sum[0])
    tally.events = np.concatenate(batches) if keep_events else None
    return tally
