"""Cholesky factorisation and triangular solves of four matrices at once.

A matrix is its lower triangle, packed by rows. The factor lies from row `first` of a table, with
the reciprocals of its diagonal, so that solving needs no division. Rows are taken in panels of
four; those that fill no panel come first, where they are shortest.
"""

from rebandit.checks import Floats
from rebandit.kernels.jit import kernel, subroutine
from rebandit.kernels.lanes import Lanes, load, maximum, sqrt, store
from rebandit.kernels.matrices import Quad, inner, load_quad, quad_minus, quad_times, triangle

Panel = tuple[int, int, int, int]

# A pivot below this share of its diagonal entry is rounding noise from collinear features.
_NOISE = 1e-14


@subroutine
def factorise(table: Floats, first: int, size: int, least_pivot: float) -> None:
    """Factorise the sum of the two matrices that follow the factor's place in the table.

    Its eigenvalues are known to be at least `least_pivot`.
    """
    spare, gap = size & 3, triangle(size)
    for i in range(spare):
        row = first + triangle(i)
        for j in range(i + 1):
            above = first + triangle(j)
            rest = given = given_entry(table, row + j, gap)
            for k in range(j):
                rest -= load(table, row + k) * load(table, above + k)
            if j < i:
                store(table, row + j, rest * load(table, above + j))
            else:
                store(table, row + j, sqrt(pivot_reciprocal(rest, given, least_pivot)))
    for top in range(spare, size, 4):
        rows = _panel(first, top)
        if spare & 1:
            column = quad_times(_given_column(table, rows, 0, gap), load(table, first))
            _set_column(table, rows, 0, column, 0)
        for j in range(spare & 1, top, 2):
            _solve_pair(table, rows, first, j, gap)
        _factorise_tile(table, rows, top, gap, least_pivot)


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
def given_entry(table: Floats, place: int, gap: int) -> Lanes:
    """The entry of the matrix to be factorised that belongs to a place in the factor."""
    return load(table, place + gap) + load(table, place + 2 * gap)


@kernel
def _given_column(table: Floats, rows: Panel, j: int, gap: int) -> Quad:
    return (
        given_entry(table, rows[0] + j, gap),
        given_entry(table, rows[1] + j, gap),
        given_entry(table, rows[2] + j, gap),
        given_entry(table, rows[3] + j, gap),
    )


@kernel
def _set_column(table: Floats, rows: Panel, j: int, column: Quad, skipped: int) -> None:
    for i in range(4):
        if i >= skipped:
            store(table, rows[i] + j, column[i])


@kernel
def _reduced_pair(
    table: Floats, rows: Panel, above: tuple[int, int], j: int, known: int, gap: int
) -> tuple[Quad, Quad]:
    """Columns j and j + 1, less the products of the first `known` columns with the rows `above`.

    Eight sums keep the multipliers busy and still fit in sixteen registers.
    """
    one = _given_column(table, rows, j, gap)
    two = _given_column(table, rows, j + 1, gap)
    for k in range(known):
        own = _column(table, rows, k)
        one = quad_minus(one, own, load(table, above[0] + k))
        two = quad_minus(two, own, load(table, above[1] + k))
    return one, two


@kernel
def _solve_pair(table: Floats, rows: Panel, first: int, j: int, gap: int) -> None:
    """Finish a panel's columns j and j + 1, left of the diagonal."""
    above = (first + triangle(j), first + triangle(j + 1))
    one, two = _reduced_pair(table, rows, above, j, j, gap)
    one = quad_times(one, load(table, above[0] + j))
    two = quad_minus(two, one, load(table, above[1] + j))
    _set_column(table, rows, j, one, 0)
    _set_column(table, rows, j + 1, quad_times(two, load(table, above[1] + j + 1)), 0)


@kernel
def _factorise_tile(table: Floats, rows: Panel, top: int, gap: int, least_pivot: float) -> None:
    """Finish the 4 × 4 tile on the diagonal. No pivot waits for the last one's square root."""
    one, two = _reduced_pair(table, rows, (rows[0], rows[1]), top, top, gap)
    three, four = _reduced_pair(table, rows, (rows[2], rows[3]), top + 2, top, gap)
    tile: tuple[Quad, ...] = (one, two, three, four)
    for j in range(4):
        reciprocal = pivot_reciprocal(
            tile[0][j], given_entry(table, rows[j] + top + j, gap), least_pivot
        )
        store(table, rows[j] + top + j, sqrt(reciprocal))
        _set_column(table, rows, top + j, quad_times(tile[0], sqrt(reciprocal)), j + 1)
        tile = _eliminate(tile, quad_times(tile[0], reciprocal), j)


@kernel
def _eliminate(tile: tuple[Quad, ...], factors: Quad, j: int) -> tuple[Quad, ...]:
    """Take column j, which is in front, out of the later ones, and move them up one place."""
    return (
        quad_minus(tile[1], tile[0], factors[(j + 1) & 3]),
        quad_minus(tile[2], tile[0], factors[(j + 2) & 3]),
        quad_minus(tile[3], tile[0], factors[(j + 3) & 3]),
        tile[0],
    )


@kernel
def pivot_reciprocal(pivot: Lanes, diagonal: Lanes, least_pivot: float) -> Lanes:
    return 1.0 / maximum(pivot, maximum(diagonal * _NOISE, least_pivot))
