"""Choosing among a policy's settings by online runs, for the papers' series and for experiments."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from typing import Any

import numpy as np

from rebandit.checks import Floats
from rebandit.evaluation.grid import first_best

# Wider than a tie between two mean rewards, so that all which tie with the best are played out.
_NEAR_A_TIE = 1e-6


def tune(
    reward: Callable[[Any, int], float],
    policies: Sequence[Any],
    runs: int,
    ceilings: Sequence[float] = (),
) -> tuple[int, Floats]:
    """The place of the first policy of the highest mean `reward(policy, run)`, and all rewards.

    All policies play a run before any plays the next, unless `ceilings` give the most that each run
    can pay. A policy is then left, with -inf for its other runs, once the regret of its first runs
    exceeds that of all the runs of another (branch and bound). The winner is the same.
    """
    rewards, least = np.full((len(policies), runs), -np.inf), np.inf
    waiting = [(0.0, 0, place) for place in range(len(policies))]
    while waiting and waiting[0][0] <= least + _NEAR_A_TIE * runs:
        regret, run, place = heappop(waiting)
        if run < runs:
            rewards[place, run] = reward(policies[place], run)
            regret += ceilings[run] - rewards[place, run] if ceilings else 0.0
            heappush(waiting, (regret, run + 1, place))
        else:
            least = min(least, regret)
    return first_best(rewards.mean(axis=1)), rewards
