"""The policy that plays at random."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.kernels.ties import draw_index
from rebandit.policies._static import StaticPolicy
from rebandit.policies._version1 import Version1Tuple
from rebandit.policies.base import Policy, Problem


class UniformDraws(NamedTuple):
    rng: np.random.Generator

    def select(self, context: Floats, pool: Indices) -> int:
        return pool[draw_index(self.rng, len(pool))]

    def update(self, context: Floats, arm: int, reward: float) -> None:
        """It learns nothing."""


@dataclass(frozen=True)
class Uniform(StaticPolicy):
    """Plays each arm of the pool with equal probability."""

    uses_context: ClassVar[bool] = False

    def new_state(self, problem: Problem, rng: np.random.Generator) -> UniformDraws:
        return UniformDraws(rng)

    def constant_probabilities(self, problem: Problem) -> Floats:
        return np.full(problem.n_arms, 1 / problem.n_arms)

    def without_exploration(self) -> tuple[Policy, float]:
        return self, 1.0


class UniformState(Version1Tuple):
    """Only a name for version 1 pickles."""
