"""Cholesky factorisation and triangular solves of eight matrices at once.

A matrix is its lower triangle, packed by rows from row `first` of a table. The factor replaces it,
with the reciprocals of its diagonal, so that solving needs no division.
"""

from rebandit.checks import Floats
from rebandit.kernels.jit import kernel
from rebandit.kernels.lanes import load, maximum, sqrt, store
from rebandit.kernels.ridge import triangle

_PANEL = 4
# A pivot below this share of its diagonal entry is rounding noise from collinear features.
_NOISE = 1e-14


@kernel
def factorise(table: Floats, first: int, size: int, least_pivot: float) -> None:
    """Factorise in place matrices whose eigenvalues are known to be at least `least_pivot`."""
    # The rows that fill no panel come first, where they are shortest.
    spare = size % _PANEL
    for i in range(spare):
        _finish_row(table, first, i, 0, least_pivot)
    for top in range(spare, size, _PANEL):
        _solve_panel(table, first, top)
        for i in range(top, top + _PANEL):
            _finish_row(table, first, i, top, least_pivot)


@kernel
def solve_lower(table: Floats, first: int, size: int, vector: Floats, start: int) -> None:
    """Replace the rows of `vector` from `start` by L⁻¹ times them."""
    if size % 2:
        store(vector, start, load(vector, start) * load(table, first))
    for i in range(size % 2, size, 2):
        upper, lower = first + triangle(i), first + triangle(i + 1)
        one, two = load(vector, start + i), load(vector, start + i + 1)
        for j in range(i):
            known = load(vector, start + j)
            one -= load(table, upper + j) * known
            two -= load(table, lower + j) * known
        one = one * load(table, upper + i)
        store(vector, start + i, one)
        store(
            vector, start + i + 1, (two - load(table, lower + i) * one) * load(table, lower + i + 1)
        )


@kernel
def solve_upper(table: Floats, first: int, size: int, vector: Floats, start: int) -> None:
    """Replace the rows of `vector` from `start` by L⁻ᵀ times them."""
    for i in range(size - 1, -1, -1):
        row = first + triangle(i)
        known = load(vector, start + i) * load(table, row + i)
        store(vector, start + i, known)
        for j in range(i):
            store(vector, start + j, load(vector, start + j) - load(table, row + j) * known)


@kernel
def _solve_panel(table: Floats, first: int, top: int) -> None:
    """Four rows' entries left of column `top`. Each finished row is read once for all four."""
    row0, row1 = first + triangle(top), first + triangle(top + 1)
    row2, row3 = first + triangle(top + 2), first + triangle(top + 3)
    for j in range(top):
        finished = first + triangle(j)
        sum0, sum1 = load(table, row0 + j), load(table, row1 + j)
        sum2, sum3 = load(table, row2 + j), load(table, row3 + j)
        for k in range(j):
            entry = load(table, finished + k)
            sum0 -= load(table, row0 + k) * entry
            sum1 -= load(table, row1 + k) * entry
            sum2 -= load(table, row2 + k) * entry
            sum3 -= load(table, row3 + k) * entry
        reciprocal = load(table, finished + j)
        store(table, row0 + j, sum0 * reciprocal)
        store(table, row1 + j, sum1 * reciprocal)
        store(table, row2 + j, sum2 * reciprocal)
        store(table, row3 + j, sum3 * reciprocal)


@kernel
def _finish_row(table: Floats, first: int, i: int, column: int, least_pivot: float) -> None:
    """Row i's entries from `column` to the diagonal."""
    row = first + triangle(i)
    for j in range(column, i + 1):
        finished = first + triangle(j)
        entry = load(table, row + j)
        rest = entry
        for k in range(j):
            rest = rest - load(table, row + k) * load(table, finished + k)
        if j < i:
            store(table, row + j, rest * load(table, finished + j))
        else:
            store(table, row + j, 1.0 / sqrt(maximum(rest, maximum(entry * _NOISE, least_pivot))))
