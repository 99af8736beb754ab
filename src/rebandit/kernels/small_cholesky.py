"""What `cholesky` does, as straight-line code for matrices so small that loops would cost most.

The layout is the same. Row i's code does not depend on the size, so one copy serves all sizes. Each
row waits for the last one's square root, so blocks take turns at a row, and their waits overlap.
"""

from functools import partial
from typing import Any

from rebandit.checks import Floats
from rebandit.kernels.cholesky import given_entry, pivot_reciprocal
from rebandit.kernels.jit import kernel, subroutine
from rebandit.kernels.lanes import Lanes, load, splat, sqrt, store
from rebandit.kernels.matrices import triangle
from rebandit.kernels.unroll import unrolled

SMALL = 10
Blocks = tuple[int, int, int]  # the first block's row, the rows in a block, and their number
_written_out = partial(unrolled, written_out=SMALL)


@subroutine
def solve_small(table: Floats, first: int, size: int, least_pivot: float, blocks: Blocks) -> None:
    """In each block, `factorise` from row `first`, and solve for the vector in its first rows."""
    _factorise_rows(0, min(size, SMALL), (table, blocks, first, triangle(size), least_pivot))
    _substitute_back(size, SMALL, (table, blocks, first))


@kernel
def small_quadratic(table: Floats, first: int, context: Floats, work: Floats) -> Lanes:
    """|L⁻¹x|². `work` is d rows of scratch."""
    return _add_solved_square(splat(0.0), min(len(context), SMALL), (table, first, context, work))


@kernel
def _remainder(rest: Lanes, table: Floats, row: int, vector: Floats, at: int, count: int) -> Lanes:
    for k in range(count):
        rest -= load(table, row + k) * load(vector, at + k)
    return rest


@_written_out
def _factorise_rows(unused: int, i: int, data: Any) -> int:
    """Row i of each L, and entry i of L⁻¹ times the vector."""
    table, (start, depth, count), first, gap, least_pivot = data
    for block in range(count):
        vector, row = start + block * depth, triangle(i)
        factor = vector + first
        given = given_entry(table, factor + row + i, gap)
        pivot = _factorise_entry(given, i, (table, factor, factor + row, gap))
        inverse = sqrt(pivot_reciprocal(pivot, given, least_pivot))
        store(table, factor + row + i, inverse)
        rest = _remainder(load(table, vector + i), table, factor + row, table, vector, i)
        store(table, vector + i, rest * inverse)
    return unused


@_written_out
def _factorise_entry(pivot: Lanes, j: int, data: Any) -> Lanes:
    table, factor, row, gap = data
    above = factor + triangle(j)
    entry = _remainder(given_entry(table, row + j, gap), table, row, table, above, j)
    entry = entry * load(table, above + j)
    store(table, row + j, entry)
    return pivot - entry * entry


@_written_out
def _substitute_back(size: int, done: int, data: Any) -> int:
    (table, (start, depth, count), first), i = data, SMALL - 1 - done
    for block in range(count if i < size else 0):
        vector = start + block * depth
        row = vector + first + triangle(i)
        solved = load(table, vector + i) * load(table, row + i)
        store(table, vector + i, solved)
        for j in range(i):
            store(table, vector + j, load(table, vector + j) - load(table, row + j) * solved)
    return size


@_written_out
def _add_solved_square(total: Lanes, j: int, data: Any) -> Lanes:
    table, first, context, work = data
    row = first + triangle(j)
    solved = _remainder(splat(context[j]), table, row, work, 0, j) * load(table, row + j)
    store(work, j, solved)
    return total + solved * solved
