"""Per-arm models laid out four arms to a block, with the pool's arms in the first seats.

Seat n is lane n % 4 of block n // 4, and a block is `depth` consecutive rows of the table. Arms
swap seats when the pool changes, so the work of a step follows the pool's size, not the number of
arms that the log ever shows. A `SeatedState` gets its `select`, its early rejection and its
full-information update from here.
"""

from typing import NamedTuple, Protocol

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.kernels.jit import kernel, subroutine
from rebandit.kernels.lanes import (
    WIDTH,
    Lanes,
    any_above,
    count_from,
    largest,
    leading,
    load,
    maximum,
    new_table,
    splat,
    store,
)
from rebandit.kernels.protocol import State, state_method
from rebandit.kernels.ties import best_arm, beyond_a_tie, tie_threshold
from rebandit.pickled import Version1Tuple

MOST_MODEL_BYTES = 2 * 2**30
_VACANT = -1e300
_LANE_BITS = WIDTH.bit_length() - 1


class Seating(NamedTuple):
    table: Floats
    depth: int
    seat_of: Indices
    arm_at: Indices
    taken: Indices  # one entry: the size of the pool
    scores: Floats  # a row for each block
    vacancy: Floats  # likewise: 0 in the pool's seats, and in the others too low a score to matter


class SeatedState(State, Protocol):
    """A state that scores a block of arms at a time."""

    @property
    def seats(self) -> Seating: ...

    @property
    def random_ties(self) -> bool: ...

    @property
    def rng(self) -> np.random.Generator: ...

    def score_block(self, context: Floats, block: int) -> Lanes: ...


class TaughtInBlocks(SeatedState, Protocol):
    def learn_block(self, context: Floats, block: int, observed: Lanes, rewards: Lanes) -> None: ...


def new_seats(n_arms: int, prior: Floats) -> Seating:
    """Every arm seated in order, each with a copy of the column `prior` as its model."""
    blocks = -(-n_arms // WIDTH)
    table = new_table(blocks, len(prior))
    filled = np.flatnonzero(prior)
    table[:, filled] = prior[filled, np.newaxis]
    order = np.arange(n_arms, dtype=np.int32)
    taken = np.array([n_arms], dtype=np.int32)
    return Seating(
        table.reshape(-1, WIDTH),
        len(prior),
        order,
        order.copy(),
        taken,
        new_table(blocks),
        new_table(blocks),
    )


def models_by_arm(seats: Seating) -> Floats:
    """A copy of every arm's model, as a row each, wherever the arm sits."""
    blocks, lanes = np.divmod(seats.seat_of, WIDTH)
    return seats.table.reshape(-1, seats.depth, WIDTH)[blocks, :, lanes]


def set_models(seats: Seating, models: Floats) -> None:
    """The inverse of `models_by_arm`."""
    blocks, lanes = np.divmod(seats.seat_of, WIDTH)
    seats.table.reshape(-1, seats.depth, WIDTH)[blocks, :, lanes] = models


def check_model_size(n_arms: int, n_features: int, depth: int) -> None:
    """Refuse, before anything is allocated, a model without features or beyond the limit."""
    if n_features < 1:
        raise InputError("contexts has no features, and a linear policy needs at least one")
    needed = -(-n_arms // WIDTH) * WIDTH * depth * 8
    if needed > MOST_MODEL_BYTES:
        raise InputError(
            f"{n_arms:,} arms with {n_features:,} features need a model of "
            f"{needed / 2**30:,.1f} GiB, over the limit of {MOST_MODEL_BYTES // 2**30} GiB: "
            "use fewer features or arms"
        )


@subroutine
def seat_pool(seats: Seating, pool: Indices) -> None:
    """Move the pool's arms, and their models, into the first seats."""
    free = 0
    for arm in pool:
        if seats.seat_of[arm] >= len(pool):
            while _contains(pool, seats.arm_at[free]):
                free += 1
            _swap(seats, seats.seat_of[arm], free)
    seats.taken[0] = len(pool)
    for block in range(blocks_in_use(seats)):
        store(seats.vacancy, block, (1.0 - occupied(seats, block)) * _VACANT)


@kernel
def place_of(seats: Seating, arm: int) -> tuple[int, int]:
    """The block and the lane of an arm."""
    seat = seats.seat_of[arm]
    return seat >> _LANE_BITS, seat & (WIDTH - 1)


@kernel
def blocks_in_use(seats: Seating) -> int:
    return (seats.taken[0] + WIDTH - 1) >> _LANE_BITS


@kernel
def occupied(seats: Seating, block: int) -> Lanes:
    """1 in the lanes of a block that hold an arm of the pool, 0 in the rest."""
    return leading(seats.taken[0] - block * WIDTH)


@kernel
def seat_values(seats: Seating, pool: Indices, values: Floats) -> None:
    """Put one value for each arm of the pool into `seats.scores`, and 0 in the other seats."""
    for block in range(blocks_in_use(seats)):
        store(seats.scores, block, leading(0))
    for arm in pool:
        seats.scores[place_of(seats, arm)] = values[arm]


@state_method
def score_block(state: SeatedState, context: Floats, block: int) -> Lanes:
    """The scores of the four arms of a block."""
    raise NotImplementedError("a seated state needs a score_block method")


@state_method
def learn_block(
    state: TaughtInBlocks, context: Floats, block: int, observed: Lanes, rewards: Lanes
) -> None:
    """Give a block the `rewards` of the lanes in which `observed` is 1."""
    raise NotImplementedError("a seated state needs a learn_block method")


@kernel
def update_all_seated(
    state: TaughtInBlocks, context: Floats, pool: Indices, rewards: Floats
) -> None:
    """Full information: every arm of the pool learns its own reward."""
    seats = state.seats
    seat_values(seats, pool, rewards)
    for block in range(blocks_in_use(seats)):
        learn_block(state, context, block, occupied(seats, block), load(seats.scores, block))


@kernel
def select_seated(state: SeatedState, context: Floats, pool: Indices) -> int:
    """Score every block and pick the best arm."""
    for block in range(blocks_in_use(state.seats)):
        store(state.seats.scores, block, score_block(state, context, block))
    return _best_seated(state, pool)


@kernel
def accepts_seated(state: SeatedState, context: Floats, pool: Indices, arm: int) -> bool:
    """Early rejection: score the logged arm's block first, and stop once any arm beats it."""
    seats = state.seats
    block, lane = place_of(seats, arm)
    blocks = blocks_in_use(seats)
    winning = np.inf
    for visited in range(blocks):
        scores = score_block(state, context, block)
        store(seats.scores, block, scores)
        # Random ties need every score, or the random stream would depend on the logged arm.
        if visited == 0 and not state.random_ties:
            winning = beyond_a_tie(seats.scores[block, lane])
        if any_above(scores + load(seats.vacancy, block), winning):
            return False
        block = block + 1 if block + 1 < blocks else 0
    return _best_seated(state, pool) == arm


@kernel
def _best_seated(state: SeatedState, pool: Indices) -> int:
    """Ties are rare, and a sole winner is found a block at a time."""
    seats = state.seats
    highest = splat(-np.inf)
    for block in range(blocks_in_use(seats)):
        highest = maximum(load(seats.scores, block) + load(seats.vacancy, block), highest)
    best, lane = largest(highest)
    tied = seat = 0
    for block in range(blocks_in_use(seats)):
        scores = load(seats.scores, block) + load(seats.vacancy, block)
        count = count_from(scores, tie_threshold(best))
        tied, seat = tied + count, seat + count * (block * WIDTH + lane)
    if tied == 1 and seat < seats.taken[0]:
        return seats.arm_at[seat]
    return best_arm(seats.scores.flat, seats.seat_of, pool, state.random_ties, state.rng)


@kernel
def _contains(pool: Indices, arm: int) -> bool:
    for member in pool:  # noqa: SIM110 (numba compiles no generator expression)
        if member == arm:
            return True
    return False


@kernel
def _swap(seats: Seating, one: int, other: int) -> None:
    table, depth = seats.table, seats.depth
    for row in range(depth):
        here = (one // WIDTH * depth + row, one % WIDTH)
        there = (other // WIDTH * depth + row, other % WIDTH)
        table[here], table[there] = table[there], table[here]
    seats.arm_at[one], seats.arm_at[other] = seats.arm_at[other], seats.arm_at[one]
    seats.seat_of[seats.arm_at[one]] = one
    seats.seat_of[seats.arm_at[other]] = other


class Seats(Version1Tuple):
    """Only a name for version 1 pickles."""
