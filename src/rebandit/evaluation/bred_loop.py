"""The loop of BRED, apart from the checks of a log, which the papers' simulations do not need."""

from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils import seeds
from rebandit._utils.parallel import forecast, parallel_map, slices
from rebandit.checks import Floats, Indices, Offsets
from rebandit.errors import InputError
from rebandit.evaluation.events import (
    Events,
    as_events,
    prefetch_event,
    start_on,
    survives,
)
from rebandit.kernels.jit import subroutine
from rebandit.kernels.loop import Loop
from rebandit.kernels.normals import standard_normal
from rebandit.kernels.protocol import State, accepts, offer, update
from rebandit.kernels.ties import draw_index
from rebandit.logs.contexts import read_row
from rebandit.logs.log import Log
from rebandit.logs.pools import portion_at
from rebandit.policies.base import Policy

_MOST_DRAWS_PER_EVENT_AND_ARM = 1000


@subroutine
def _draw_noise(noise: Floats, features: Indices, jitter: float, rng: np.random.Generator) -> None:
    for feature in features:
        noise[np.uint32(feature)] = jitter * standard_normal(rng)


@Loop
def _bred(
    state: State,
    events: Events,
    draw_starts: Offsets,
    jitter: float,
    jittered: Indices,
    rng: np.random.Generator,
    context: Floats,
    noise: Floats,
    totals: Floats,
    start: int,
    stop: int,
) -> None:
    pools = events.pools
    for portion in range(portion_at(draw_starts, start), portion_at(draw_starts, stop - 1) + 1):
        pool = pools.arms[pools.offsets[portion] : pools.offsets[portion + 1]]
        offer(state, pool)
        first = pools.starts[portion]
        size = pools.starts[portion + 1] - first
        draws = min(stop, draw_starts[portion + 1]) - max(start, draw_starts[portion])
        coming = first + draw_index(rng, size) if draws > 0 else first
        for left in range(draws - 1, -1, -1):
            event = coming
            kept = survives(events, event, rng)
            if kept and len(jittered) > 0:
                _draw_noise(noise, jittered, jitter, rng)
            if left > 0:
                # A random event of a long log is in no cache. It arrives while this one is scored.
                coming = first + draw_index(rng, size)
                prefetch_event(events, coming, len(context) > 0)
            if not kept:
                continue
            read_row(events.rows, event, context)
            for feature in range(len(noise)):
                context[feature] += noise[feature]
            arm = events.actions[event]
            if accepts(state, context, pool, arm):
                update(state, context, arm, events.rewards[event])
                totals[0] += events.rewards[event]
                totals[1] += 1


def tally_bred(
    policy: Policy,
    log: Log,
    replicates: int,
    jitter: float,
    seed: int,
    propensity_floor: float | None = None,
    threads: int | None = None,
    progress: bool = False,
    jitter_constant: bool = False,
) -> tuple[Floats, Floats]:
    """Each replicate's reward sum and accepted count, without refusals or warnings."""
    events = as_events(log, propensity_floor)
    draw_starts = expanded_starts(log, events.floor)
    noisy = jitter > 0 and policy.uses_context
    features: Any = []
    if noisy:
        features = np.arange(log.n_features) if jitter_constant else log._varying_features
    jittered = checks.frozen(features, np.int32)

    def replicate(index: int) -> Floats:
        state, context = start_on(policy, log, seeds.generator(seed, "policy", index), noisy)
        rng, totals = seeds.generator(seed, "draws", index), np.zeros(2)
        noise = np.zeros(len(context) if len(jittered) else 0)
        run = _bred.bind(
            state, events, draw_starts, float(jitter), jittered, rng, context, noise, totals
        )
        for start, stop in slices(int(draw_starts[-1])):
            run(start, stop)
        return totals

    label = "BRED replicates" if progress else None
    with forecast(replicates * int(draw_starts[-1]), "BRED"):
        totals = np.array(parallel_map(replicate, range(replicates), threads, label))
    return totals[:, 0], totals[:, 1]


def expanded_starts(log: Log, floor: float) -> Offsets:
    """Where each portion of constant pool begins in the expanded log, which is never built."""
    lengths, sizes = np.diff(log.pools.starts), np.diff(log.pools.offsets)
    if log.propensities is None:
        draws = lengths * sizes
    elif floor * sizes.max() * _MOST_DRAWS_PER_EVENT_AND_ARM >= 1:
        draws = np.round(lengths / floor)
    else:
        raise InputError(
            f"the least propensity is {floor:g}, so each replicate would need "
            f"{len(log) / floor:.1g} draws. Give a higher propensity_floor, which adds bias."
        )
    return checks.frozen(np.concatenate([[0], np.cumsum(draws)]), np.int64)
