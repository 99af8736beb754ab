"""Ridge regression on rewards and fading pseudo-rewards, for a block of four arms.

This is lines 7 to 16 of Chou et al.'s Algorithm 1. Forgetting is no rank-one change, so Q̂ is
factorised afresh at every update. From row `first`, a block holds the vectors w, z and ẑ, and then
the packed triangles L (the Cholesky factor of Q̂), λI + V and V̂.
"""

import numpy as np

from rebandit.checks import Arrays, Floats
from rebandit.kernels.cholesky import factorise, solve_lower, solve_upper
from rebandit.kernels.jit import kernel, subroutine
from rebandit.kernels.lanes import Lanes, any_above, load, minimum, splat, sqrt, store
from rebandit.kernels.matrices import diagonal_rows, pack, triangle, unpack
from rebandit.kernels.small_cholesky import SMALL, small_quadratic, solve_small

# Keeps entries of V̂ that only ever decay away from the subnormal range, where arithmetic crawls.
_RESIDUE = 1e-100
_VECTORS = ("weights", "target", "pseudo_target")


def pseudo_ridge_depth(n_features: int) -> int:
    return 3 * (n_features + triangle(n_features))


def pseudo_ridge_prior(n_features: int, ridge: float) -> Floats:
    """The model of an arm that has seen nothing."""
    prior = np.zeros(pseudo_ridge_depth(n_features))
    factor_diagonal = 3 * n_features + diagonal_rows(n_features)
    prior[factor_diagonal] = 1 / np.sqrt(ridge)
    prior[factor_diagonal + triangle(n_features)] = ridge
    return prior


def pseudo_ridge_arrays(models: Floats, n_features: int) -> Arrays:
    """Models, one along each last axis, as w, z, ẑ, L and the lower triangles of λI + V and V̂.

    The `cholesky` factor L lacks its diagonal, whose reciprocals are the `inverse_pivots`.
    """
    vectors, triangles = np.split(models, [3 * n_features], axis=-1)
    factor, gram, pseudo_gram = np.split(triangles, 3, axis=-1)
    return {
        **dict(zip(_VECTORS, np.split(vectors, 3, axis=-1), strict=True)),
        "cholesky": np.tril(unpack(factor), -1),
        "inverse_pivots": factor[..., diagonal_rows(n_features)],
        "gram": unpack(gram),
        "pseudo_gram": unpack(pseudo_gram),
    }


def pseudo_ridge_models(arrays: Arrays) -> Floats:
    """The inverse of `pseudo_ridge_arrays`."""
    factor = pack(arrays["cholesky"], arrays["inverse_pivots"])
    triangles = (factor, pack(arrays["gram"]), pack(arrays["pseudo_gram"]))
    return np.concatenate([*(arrays[name] for name in _VECTORS), *triangles], axis=-1)


@kernel
def pseudo_ridge_width(table: Floats, first: int, context: Floats, work: Floats) -> Lanes:
    """The uncertainty term √(xᵀQ̂⁻¹x). `work` is d rows of scratch."""
    size = len(context)
    if size > SMALL:
        return _width_by_panels(table, first, context, work)
    return sqrt(small_quadratic(table, first + 3 * size, context, work))


@subroutine
def _width_by_panels(table: Floats, first: int, context: Floats, work: Floats) -> Lanes:
    size = len(context)
    for j in range(size):
        store(work, j, splat(context[j]))
    solve_lower(table, first + 3 * size, size, work, 0)
    variance = splat(0.0)
    for j in range(size):
        variance += load(work, j) * load(work, j)
    return sqrt(variance)


@subroutine
def pseudo_ridge_add(
    table: Floats,
    first: int,
    context: Floats,
    observed: Lanes,
    rewards: Lanes,
    imputed: Lanes,
    bounds: Lanes,
    eta: float,
) -> None:
    """Give `rewards` to the arms whose `observed` is 1, and capped `bounds` to those `imputed`.

    The block is of no use until `pseudo_ridge_refit` has followed.
    """
    size = len(context)
    real_target, fading_target, factor = first + size, first + 2 * size, first + 3 * size
    real_gram, fading_gram = factor + triangle(size), factor + 2 * triangle(size)
    pseudo_rewards = minimum(bounds, 1.0)
    decay, any_observed = imputed * eta + (1.0 - imputed), any_above(observed, 0.0)
    for i in range(size):
        seen, guessed = observed * context[i], imputed * context[i]
        real = load(table, real_target + i) + seen * rewards
        fading = decay * load(table, fading_target + i) + (guessed * pseudo_rewards + _RESIDUE)
        store(table, real_target + i, real)
        store(table, fading_target + i, fading)
        store(table, first + i, real + fading)
        row = triangle(i)
        for j in range(i + 1):
            fading = decay * load(table, fading_gram + row + j) + (guessed * context[j] + _RESIDUE)
            store(table, fading_gram + row + j, fading)
        if any_observed:
            for j in range(i + 1):
                real = load(table, real_gram + row + j) + seen * context[j]
                store(table, real_gram + row + j, real)


@subroutine
def pseudo_ridge_refit(table: Floats, first: int, count: int, size: int, ridge: float) -> None:
    """Find L and w for `count` consecutive blocks."""
    depth = 3 * (size + triangle(size))
    if size <= SMALL:
        solve_small(table, 3 * size, size, ridge, (first, depth, count))
        return
    for block in range(count):
        start = first + block * depth
        factorise(table, start + 3 * size, size, ridge)
        solve_lower(table, start + 3 * size, size, table, start)
        solve_upper(table, start + 3 * size, size, table, start)
