"""Online ridge regression for a block of four arms, in Bierman's UD form.

The inverse of Q = λI + XᵀX is held as U D Uᵀ, with U unit upper triangular. That costs the same as
Sherman-Morrison on the inverse itself, but stays positive and accurate when features are collinear
or of very unlike sizes. From row `first`, a block holds the d weights and then, for each j, column
j of U above the diagonal followed by D[j].
"""

from typing import Any

import numpy as np

from rebandit.checks import Arrays, Floats
from rebandit.kernels.jit import kernel, subroutine
from rebandit.kernels.lanes import Lanes, load, splat, store
from rebandit.kernels.matrices import diagonal_rows, pack, triangle, unpack
from rebandit.kernels.unroll import unrolled


def ridge_depth(n_features: int) -> int:
    return n_features + triangle(n_features)


def ridge_prior(n_features: int, ridge: float) -> Floats:
    """The model of an arm that has seen nothing."""
    prior = np.zeros(ridge_depth(n_features))
    prior[n_features + diagonal_rows(n_features)] = 1 / ridge
    return prior


def ridge_arrays(models: Floats, n_features: int) -> Arrays:
    """Models, one along each last axis, as w, Uᵀ below its diagonal, and D."""
    weights, packed = np.split(models, [n_features], axis=-1)
    diagonal = packed[..., diagonal_rows(n_features)]
    return {"weights": weights, "factor": np.tril(unpack(packed), -1), "diagonal": diagonal}


def ridge_models(arrays: Arrays) -> Floats:
    """The inverse of `ridge_arrays`."""
    return np.concatenate([arrays["weights"], pack(arrays["factor"], arrays["diagonal"])], axis=-1)


@kernel
def dot(table: Floats, first: int, context: Floats, count: int) -> Lanes:
    """The first `count` features times the rows from `first`: with the weights, wᵀx."""
    one, other = _add_product((splat(0.0), splat(0.0)), count, (table, first, context))
    return one + other


@kernel
def ridge_moments(table: Floats, first: int, context: Floats) -> tuple[Lanes, Lanes]:
    """wᵀx, and xᵀQ⁻¹x, the square of the uncertainty term."""
    return _add_moments((splat(0.0), splat(0.0)), len(context), (table, first, context))


@subroutine
def ridge_update(
    table: Floats, first: int, context: Floats, observed: Lanes, rewards: Lanes, gain: Floats
) -> None:
    """Add (x, reward) to the arms whose `observed` is 1. `gain` is d rows of scratch."""
    start = (splat(1.0), splat(1.0), rewards)
    _, reciprocal, error = _update_column(
        start, len(context), (table, first, context, observed, gain)
    )
    for j in range(len(context)):
        store(table, first + j, load(table, first + j) + load(gain, j) * (error * reciprocal))


@unrolled
def _add_product(sums: tuple[Lanes, Lanes], j: int, data: Any) -> tuple[Lanes, Lanes]:
    """Two sums take turns, so that no addition waits for the one just before it."""
    table, first, context = data
    return sums[1], sums[0] + load(table, first + j) * context[j]


@kernel
def _project(table: Floats, column: int, context: Floats, j: int) -> Lanes:
    """Entry j of Uᵀx."""
    # Adding to -0.0 changes nothing, so the compiler drops it.
    one, other = _add_product((splat(context[j]), splat(-0.0)), j, (table, column, context))
    return one + other


@unrolled
def _add_moments(moments: tuple[Lanes, Lanes], j: int, data: Any) -> tuple[Lanes, Lanes]:
    (mean, variance), (table, first, context) = moments, data
    column = first + len(context) + triangle(j)
    projected = _project(table, column, context, j)
    return (
        mean + load(table, first + j) * context[j],
        variance + load(table, column + j) * projected * projected,
    )


@unrolled
def _update_column(carry: Any, j: int, data: Any) -> tuple[Lanes, Lanes, Lanes]:
    """One step of Bierman's recursion, which carries 1 + xᵀQ⁻¹x, its reciprocal and r − wᵀx."""
    (previous, reciprocal, error), (table, first, context, observed, gain) = carry, data
    column = first + len(context) + triangle(j)
    projected = _project(table, column, context, j) * observed
    scaled = load(table, column + j) * projected
    _update_entry((projected * reciprocal, scaled), j, (table, column, gain))
    store(gain, j, scaled)
    total = previous + projected * scaled
    reciprocal = 1.0 / total
    store(table, column + j, load(table, column + j) * previous * reciprocal)
    return total, reciprocal, error - load(table, first + j) * context[j]


@unrolled
def _update_entry(factors: tuple[Lanes, Lanes], i: int, data: Any) -> tuple[Lanes, Lanes]:
    (step, scaled), (table, column, gain) = factors, data
    entry, gained = load(table, column + i), load(gain, i)
    store(table, column + i, entry - step * gained)
    store(gain, i, gained + scaled * entry)
    return factors
