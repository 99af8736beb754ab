"""Online ridge regression on many binary features, for a block of four arms.

With n features set, xᵀQ⁻¹x is a sum of n² entries of Q⁻¹, so the inverse itself is kept. A
Sherman-Morrison step would rewrite all of it for one arm's sake. Instead the step's vector u waits
in one of four buffers, Q⁻¹ = P − Σuuᵀ, and the block's steps are applied together once an arm has
filled its buffers. From row `first`, a block holds w and the four u of each feature in turn, then P
as a packed triangle, then for each buffer a 1 in the lanes of the arms that will fill it next.
"""

import numpy as np

from rebandit.checks import Floats, Offsets
from rebandit.kernels.jit import kernel, subroutine
from rebandit.kernels.lanes import Lanes, any_above, load, maximum, splat, sqrt, store
from rebandit.kernels.matrices import (
    Quad,
    diagonal_rows,
    inner,
    load_quad,
    quad_minus,
    store_quad,
    triangle,
)

_BUFFERS = 4
_STRIDE = 1 + _BUFFERS


def suits_binary_form(n_features: int, ridge: float) -> bool:
    """Whether this form is the quicker one, and its subtractions cannot lose accuracy."""
    return n_features >= 32 and ridge >= 0.01


def binary_depth(n_features: int) -> int:
    return _STRIDE * n_features + triangle(n_features) + _BUFFERS


def binary_prior(n_features: int, ridge: float) -> Floats:
    """The model of an arm that has seen nothing."""
    prior = np.zeros(binary_depth(n_features))
    prior[_STRIDE * n_features + diagonal_rows(n_features)] = 1 / ridge
    prior[-_BUFFERS] = 1
    return prior


@kernel
def find_set_features(context: Floats, found: Offsets) -> int:
    """Write the positions of the ones to the start of `found`, and return their number."""
    count = 0
    for feature in range(len(context)):
        found[count] = feature
        count += context[feature] != 0
    return count


@kernel
def binary_mean(table: Floats, first: int, features: Offsets) -> Lanes:
    """wᵀx."""
    mean = splat(0.0)
    for feature in features:
        mean += load(table, first + _STRIDE * feature)
    return mean


@subroutine
def binary_moments(table: Floats, first: int, size: int, features: Offsets) -> tuple[Lanes, Lanes]:
    """wᵀx and xᵀQ⁻¹x."""
    inverse, odd = first + _STRIDE * size, len(features) & 1
    variance = load(table, inverse + triangle(features[0]) + features[0]) if odd else splat(0.0)
    # Two rows at a time share their indices, and their sums do not wait for each other.
    for count in range(odd, len(features), 2):
        one, two = features[count], features[count + 1]
        upper, lower = inverse + triangle(one), inverse + triangle(two)
        upper_sum, lower_sum = splat(0.0), load(table, lower + one)
        for earlier in range(count):
            upper_sum += load(table, upper + features[earlier])
            lower_sum += load(table, lower + features[earlier])
        diagonal = load(table, upper + one) + load(table, lower + two)
        variance += 2.0 * (upper_sum + lower_sum) + diagonal
    waiting = _waiting_products(table, first, features)
    return binary_mean(table, first, features), maximum(variance - inner(waiting, waiting), 0.0)


@subroutine
def binary_update(
    table: Floats,
    first: int,
    size: int,
    features: Offsets,
    observed: Lanes,
    rewards: Lanes,
    gain: Floats,
) -> None:
    """Add (x, reward) to the arms whose `observed` is 1. `gain` is d rows of scratch."""
    _multiply_by_inverse(table, first, size, features, gain)
    total = splat(1.0)
    for feature in features:
        total += load(gain, feature)
    step = observed * (rewards - binary_mean(table, first, features)) / total
    turns = first + _STRIDE * size + triangle(size)
    turn = load_quad(table, turns)
    scale = (0.0 - observed) / sqrt(total)
    for i in range(size):
        row = first + _STRIDE * i
        store(table, row, load(table, row) + step * load(gain, i))
        store_quad(
            table, row + 1, quad_minus(load_quad(table, row + 1), turn, scale * load(gain, i))
        )
    if any_above(turn[-1] * observed, 0.0):
        _apply_waiting(table, first, size)
        store_quad(table, turns, (splat(1.0), splat(0.0), splat(0.0), splat(0.0)))
    else:
        advance = (turn[0], turn[1] - turn[0], turn[2] - turn[1], turn[3] - turn[2])
        store_quad(table, turns, quad_minus(turn, advance, observed))


@kernel
def _waiting_products(table: Floats, first: int, features: Offsets) -> Quad:
    """uᵀx for each buffer."""
    products = (splat(0.0), splat(0.0), splat(0.0), splat(0.0))
    for feature in features:
        products = quad_minus(
            products, load_quad(table, first + _STRIDE * feature + 1), splat(-1.0)
        )
    return products


@kernel
def _multiply_by_inverse(
    table: Floats, first: int, size: int, features: Offsets, result: Floats
) -> None:
    """Q⁻¹x, into the rows of `result`."""
    inverse = first + _STRIDE * size
    waiting = _waiting_products(table, first, features)
    for i in range(size):
        entry = 0.0 - inner(load_quad(table, first + _STRIDE * i + 1), waiting)
        for j in features:
            entry += load(table, inverse + triangle(max(i, j)) + min(i, j))
        store(result, i, entry)


@kernel
def _apply_waiting(table: Floats, first: int, size: int) -> None:
    """P ← P − Σuuᵀ, emptying the buffers from the last feature up, as each is no longer needed."""
    empty = (splat(0.0), splat(0.0), splat(0.0), splat(0.0))
    for i in range(size - 1, -1, -1):
        row = first + _STRIDE * size + triangle(i)
        own = load_quad(table, first + _STRIDE * i + 1)
        # A rare feature is often one that none of the waiting arms has met.
        if any_above(inner(own, own), 0.0):
            for j in range(i + 1):
                other, entry = load_quad(table, first + _STRIDE * j + 1), load(table, row + j)
                for buffer in range(_BUFFERS):
                    entry -= own[buffer] * other[buffer]
                store(table, row + j, entry)
        store_quad(table, first + _STRIDE * i + 1, empty)
