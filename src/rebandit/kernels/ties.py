"""The one rule for picking the best of some scores."""

from typing import Any

import numpy as np

from rebandit.checks import Indices
from rebandit.kernels.jit import kernel

# Wide enough that no decision hangs on a processor's rounding.
TOLERANCE = 1e-10


@kernel
def tie_threshold(best: float) -> float:
    """The lowest score that still counts as equal to `best`."""
    return best - TOLERANCE * max(1.0, abs(best))


@kernel
def beyond_a_tie(score: float) -> float:
    """A score such that any higher one beats `score` outright."""
    return score + 2 * TOLERANCE * max(1.0, abs(score))


@kernel
def best_arm(
    scores: Any, place_of: Indices, pool: Indices, at_random: bool, rng: np.random.Generator
) -> int:
    """The lowest arm of the pool that ties with the best, or one such arm at random.

    The score of an arm is `scores[place_of[arm]]`.
    """
    best = -np.inf
    for arm in pool:
        best = max(best, scores[place_of[arm]])
    threshold = tie_threshold(best)
    skip = 0
    if at_random:
        tied = 0
        for arm in pool:
            tied += scores[place_of[arm]] >= threshold
        if tied > 1:
            skip = draw_index(rng, tied)
    for arm in pool:
        if scores[place_of[arm]] >= threshold:
            if skip == 0:
                return arm
            skip -= 1
    raise FloatingPointError("the arms' scores overflowed: scale the features or raise ridge")


@kernel
def draw_index(rng: np.random.Generator, count: int) -> int:
    """Uniform on `range(count)`: quicker than `integers`, and off by at most count / 2^53."""
    return int(rng.random() * count)
