"""Online ridge regression for a block of eight arms, in Bierman's UD form.

The inverse of Q = λI + XᵀX is held as U D Uᵀ, with U unit upper triangular. That costs the same as
Sherman-Morrison on the inverse itself, but stays positive and accurate when features are collinear
or of very unlike sizes. From row `first`, a block holds the d weights and then, for each j, column
j of U above the diagonal followed by D[j].
"""

import numpy as np

from rebandit.checks import Floats
from rebandit.kernels.jit import kernel
from rebandit.kernels.lanes import Lanes, load, splat, store


@kernel
def triangle(size: int) -> int:
    """The number of entries in a packed triangle, which is also where its next row would start."""
    return size * (size + 1) >> 1


def ridge_depth(n_features: int) -> int:
    return n_features + triangle(n_features)


def diagonal_rows(n_features: int) -> np.ndarray:
    """Where the diagonal lies in a packed triangle."""
    return np.cumsum(np.arange(1, n_features + 1)) - 1


def ridge_prior(n_features: int, ridge: float) -> Floats:
    """The model of an arm that has seen nothing."""
    prior = np.zeros(ridge_depth(n_features))
    prior[n_features + diagonal_rows(n_features)] = 1 / ridge
    return prior


@kernel
def dot(table: Floats, first: int, context: Floats, count: int) -> Lanes:
    """The first `count` features times the rows from `first`: with the weights, wᵀx."""
    total = splat(0.0)
    for feature in range(count):
        total += load(table, first + feature) * context[feature]
    return total


@kernel
def ridge_variance(table: Floats, first: int, context: Floats) -> Lanes:
    """xᵀQ⁻¹x, the square of the uncertainty term."""
    size = len(context)
    variance = splat(0.0)
    column = first + size
    # Two columns at a time share their reads of the context and run side by side.
    for j in range(0, size - 1, 2):
        following = column + j + 1
        one = splat(context[j])
        two = load(table, following + j) * context[j] + context[j + 1]
        for i in range(j):
            one += load(table, column + i) * context[i]
            two += load(table, following + i) * context[i]
        variance += load(table, column + j) * one * one + load(table, following + j + 1) * two * two
        column = following + j + 2
    if size % 2:
        last = dot(table, column, context, size - 1) + context[size - 1]
        variance += load(table, column + size - 1) * last * last
    return variance


@kernel
def ridge_update(
    table: Floats, first: int, context: Floats, observed: Lanes, rewards: Lanes, gain: Floats
) -> None:
    """Add (x, reward) to the arms whose `observed` is 1. `gain` is d rows of scratch."""
    size = len(context)
    error = rewards - dot(table, first, context, size)
    total = splat(1.0)
    reciprocal = splat(1.0)
    column = first + size
    for j in range(size):
        projected = (dot(table, column, context, j) + context[j]) * observed
        scaled = load(table, column + j) * projected
        step = projected * reciprocal
        previous = total
        total = total + projected * scaled
        reciprocal = 1.0 / total
        store(table, column + j, load(table, column + j) * previous * reciprocal)
        for i in range(j):
            entry = load(table, column + i)
            store(table, column + i, entry - step * load(gain, i))
            store(gain, i, load(gain, i) + scaled * entry)
        store(gain, j, scaled)
        column += j + 1
    for j in range(size):
        store(table, first + j, load(table, first + j) + load(gain, j) * (error * reciprocal))
