"""A run of SupLinPRUCB with everything recorded that the proof of Theorem 3 speaks of."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rebandit import checks
from rebandit._utils.parallel import slices
from rebandit.checks import Floats, Indices
from rebandit.kernels.jit import kernel
from rebandit.kernels.lanes import WIDTH
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import select, update
from rebandit.kernels.pseudo_ridge import pseudo_ridge_prior
from rebandit.policies.staged import StagedState, estimate_and_width, first_row
from rebandit_papers.environments.sample import Sample

_SEPARATED_MEAN = 0.95


class Trace(NamedTuple):
    """One entry a round. Stages count from 1, as in the paper."""

    actions: Indices
    stage: NDArray[np.int8]  # where the round ended
    stored: Indices  # bit s - 1 is set if stage s's model was seen to change
    width: Floats  # of the arm played, at that stage
    error: Floats  # the largest |wᵀx − uᵀx| / width, over all arms and the stages visited
    survived: NDArray[np.bool_]  # whether the best arm was still a candidate
    regret: Floats  # in expectation


def draw_overlapping(
    n_events: int, n_features: int, n_arms: int, rng: np.random.Generator
) -> Sample:
    """Unit vectors with no negative entry, so that uᵀx is in [0, 1]; Bernoulli rewards."""

    def directions(count: int) -> Floats:
        vectors = np.abs(rng.standard_normal((count, n_features)))
        return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, np.newaxis]

    arms, contexts = directions(n_arms), directions(n_events)
    return _bernoulli_sample(contexts, arms, rng)


def draw_separated(n_events: int, n_features: int, n_arms: int, rng: np.random.Generator) -> Sample:
    """Each context and each arm lies on an axis, so that a wrong arm loses nearly all it can."""
    axes = np.eye(n_features)
    arms = _SEPARATED_MEAN * axes[np.arange(n_arms) % n_features]
    return _bernoulli_sample(axes[rng.integers(n_features, size=n_events)], arms, rng)


def _bernoulli_sample(contexts: Floats, arms: Floats, rng: np.random.Generator) -> Sample:
    means = contexts @ arms.T
    rewards = rng.random(means.shape)
    return Sample(contexts, np.less(rewards, means, out=rewards), means)


def trace_run(state: StagedState, sample: Sample) -> Trace:
    """Play a fresh state of a staged policy through the sample."""
    n_events, n_arms = sample.means.shape
    types = (np.int32, np.int8, np.int32, float, float, bool, float)
    trace = Trace(*(np.zeros(n_events, dtype) for dtype in types))
    # The diagonal of λI + V is where a fresh model holds λ.
    diagonal = np.flatnonzero(pseudo_ridge_prior(sample.contexts.shape[1], 4.0) == 4.0)
    pool = checks.frozen(np.arange(n_arms), np.int32)
    gram_traces = np.full((n_arms, len(state.widths)), _gram_trace(state, 0, 0, diagonal))
    run = _trace.bind(state, sample, trace, pool, diagonal, gram_traces)
    for start, stop in slices(n_events):
        run(start, stop)
    return trace


@Loop
def _trace(
    state: StagedState,
    sample: Sample,
    trace: Trace,
    pool: Indices,
    diagonal: NDArray[np.intp],
    gram_traces: Floats,
    start: int,
    stop: int,
) -> None:
    for t in range(start, stop):
        context, means = sample.contexts[t], sample.means[t]
        arm = select(state, context, pool)
        last, best = state.reached[arm], 0
        for other in pool:
            if means[other] > means[best]:
                best = other
            for stage in range(last + 1):
                estimate, width = estimate_and_width(state, stage, other)
                trace.error[t] = max(trace.error[t], abs(estimate - means[other]) / width)
        trace.actions[t], trace.stage[t] = arm, last + 1
        trace.width[t] = estimate_and_width(state, last, arm)[1]
        trace.survived[t] = state.reached[best] == last
        trace.regret[t] = means[best] - means[arm]
        update(state, context, arm, sample.rewards[t, arm])
        # Membership is read off the models, so it does not rest on the policy's own account.
        for stage in range(len(state.widths)):
            total = _gram_trace(state, stage, arm, diagonal)
            trace.stored[t] |= (total != gram_traces[arm, stage]) << stage
            gram_traces[arm, stage] = total


@kernel
def _gram_trace(state: StagedState, stage: int, arm: int, diagonal: NDArray[np.intp]) -> float:
    slot = state.slots.slot_of[arm]
    first, total = first_row(state, stage, slot // WIDTH), 0.0
    for row in diagonal:
        total += state.slots.table[first + row, slot % WIDTH]
    return total
