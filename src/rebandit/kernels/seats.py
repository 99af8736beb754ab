"""Per-arm models laid out eight arms to a block, with the pool's arms in the first seats.

Seat n is lane n % 8 of block n // 8, and a block is `depth` consecutive rows of the table. Arms
swap seats when the pool changes, so the work of a step follows the pool's size, not the number of
arms that the log ever shows. A state with `seats` and a `score_block` method gets its `select` and
its early rejection from here.
"""

from typing import Any, NamedTuple

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.kernels.jit import kernel
from rebandit.kernels.lanes import WIDTH, Lanes, largest, leading, load, new_table, store
from rebandit.kernels.protocol import state_method
from rebandit.kernels.ties import best_arm, tie_threshold

MOST_MODEL_BYTES = 2 * 2**30
_VACANT = 1e300


class Seats(NamedTuple):
    table: Floats
    depth: int
    seat_of: Indices
    arm_at: Indices
    taken: Indices  # one entry: the size of the pool
    scores: Floats  # one for each seat; `load` and `store` reach a block's eight at once


def new_seats(n_arms: int, prior: Floats) -> Seats:
    """Every arm seated in order, each with a copy of the column `prior` as its model."""
    blocks = -(-n_arms // WIDTH)
    table = new_table(blocks, len(prior))
    filled = np.flatnonzero(prior)
    table[:, filled] = prior[filled, np.newaxis]
    order = np.arange(n_arms, dtype=np.int32)
    taken = np.array([n_arms], dtype=np.int32)
    return Seats(
        table.reshape(-1, WIDTH), len(prior), order, order.copy(), taken, new_table(blocks)
    )


def check_model_size(n_arms: int, n_features: int, depth: int) -> None:
    """Refuse, before anything is allocated, a model without features or beyond the limit."""
    if n_features < 1:
        raise InputError("contexts has no features, and a linear policy needs at least one")
    needed = -(-n_arms // WIDTH) * WIDTH * depth * 8
    if needed > MOST_MODEL_BYTES:
        raise InputError(
            f"{n_arms:,} arms with {n_features:,} features need a model of {needed / 2**30:,.1f} GiB, "
            f"over the limit of {MOST_MODEL_BYTES // 2**30} GiB: use fewer features or arms"
        )


@kernel
def seat_pool(seats: Seats, pool: Indices) -> None:
    """Move the pool's arms, and their models, into the first seats."""
    free = 0
    for arm in pool:
        if seats.seat_of[arm] >= len(pool):
            while _contains(pool, seats.arm_at[free]):
                free += 1
            _swap(seats, seats.seat_of[arm], free)
    seats.taken[0] = len(pool)


@kernel
def blocks_in_use(seats: Seats) -> int:
    return (seats.taken[0] + WIDTH - 1) // WIDTH


@kernel
def occupied(seats: Seats, block: int) -> Lanes:
    """1 in the lanes of a block that hold an arm of the pool, 0 in the rest."""
    return leading(seats.taken[0] - block * WIDTH)


@kernel
def seat_values(seats: Seats, pool: Indices, values: Floats) -> None:
    """Put one value for each arm of the pool into `seats.scores`, and 0 in the other seats."""
    for block in range(blocks_in_use(seats)):
        store(seats.scores, block, leading(0))
    for arm in pool:
        seat = seats.seat_of[arm]
        seats.scores[seat // WIDTH, seat % WIDTH] = values[arm]


@state_method
def score_block(state: Any, context: Floats, block: int) -> Lanes:
    """The scores of the eight arms of a block."""
    raise NotImplementedError("a seated state needs a score_block method")


@kernel
def select_seated(state: Any, context: Floats, pool: Indices) -> int:
    """Score every block and pick the best arm."""
    for block in range(blocks_in_use(state.seats)):
        store(state.seats.scores, block, score_block(state, context, block))
    return _best_seated(state, pool)


@kernel
def accepts_seated(state: Any, context: Floats, pool: Indices, arm: int) -> bool:
    """Early rejection: score the logged arm's block first, and stop once any arm beats it."""
    seats = state.seats
    seat = seats.seat_of[arm]
    blocks = blocks_in_use(seats)
    block = seat // WIDTH
    for _ in range(blocks):
        scores = score_block(state, context, block)
        store(seats.scores, block, scores)
        best = largest(scores - (1.0 - occupied(seats, block)) * _VACANT)
        # Random ties need every score, or the random stream would depend on the logged arm.
        if (
            seats.scores[seat // WIDTH, seat % WIDTH] < tie_threshold(best)
            and not state.random_ties
        ):
            return False
        block = block + 1 if block + 1 < blocks else 0
    return _best_seated(state, pool) == arm


@kernel
def _best_seated(state: Any, pool: Indices) -> int:
    seats = state.seats
    return best_arm(seats.scores.flat, seats.seat_of, pool, state.random_ties, state.rng)


@kernel
def _contains(pool: Indices, arm: int) -> bool:
    for member in pool:  # noqa: SIM110 (numba compiles no generator expression)
        if member == arm:
            return True
    return False


@kernel
def _swap(seats: Seats, one: int, other: int) -> None:
    table, depth = seats.table, seats.depth
    for row in range(depth):
        here = (one // WIDTH * depth + row, one % WIDTH)
        there = (other // WIDTH * depth + row, other % WIDTH)
        table[here], table[there] = table[there], table[here]
    seats.arm_at[one], seats.arm_at[other] = seats.arm_at[other], seats.arm_at[one]
    seats.seat_of[seats.arm_at[one]] = one
    seats.seat_of[seats.arm_at[other]] = other
