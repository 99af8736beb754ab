"""The simulation budget: enough posterior draws for an interval's width to hold across seeds."""

from typing import NamedTuple

import numpy as np

from rebandit.evaluation.estimate import Errors
from rebandit.evaluation.posterior.rollouts import REPEATS
from rebandit.logs.log import Log
from rebandit.policies.base import Policy

# The steps that a learner's first runs make together, unless the horizon demands more.
_COMPILED_STEPS, _INTERPRETED_STEPS, _CONTEXT_FREE_FACTOR = 80_000, 20_000, 3
_FEWEST_DRAWS, _ENOUGH_DRAWS, _MOST_FIRST_DRAWS, _MOST_DRAWS = 4, 12, 48, 256
# Multiples of those steps: to reach enough draws on a long horizon, and to settle the width.
_LONG_GROWTH, _GROWTHS = 18, (2, 6)
_CHEAP_STEP = 3000  # arms × features²
_WIDTH_ERROR = 0.04


class Budget(NamedTuple):
    """The number of posterior draws to run in `first`, and at `most`."""

    first: int
    most: int

    def more_draws(self, errors: Errors) -> range:
        """The numbers of those to add, if the spread between draws leaves the width uncertain."""
        posterior_sd, noise = errors.posterior_sd
        if errors.gains is None or noise == 0:
            return range(0)
        count, sd = len(errors.gains), errors.total_sd
        excess = ((errors.sampling_sd + posterior_sd) / sd * noise / sd / _WIDTH_ERROR) ** 2
        wanted = int(count * min(1.2 * excess, 3)) if excess > 1 else count
        return range(count, min(wanted, self.most))


def plan_budget(policy: Policy, log: Log, horizon: int, compiled: bool) -> Budget:
    steps, growth = _INTERPRETED_STEPS, float(_GROWTHS[0])
    if compiled:
        steps = _COMPILED_STEPS * (1 if policy.uses_context else _CONTEXT_FREE_FACTOR)
        cost = log.n_arms * max(log.n_features * policy.uses_context, 1) ** 2
        growth = np.clip(_GROWTHS[1] * _CHEAP_STEP / cost, *_GROWTHS)
    draws = steps / (REPEATS * horizon)
    fewest = np.clip((_LONG_GROWTH if compiled else 1) * draws, _FEWEST_DRAWS, _ENOUGH_DRAWS)
    first = int(np.clip(draws, fewest, _MOST_FIRST_DRAWS))
    second = 2 * first if first > _FEWEST_DRAWS else first
    return Budget(first, int(np.clip(growth * draws, second, _MOST_DRAWS)))
