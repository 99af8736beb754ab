"""Li et al.'s LinUCB with hybrid models, whose shared features are z = outer(x, f).

For an arm with features f and its own ridge matrix A, let u = λA⁻¹x. Then Algorithm 2's score is

    xᵀA⁻¹b + uᵀ(Wf) + α·√(xᵀA⁻¹x + uᵀCu),

where W is the shared weights as a d × m matrix, and C the d × d covariance of Wf. Each arm keeps
its Wf and C, so that a score costs O(d²) and not O(d²m²). Below its own ridge model, an arm's rows
hold f, Wf, and C as a packed triangle.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rebandit.checks import Arrays, Floats, Indices
from rebandit.errors import InputError
from rebandit.kernels import slots
from rebandit.kernels.jit import kernel, subroutine
from rebandit.kernels.lanes import Lanes, load, maximum, new_table, only, splat, sqrt, store
from rebandit.kernels.matrices import pack, triangle
from rebandit.kernels.ridge import (
    ridge_arrays,
    ridge_depth,
    ridge_models,
    ridge_prior,
    ridge_update,
)
from rebandit.kernels.shared_ridge import (
    SharedRidge,
    entry,
    new_shared_ridge,
    shared_arrays,
    shared_update,
)
from rebandit.kernels.slots import Slots
from rebandit.kernels.unroll import unrolled
from rebandit.policies._problem import NEEDS_ARM_FEATURES
from rebandit.policies.base import Problem, ScoringPolicy, bounded

MOST_SHARED_WEIGHTS = 10_000
# A step that shrinks a variance by more than this leaves C too few digits.
_CANCELLATION = 1e4
_written_out = partial(unrolled, written_out=6)


class HybridModels(NamedTuple):
    slots: Slots
    shared: SharedRidge
    work: Floats
    stale: Indices  # one entry: whether Wf and C must be made again from the shared model
    n_arm_features: int
    alpha: float
    ridge: float
    random_ties: bool
    rng: np.random.Generator

    def offer(self, pool: Indices) -> None:
        slots.assign_slots(self.slots, pool)

    def select(self, context: Floats, pool: Indices) -> int:
        if self.stale[0]:
            _refresh(self)
        return slots.select_by_blocks(self, context, pool)

    def accepts(self, context: Floats, pool: Indices, arm: int) -> bool:
        if self.stale[0]:
            _refresh(self)
        return slots.accepts_by_blocks(self, context, pool, arm)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        _learn(self, context, arm, reward)

    def score_block(self, context: Floats, block: int) -> Lanes:
        _, means, covariances = _rows(self, block)
        data = (self.slots.table, means, covariances, self.work)
        mean, variance = _add_shared(_own_moments(self, context, block), len(context), data)
        return mean + self.alpha * sqrt(maximum(variance, 0.0))


@kernel
def _rows(state: HybridModels, block: int) -> tuple[int, int, int]:
    """Where a block's f, Wf and C begin."""
    size = len(state.work)
    features = block * state.slots.depth + size + triangle(size)
    return features, features + state.n_arm_features, features + state.n_arm_features + size


@kernel
def _own_moments(state: HybridModels, context: Floats, block: int) -> tuple[Lanes, Lanes]:
    """xᵀA⁻¹b and xᵀA⁻¹x, with u left in `work`."""
    data = (state.slots.table, block * state.slots.depth, context, state.work, state.ridge)
    return _add_own((splat(0.0), splat(0.0)), len(context), data)


@_written_out
def _add_own(moments: tuple[Lanes, Lanes], j: int, data: Any) -> tuple[Lanes, Lanes]:
    (mean, variance), (table, first, context, work, ridge) = moments, data
    column, projected = first + len(context) + triangle(j), splat(context[j])
    for i in range(j):
        projected += load(table, column + i) * context[i]
    scaled = load(table, column + j) * projected
    for i in range(j):
        store(work, i, load(work, i) + load(table, column + i) * (scaled * ridge))
    store(work, j, scaled * ridge)
    return mean + load(table, first + j) * context[j], variance + scaled * projected


@_written_out
def _add_shared(moments: tuple[Lanes, Lanes], i: int, data: Any) -> tuple[Lanes, Lanes]:
    (mean, variance), (table, means, covariances, work) = moments, data
    row = covariances + triangle(i)
    half = 0.5 * load(table, row + i) * load(work, i)
    for j in range(i):
        half += load(table, row + j) * load(work, j)
    return mean + load(table, means + i) * load(work, i), variance + 2.0 * half * load(work, i)


@subroutine
def _learn(state: HybridModels, context: Floats, arm: int, reward: float) -> None:
    """The shared weights see what the arm's own model cannot explain, at the input outer(u, f)."""
    table, shared = state.slots.table, state.shared
    block, lane = slots.place_of(state.slots, arm)
    mean, variance = _own_moments(state, context, block)
    features, index = _rows(state, block)[0], 0
    for i in range(len(context)):
        for feature in range(features, features + state.n_arm_features):
            shared.inputs[index >> 2, index & 3] = state.work[i, lane] * table[feature, lane]
            index += 1
    store(shared.scratch, 0, mean)
    target = reward - shared.scratch[0, lane]
    store(shared.scratch, 0, variance)
    noise = 1 + shared.scratch[0, lane]
    error, total = shared_update(shared, target, noise)
    state.stale[0] |= total > _CANCELLATION * noise
    if not state.stale[0]:
        _propagate(state, shared.gain, index, error / total, -1 / total)
    ridge_update(table, block * state.slots.depth, context, only(lane), splat(reward), state.work)


@subroutine
def _propagate(state: HybridModels, vector: Floats, used: int, step: float, weight: float) -> None:
    """Add to each arm's Wf and C, from the vector's first `used` entries as a matrix, times f."""
    count = (used + state.n_arm_features - 1) // state.n_arm_features
    for block in range(len(state.slots.scores)):
        data = (state.slots.table, _rows(state, block), state.work, vector, state.n_arm_features)
        _propagate_row((step, weight), count, data)


@_written_out
def _propagate_row(factors: tuple[float, float], i: int, data: Any) -> tuple[float, float]:
    (step, weight), (table, (features, means, covariances), work, vector, count) = factors, data
    product = _add_arm_feature(splat(0.0), count, (table, features, vector, i * count))
    store(work, i, product)
    store(table, means + i, load(table, means + i) + product * step)
    row, product = covariances + triangle(i), product * weight
    for j in range(i + 1):
        store(table, row + j, load(table, row + j) + product * load(work, j))
    return factors


@_written_out
def _add_arm_feature(product: Lanes, feature: int, data: Any) -> Lanes:
    table, features, vector, first = data
    return product + load(table, features + feature) * entry(vector, first + feature)


@subroutine
def _refresh(state: HybridModels) -> None:
    """Wf, and C as a sum over the columns of U, in which nothing cancels."""
    shared, size = state.shared, len(state.shared.diagonal)
    for block in range(len(state.slots.scores)):
        for row in range(_rows(state, block)[1], (block + 1) * state.slots.depth):
            store(state.slots.table, row, splat(0.0))
    _propagate(state, shared.weights, size, 1.0, 0.0)
    for j in range(size):
        for row in range(len(shared.gain)):
            store(shared.gain, row, load(shared.factor, j * len(shared.gain) + row))
        shared.gain[j >> 2, j & 3] = 1.0
        _propagate(state, shared.gain, j + 1, 0.0, shared.diagonal[j])
    state.stale[0] = 0


def set_arm_features(state: HybridModels, arm: int, features: Floats) -> None:
    """Give one arm its f, Wf and C, without the work of `_refresh` for all the others."""
    block, lane = slots.place_of(state.slots, arm)
    weights, factor, diagonal = shared_arrays(state.shared).values()
    size, shape = len(diagonal), (len(state.work), len(features))
    columns = (np.tril(factor, -1) + np.eye(size)).reshape(size, *shape) @ features
    covariance = pack((columns.T * diagonal) @ columns)
    rows = np.concatenate([features, weights.reshape(shape) @ features, covariance])
    first = _rows(state, block)[0]
    state.slots.table[first : first + len(rows), lane] = rows


@dataclass(frozen=True)
class HybridLinUCB(ScoringPolicy):
    """LinUCB with weights on outer(context, arm's features) that all arms share, beside their own.

    This is Algorithm 2 of Li et al. 2010. An arm that was never played is scored by what similar
    arms have earned. The arms' features come from the log, or from `arm_features`.

    Parameters
    ----------
    alpha : float
        α, at least 0: the weight of the uncertainty term.
    ridge : float
        λ, above 0: how hard all the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.

    Examples
    --------
    >>> learner = HybridLinUCB(alpha=0).start(3, 1, arm_features=[[1, 0], [0, 1], [0, 1]])
    >>> learner.update([1.0], 1, 1.0)
    >>> learner.select([1.0], pool=[0, 2])
    2
    """

    alpha: float = bounded(1.0)
    ridge: float = bounded(1.0, above=True)

    def new_state(self, problem: Problem, rng: np.random.Generator) -> HybridModels:
        if problem.arm_features is None:
            raise InputError(f"HybridLinUCB {NEEDS_ARM_FEATURES}")
        size, n_arm_features = problem.n_features, problem.arm_features.shape[1]
        if size * n_arm_features > MOST_SHARED_WEIGHTS:
            raise InputError(
                f"{size:,} features of the context times {n_arm_features:,} of the arms are over "
                f"HybridLinUCB's limit of {MOST_SHARED_WEIGHTS:,} shared weights: use fewer"
            )
        own = ridge_depth(size)
        slots.check_model_size(problem.n_arms, size, 2 * own + n_arm_features)
        prior = np.pad(ridge_prior(size, self.ridge), (0, n_arm_features + own))
        held = slots.new_slots(problem.n_arms, prior)
        models = slots.models_by_arm(held)
        models[:, own : own + n_arm_features] = problem.arm_features
        slots.set_models(held, models)
        shared = new_shared_ridge(size * n_arm_features, self.ridge)
        stale = np.ones(1, dtype=np.int32)
        settings = (n_arm_features, self.alpha, self.ridge, self.ties == "random")
        return HybridModels(held, shared, new_table(size), stale, *settings, rng)

    def learnt(self, state: HybridModels) -> Arrays:
        own = slots.models_by_arm(state.slots)[:, : ridge_depth(len(state.work))]
        return ridge_arrays(own, len(state.work)) | shared_arrays(state.shared)

    def restore(self, state: HybridModels, arrays: Arrays) -> None:
        models = slots.models_by_arm(state.slots)
        models[:, : ridge_depth(len(state.work))] = ridge_models(arrays)
        slots.set_models(state.slots, models)
        for name, view in shared_arrays(state.shared).items():
            view[...] = arrays[name]
        state.stale[0] = 1
