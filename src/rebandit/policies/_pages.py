"""The pages of a policy that knows its action probabilities."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rebandit.checks import Floats, Indices, Mask
from rebandit.kernels.pages import rank_probabilities
from rebandit.policies._problem import Problem

if TYPE_CHECKING:
    from rebandit.policies._static import StaticPolicy


def tiers(
    policy: "StaticPolicy",
    problem: Problem,
    contexts: Floats,
    events: slice,
    offered: Mask | None,
    depth: int | Indices,
) -> Iterator[Floats]:
    """Blocks of weights, until each row has `depth` arms. A page draws from one, then the next.

    The policy is asked again about the arms to which it gave 0, as a model of scores has a second
    choice. If it has none, they are all alike.
    """
    rows = policy.action_probabilities(problem, contexts, events, offered)
    left = np.ones(rows.shape, dtype=bool) if offered is None else offered.copy()
    enough = np.maximum(left.sum(axis=1) - depth, 0)
    while True:
        yield rows
        left &= rows == 0
        if (left.sum(axis=1) <= enough).all():
            return
        asked = left | ~left.any(axis=1, keepdims=True)
        rows = policy.unscaled_probabilities(problem, contexts, events, asked) * left
        rows = np.where(rows.any(axis=1, keepdims=True), rows, left)


def slot_probabilities(
    policy: "StaticPolicy",
    problem: Problem,
    contexts: Floats,
    events: slice,
    offered: Mask | None,
    slots: Indices,
) -> Floats:
    """Each arm's probability of being in each row's slot."""
    found, ranks = np.zeros((len(slots), problem.n_arms)), slots.astype(np.int32)
    for weights in tiers(policy, problem, contexts, events, offered, slots + 1):
        sizes = np.count_nonzero(weights, axis=1)
        here = (ranks >= 0) & (ranks < sizes)
        found[here] = weights[here] / weights[here].sum(axis=1, keepdims=True)
        # The first draw, and any among equal weights, has those probabilities already.
        uneven = np.count_nonzero(weights == weights.max(axis=1, keepdims=True), axis=1) < sizes
        if (later := here & uneven & (ranks > 0)).any():
            found[later] = rank_probabilities(found[later], ranks[later])
        ranks -= sizes
    return found
