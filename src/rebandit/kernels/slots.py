"""Per-arm models laid out four arms to a block, with the pool's arms in the first slots.

Slot n is lane n % 4 of block n // 4, and a block is `depth` consecutive rows of the table. Arms
swap slots when the pool changes, so the work of a step follows the pool's size, not the number of
arms that the log ever shows. A `BlockScorer` gets its `select`, its early rejection and its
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

MOST_MODEL_BYTES = 2 * 2**30
_VACANT = -1e300
_LANE_BITS = WIDTH.bit_length() - 1


class Slots(NamedTuple):
    table: Floats
    depth: int
    slot_of: Indices
    arm_at: Indices
    taken: Indices  # one entry: the size of the pool
    scores: Floats  # a row for each block
    vacancy: Floats  # likewise: 0 in the pool's slots, and in the others too low a score to matter


class BlockScorer(State, Protocol):
    """A state that scores a block of arms at a time."""

    @property
    def slots(self) -> Slots: ...

    @property
    def random_ties(self) -> bool: ...

    @property
    def rng(self) -> np.random.Generator: ...

    def score_block(self, context: Floats, block: int) -> Lanes: ...


class BlockLearner(BlockScorer, Protocol):
    def learn_block(self, context: Floats, block: int, observed: Lanes, rewards: Lanes) -> None: ...


def new_slots(n_arms: int, prior: Floats) -> Slots:
    """Each arm in the slot of its own number, with a copy of the column `prior` as its model."""
    blocks = -(-n_arms // WIDTH)
    table = new_table(blocks, len(prior))
    filled = np.flatnonzero(prior)
    table[:, filled] = prior[filled, np.newaxis]
    order = np.arange(n_arms, dtype=np.int32)
    taken = np.array([n_arms], dtype=np.int32)
    return Slots(
        table.reshape(-1, WIDTH),
        len(prior),
        order,
        order.copy(),
        taken,
        new_table(blocks),
        new_table(blocks),
    )


def models_by_arm(slots: Slots) -> Floats:
    """A copy of every arm's model, as a row each, wherever the arm sits."""
    blocks, lanes = np.divmod(slots.slot_of, WIDTH)
    return slots.table.reshape(-1, slots.depth, WIDTH)[blocks, :, lanes]


def set_models(slots: Slots, models: Floats) -> None:
    """The inverse of `models_by_arm`."""
    blocks, lanes = np.divmod(slots.slot_of, WIDTH)
    slots.table.reshape(-1, slots.depth, WIDTH)[blocks, :, lanes] = models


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
def assign_slots(slots: Slots, pool: Indices) -> None:
    """Move the pool's arms, and their models, into the first slots."""
    free = 0
    for arm in pool:
        if slots.slot_of[arm] >= len(pool):
            while _contains(pool, slots.arm_at[free]):
                free += 1
            _swap(slots, slots.slot_of[arm], free)
    slots.taken[0] = len(pool)
    for block in range(blocks_in_use(slots)):
        store(slots.vacancy, block, (1.0 - occupied(slots, block)) * _VACANT)


@kernel
def place_of(slots: Slots, arm: int) -> tuple[int, int]:
    """The block and the lane of an arm."""
    slot = slots.slot_of[arm]
    return slot >> _LANE_BITS, slot & (WIDTH - 1)


@kernel
def blocks_in_use(slots: Slots) -> int:
    return (slots.taken[0] + WIDTH - 1) >> _LANE_BITS


@kernel
def occupied(slots: Slots, block: int) -> Lanes:
    """1 in the lanes of a block that hold an arm of the pool, 0 in the rest."""
    return leading(slots.taken[0] - block * WIDTH)


@kernel
def scatter_values(slots: Slots, pool: Indices, values: Floats) -> None:
    """Put one value for each arm of the pool into `slots.scores`, and 0 in the other slots."""
    for block in range(blocks_in_use(slots)):
        store(slots.scores, block, leading(0))
    for arm in pool:
        slots.scores[place_of(slots, arm)] = values[arm]


@state_method
def score_block(state: BlockScorer, context: Floats, block: int) -> Lanes:
    """The scores of the four arms of a block."""
    raise NotImplementedError("this state needs a score_block method")


@state_method
def learn_block(
    state: BlockLearner, context: Floats, block: int, observed: Lanes, rewards: Lanes
) -> None:
    """Give a block the `rewards` of the lanes in which `observed` is 1."""
    raise NotImplementedError("this state needs a learn_block method")


@kernel
def update_all_by_blocks(
    state: BlockLearner, context: Floats, pool: Indices, rewards: Floats
) -> None:
    """Full information: every arm of the pool learns its own reward."""
    slots = state.slots
    scatter_values(slots, pool, rewards)
    for block in range(blocks_in_use(slots)):
        learn_block(state, context, block, occupied(slots, block), load(slots.scores, block))


@kernel
def select_by_blocks(state: BlockScorer, context: Floats, pool: Indices) -> int:
    """Score every block and pick the best arm."""
    for block in range(blocks_in_use(state.slots)):
        store(state.slots.scores, block, score_block(state, context, block))
    return _best_by_blocks(state, pool)


@kernel
def accepts_by_blocks(state: BlockScorer, context: Floats, pool: Indices, arm: int) -> bool:
    """Early rejection: score the logged arm's block first, and stop once any arm beats it."""
    slots = state.slots
    block, lane = place_of(slots, arm)
    blocks = blocks_in_use(slots)
    winning = np.inf
    for visited in range(blocks):
        scores = score_block(state, context, block)
        store(slots.scores, block, scores)
        # Random ties need every score, or the random stream would depend on the logged arm.
        if visited == 0 and not state.random_ties:
            winning = beyond_a_tie(slots.scores[block, lane])
        if any_above(scores + load(slots.vacancy, block), winning):
            return False
        block = block + 1 if block + 1 < blocks else 0
    return _best_by_blocks(state, pool) == arm


@kernel
def _best_by_blocks(state: BlockScorer, pool: Indices) -> int:
    """Ties are rare, and a sole winner is found a block at a time."""
    slots = state.slots
    highest = splat(-np.inf)
    for block in range(blocks_in_use(slots)):
        highest = maximum(load(slots.scores, block) + load(slots.vacancy, block), highest)
    best, lane = largest(highest)
    tied = slot = 0
    for block in range(blocks_in_use(slots)):
        scores = load(slots.scores, block) + load(slots.vacancy, block)
        count = count_from(scores, tie_threshold(best))
        tied, slot = tied + count, slot + count * (block * WIDTH + lane)
    if tied == 1 and slot < slots.taken[0]:
        return slots.arm_at[slot]
    return best_arm(slots.scores.flat, slots.slot_of, pool, state.random_ties, state.rng)


@kernel
def _contains(pool: Indices, arm: int) -> bool:
    for member in pool:  # noqa: SIM110 (numba compiles no generator expression)
        if member == arm:
            return True
    return False


@kernel
def _swap(slots: Slots, one: int, other: int) -> None:
    table, depth = slots.table, slots.depth
    for row in range(depth):
        here = (one // WIDTH * depth + row, one % WIDTH)
        there = (other // WIDTH * depth + row, other % WIDTH)
        table[here], table[there] = table[there], table[here]
    slots.arm_at[one], slots.arm_at[other] = slots.arm_at[other], slots.arm_at[one]
    slots.slot_of[slots.arm_at[one]] = one
    slots.slot_of[slots.arm_at[other]] = other
