"""Cholesky factorisation and triangular solves of eight matrices at once.

A matrix is its lower triangle, packed by rows from row `first` of a table. The factor replaces it,
with the reciprocals of its diagonal, so that solving needs no division. Rows are taken in panels
of four; those that fill no panel come first, where they are shortest.
"""

from rebandit.checks import Floats
from rebandit.kernels.jit import kernel, subroutine
from rebandit.kernels.lanes import Lanes, load, maximum, sqrt, store
from rebandit.kernels.ridge import triangle
from rebandit.kernels.tiles import Quad, inner, load_quad, quad_minus, quad_times

Panel = tuple[int, int, int, int]

# A pivot below this share of its diagonal entry is rounding noise from collinear features.
_NOISE = 1e-14


@subroutine
def factorise(table: Floats, first: int, size: int, least_pivot: float) -> None:
    """Factorise in place matrices whose eigenvalues are known to be at least `least_pivot`."""
    spare = size & 3
    for i in range(spare):
        row = first + triangle(i)
        for j in range(i + 1):
            above = first + triangle(j)
            rest = load(table, row + j)
            for k in range(j):
                rest -= load(table, row + k) * load(table, above + k)
            if j < i:
                store(table, row + j, rest * load(table, above + j))
            else:
                store(table, row + j, _reciprocal_root(rest, load(table, row + j), least_pivot))
    for top in range(spare, size, 4):
        rows = _panel(first, top)
        for j in range(spare):
            above = first + triangle(j)
            column = _column(table, rows, j)
            for k in range(j):
                column = quad_minus(column, _column(table, rows, k), load(table, above + k))
            _set_column(table, rows, j, quad_times(column, load(table, above + j)), 0)
        for left in range(spare, top, 4):
            _solve_tile(table, rows, _panel(first, left), left)
        _factorise_tile(table, rows, top, least_pivot)


@subroutine
def solve_lower(table: Floats, first: int, size: int, vector: Floats, start: int) -> None:
    """Replace the rows of `vector` from `start` by L⁻¹ times them."""
    spare = size & 3
    for i in range(spare):
        row = first + triangle(i)
        rest = load(vector, start + i)
        for j in range(i):
            rest -= load(table, row + j) * load(vector, start + j)
        store(vector, start + i, rest * load(table, row + i))
    for top in range(spare, size, 4):
        rows = _panel(first, top)
        rests = load_quad(vector, start + top)
        for j in range(top):
            rests = quad_minus(rests, _column(table, rows, j), load(vector, start + j))
        for j in range(4):
            column = _column(table, rows, top + j)
            known = rests[j] * column[j]
            store(vector, start + top + j, known)
            rests = quad_minus(rests, column, known)


@subroutine
def solve_upper(table: Floats, first: int, size: int, vector: Floats, start: int) -> None:
    """Replace the rows of `vector` from `start` by L⁻ᵀ times them."""
    spare = size & 3
    for top in range(size - 4, spare - 1, -4):
        rows = _panel(first, top)
        rests = load_quad(vector, start + top)
        for i in range(3, -1, -1):
            entries = load_quad(table, rows[i] + top)
            solved = rests[i] * entries[i]
            store(vector, start + top + i, solved)
            rests = quad_minus(rests, entries, solved)
        known = load_quad(vector, start + top)
        for j in range(top):
            store(
                vector, start + j, load(vector, start + j) - inner(_column(table, rows, j), known)
            )
    for i in range(spare - 1, -1, -1):
        row = first + triangle(i)
        solved = load(vector, start + i) * load(table, row + i)
        store(vector, start + i, solved)
        for j in range(i):
            store(vector, start + j, load(vector, start + j) - load(table, row + j) * solved)


@kernel
def _panel(first: int, top: int) -> Panel:
    """Where the four rows from `top` start."""
    row = first + triangle(top)
    return row, row + top + 1, row + 2 * top + 3, row + 3 * top + 6


@kernel
def _column(table: Floats, rows: Panel, j: int) -> Quad:
    """A panel's column j. Entries above the diagonal are the next row's, and are never used."""
    return (
        load(table, rows[0] + j),
        load(table, rows[1] + j),
        load(table, rows[2] + j),
        load(table, rows[3] + j),
    )


@kernel
def _set_column(table: Floats, rows: Panel, j: int, column: Quad, skipped: int) -> None:
    for i in range(4):
        if i >= skipped:
            store(table, rows[i] + j, column[i])


@kernel
def _reduced_tile(table: Floats, rows: Panel, above: Panel, left: int) -> tuple[Quad, ...]:
    """Four columns from `left`, less the products of all the columns before them."""
    one, two = _column(table, rows, left), _column(table, rows, left + 1)
    three, four = _column(table, rows, left + 2), _column(table, rows, left + 3)
    for k in range(left):
        own, other = _column(table, rows, k), _column(table, above, k)
        one, two = quad_minus(one, own, other[0]), quad_minus(two, own, other[1])
        three, four = quad_minus(three, own, other[2]), quad_minus(four, own, other[3])
    return one, two, three, four


@kernel
def _solve_tile(table: Floats, rows: Panel, above: Panel, left: int) -> None:
    """Finish a 4 × 4 tile left of the diagonal."""
    tile = _reduced_tile(table, rows, above, left)
    for j in range(4):
        factors = _column(table, above, left + j)
        column = quad_times(tile[0], factors[j])
        _set_column(table, rows, left + j, column, 0)
        tile = _eliminate(tile, column, factors, j)


@kernel
def _factorise_tile(table: Floats, rows: Panel, top: int, least_pivot: float) -> None:
    """Finish the 4 × 4 tile on the diagonal."""
    tile = _reduced_tile(table, rows, rows, top)
    for j in range(4):
        reciprocal = _reciprocal_root(tile[0][j], load(table, rows[j] + top + j), least_pivot)
        column = quad_times(tile[0], reciprocal)
        store(table, rows[j] + top + j, reciprocal)
        _set_column(table, rows, top + j, column, j + 1)
        tile = _eliminate(tile, column, column, j)


@kernel
def _eliminate(tile: tuple[Quad, ...], column: Quad, factors: Quad, j: int) -> tuple[Quad, ...]:
    """Take the finished column j out of the later ones, and move them one place to the front."""
    return (
        quad_minus(tile[1], column, factors[(j + 1) & 3]),
        quad_minus(tile[2], column, factors[(j + 2) & 3]),
        quad_minus(tile[3], column, factors[(j + 3) & 3]),
        column,
    )


@kernel
def _reciprocal_root(pivot: Lanes, diagonal: Lanes, least_pivot: float) -> Lanes:
    return 1.0 / sqrt(maximum(pivot, maximum(diagonal * _NOISE, least_pivot)))
