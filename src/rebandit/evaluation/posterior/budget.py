"""How many worlds a learner runs in: enough for the interval's width to hold with another seed."""

from typing import NamedTuple

import numpy as np

from rebandit.evaluation.estimate import Errors
from rebandit.evaluation.posterior.rollouts import REPEATS
from rebandit.logs.log import Log
from rebandit.policies.base import Policy

# The steps that a learner's first runs make together, unless the horizon demands more.
_COMPILED_STEPS, _INTERPRETED_STEPS, _CONTEXT_FREE_FACTOR = 80_000, 20_000, 3
_FEWEST_WORLDS, _ENOUGH_WORLDS, _MOST_FIRST_WORLDS, _MOST_WORLDS = 4, 12, 48, 256
# Multiples of those steps: to reach enough worlds on a long horizon, and to settle the width.
_LONG_GROWTH, _GROWTHS = 18, (2, 6)
_CHEAP_STEP = 3000  # arms × features²
_WIDTH_ERROR = 0.04


class Effort(NamedTuple):
    """The number of worlds to run in `first`, and at `most`."""

    first: int
    most: int

    def more_worlds(self, errors: Errors) -> range:
        """The numbers of those to add, if the spread between worlds leaves the width unsure."""
        doubt, noise = errors.doubt
        if errors.gains is None or noise == 0:
            return range(0)
        count, deviation = len(errors.gains), errors.deviation
        excess = ((errors.sampling + doubt) / deviation * noise / deviation / _WIDTH_ERROR) ** 2
        wanted = int(count * min(1.2 * excess, 3)) if excess > 1 else count
        return range(count, min(wanted, self.most))


def plan_effort(policy: Policy, log: Log, horizon: int, compiled: bool) -> Effort:
    steps, growth = _INTERPRETED_STEPS, float(_GROWTHS[0])
    if compiled:
        steps = _COMPILED_STEPS * (1 if policy.uses_context else _CONTEXT_FREE_FACTOR)
        cost = log.n_arms * max(log.n_features * policy.uses_context, 1) ** 2
        growth = np.clip(_GROWTHS[1] * _CHEAP_STEP / cost, *_GROWTHS)
    worlds = steps / (REPEATS * horizon)
    fewest = np.clip((_LONG_GROWTH if compiled else 1) * worlds, _FEWEST_WORLDS, _ENOUGH_WORLDS)
    first = int(np.clip(worlds, fewest, _MOST_FIRST_WORLDS))
    second = 2 * first if first > _FEWEST_WORLDS else first
    return Effort(first, int(np.clip(growth * worlds, second, _MOST_WORLDS)))
