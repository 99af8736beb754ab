"""Matrices in a table of lanes: lower triangles packed by rows, and tiles of four rows."""

import math

import numpy as np

from rebandit.checks import Floats, Offsets
from rebandit.kernels.jit import kernel
from rebandit.kernels.lanes import Lanes, load, store

# Four `Lanes` as one value: enough independent sums to keep a core's multipliers busy.
Quad = tuple[Lanes, Lanes, Lanes, Lanes]


@kernel
def triangle(size: int) -> int:
    """The number of entries in a packed triangle, which is also where its next row would start."""
    return size * (size + 1) >> 1


def diagonal_rows(size: int) -> Offsets:
    """Where the diagonal lies in a packed triangle."""
    return np.cumsum(np.arange(1, size + 1)) - 1


def unpack(packed: Floats) -> Floats:
    """Lower triangular matrices from triangles packed along the last axis."""
    size = math.isqrt(2 * packed.shape[-1])
    matrices = np.zeros((*packed.shape[:-1], size, size))
    matrices[..., *np.tril_indices(size)] = packed
    return matrices


def pack(matrices: Floats, diagonal: Floats | None = None) -> Floats:
    """The matrices' lower triangles, with another `diagonal` if one is given."""
    size = matrices.shape[-1]
    packed = matrices[..., *np.tril_indices(size)]
    if diagonal is not None:
        packed[..., diagonal_rows(size)] = diagonal
    return packed


@kernel
def load_quad(table: Floats, row: int) -> Quad:
    return load(table, row), load(table, row + 1), load(table, row + 2), load(table, row + 3)


@kernel
def store_quad(table: Floats, row: int, quad: Quad) -> None:
    store(table, row, quad[0])
    store(table, row + 1, quad[1])
    store(table, row + 2, quad[2])
    store(table, row + 3, quad[3])


@kernel
def quad_minus(sums: Quad, quad: Quad, factor: Lanes) -> Quad:
    """sums − quad · factor."""
    return (
        sums[0] - quad[0] * factor,
        sums[1] - quad[1] * factor,
        sums[2] - quad[2] * factor,
        sums[3] - quad[3] * factor,
    )


@kernel
def quad_times(quad: Quad, factor: Lanes) -> Quad:
    return quad[0] * factor, quad[1] * factor, quad[2] * factor, quad[3] * factor


@kernel
def inner(left: Quad, right: Quad) -> Lanes:
    return left[0] * right[0] + left[1] * right[1] + left[2] * right[2] + left[3] * right[3]
