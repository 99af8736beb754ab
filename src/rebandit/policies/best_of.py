"""A choice between policies that is left to the log."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit import checks
from rebandit.errors import InputError
from rebandit.kernels.protocol import State
from rebandit.policies.base import Policy, Problem
from rebandit.policies.custom import as_policy

MOST_CANDIDATES = 200


@dataclass(frozen=True)
class BestOf(Policy):
    """Whichever of some policies a log favours, such as one policy at a list of settings.

    From cold, `evaluate` and `compare` correct the winner's estimate for selection bias, and name
    it as the estimate's `chosen`. `train` and `Trained` take the one whose agent earns most on
    events that it has not learnt from.

    Parameters
    ----------
    policies : list of Policy

    Examples
    --------
    >>> from rebandit import UCB
    >>> len(BestOf(UCB(alpha) for alpha in (0.1, 0.5, 1)).policies)
    3
    """

    policies: Any

    def __post_init__(self) -> None:
        if isinstance(self.policies, str) or not isinstance(self.policies, Iterable):
            raise InputError(f"policies must be a list of policies, not {self.policies!r}")
        found: list[Policy] = []
        for policy in map(as_policy, self.policies):
            found += policy.policies if isinstance(policy, BestOf) else [policy]
            checks.count("the number of policies", len(found), most=MOST_CANDIDATES)
        if not found:
            raise InputError("policies is empty: give at least one")
        object.__setattr__(self, "policies", tuple(found))

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        raise InputError(
            "a list of settings or policies cannot run as one policy: only evaluate, compare and "
            "train (in the command, --method auto) can choose from it. Give a single policy. To "
            "use Delayed, Scaled or WarmStart, put it around each policy inside the BestOf."
        )
