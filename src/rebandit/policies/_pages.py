"""The pages of a `StaticPolicy`, which knows its action probabilities."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rebandit.checks import Floats, Indices, Mask
from rebandit.errors import InputError
from rebandit.kernels.pages import rank_probabilities
from rebandit.logs.log import Log
from rebandit.logs.pages import page_starts
from rebandit.policies._problem import Problem

_SIGMAS, _ROUNDING = 6, 1e-6


def tiers(
    policy: Any,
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
    policy: Any,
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


def refuse_table_by_slot(table: Floats, log: Log) -> None:
    """Probabilities that follow the slot may have filled their pages already, or may not."""
    if log._slots is None:
        return
    if log.pages is not None:
        differs = np.abs(table - table[page_starts(log.pages)]).max() > _ROUNDING
    else:
        sizes = np.bincount(log._slots).clip(1)
        gaps = (np.bincount(log._slots, column - column.mean()) for column in table.T)
        noise = _SIGMAS * table.std(axis=0) + _ROUNDING
        differs = any((gap**2 > sizes * sd**2).any() for gap, sd in zip(gaps, noise, strict=True))
    if differs:
        raise InputError(
            "the table's rows depend on the slot, but a policy is asked once for a page, and "
            "the slots are filled from one row. Give the first slot's row at every "
            "position. For one fixed page, give Always a list of arms."
        )
