from typing import NamedTuple

import numba
import numpy as np
import pytest

from rebandit.kernels.lanes import WIDTH, load
from rebandit.kernels.slots import Slots, assign_slots, new_slots, select_by_blocks
from rebandit.kernels.ties import TOLERANCE


class GivenScores(NamedTuple):
    """An arm's model is its score."""

    slots: Slots
    random_ties: bool
    rng: np.random.Generator

    def score_block(self, context, block):
        return load(self.slots.table, block)


@numba.njit
def play(state, pool):
    assign_slots(state.slots, pool)
    return select_by_blocks(state, np.zeros(0), pool)


def twin(scores, pool, random_ties, rng):
    best = scores[pool].max()
    tied = pool[scores[pool] >= best - TOLERANCE * max(1, abs(best))]
    return tied[int(rng.random() * len(tied))] if random_ties and len(tied) > 1 else tied[0]


@pytest.mark.parametrize("random_ties", [False, True])
def test_the_pick_and_its_draws_are_the_twins_whatever_ties_or_sits_outside_the_pool(random_ties):
    rng, ours, theirs = (np.random.default_rng(seed) for seed in (0, 1, 1))
    for _ in range(500):
        n_arms = int(rng.integers(1, 3 * WIDTH + 2))
        pool = np.sort(rng.permutation(n_arms)[: rng.integers(n_arms) + 1]).astype(np.int32)
        scores = rng.choice([np.inf, 1e305, np.nan, 9.0], n_arms)
        scores[pool] = rng.integers(-3, 3, len(pool)) + rng.choice([0, 1e-12, 1e-8], len(pool))
        slots = new_slots(n_arms, np.zeros(1))
        slots.table.flat[:n_arms] = scores

        arm = play(GivenScores(slots, random_ties, ours), pool)

        assert arm == twin(scores, pool, random_ties, theirs)
    assert ours.random() == theirs.random()
