"""The policy that shows everyone the same arm."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.kernels.ties import draw_index
from rebandit.logs.log import Log
from rebandit.logs.pools import offer_counts
from rebandit.policies._static import StaticPolicy
from rebandit.policies.base import Problem


class OneArm(NamedTuple):
    arm: int
    rng: np.random.Generator

    def select(self, context: Floats, pool: Indices) -> int:
        for arm in pool:
            if arm == self.arm:
                return arm
        return pool[draw_index(self.rng, len(pool))]

    def update(self, context: Floats, arm: int, reward: float) -> None:
        """It learns nothing."""


@dataclass(frozen=True)
class Always(StaticPolicy):
    """Plays one arm, and a uniform one wherever that is not on offer.

    Parameters
    ----------
    arm : label
        The arm's name in the log; its number where the log has no names.

    Examples
    --------
    >>> Always(2).start(n_arms=3, n_features=1).select([1.0])
    2
    """

    uses_context: ClassVar[bool] = False
    falls_back_to_uniform: ClassVar[bool] = True
    arm: Hashable

    def new_state(self, problem: Problem, rng: np.random.Generator) -> OneArm:
        return OneArm(problem.arm_called(self.arm), rng)

    def constant_probabilities(self, problem: Problem) -> Floats:
        return 1.0 * (np.arange(problem.n_arms) == problem.arm_called(self.arm))

    def cautions(self, log: Log) -> list[str]:
        offers = offer_counts(log.pools, log.n_arms)[Problem.of(log).arm_called(self.arm)]
        message = (
            f"Arm {self.arm!r} was on offer at only {offers:,.0f} of {len(log):,} events. At the "
            "others this policy is taken to play at random."
        )
        return [message] * bool(offers < len(log))
