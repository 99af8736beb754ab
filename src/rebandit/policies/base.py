"""What every policy is: immutable settings that can make a fresh state."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rebandit import checks, seeds
from rebandit.policies.learner import Learner


class Problem(NamedTuple):
    """What a state may know in advance. `binary` promises that every feature will be 0 or 1."""

    n_arms: int
    n_features: int
    binary: bool = False


@dataclass(frozen=True)
class Policy(ABC):
    """Settings only. Each run gets a state of its own, so one policy serves any number of runs."""

    uses_context: ClassVar[bool] = True
    learns: ClassVar[bool] = True
    assumes_unit_rewards: ClassVar[bool] = False

    @abstractmethod
    def new_state(self, problem: Problem, rng: np.random.Generator) -> Any:
        """An untrained state with the methods of `rebandit.kernels.protocol`."""

    def start(self, n_arms: int, n_features: int, seed: int = 0) -> Learner:
        """A fresh learner to drive step by step. It decides as `simulate` does with this seed."""
        problem = Problem(
            checks.count("n_arms", n_arms), checks.count("n_features", n_features, low=0)
        )
        state = self.new_state(problem, seeds.generator(seed, "policy"))
        return Learner(state, problem.n_arms, problem.n_features)

    def _check_number(self, name: str, high: float = np.inf, *, above: bool = False) -> None:
        value = checks.number(name, getattr(self, name), 0.0, high, above=above)
        object.__setattr__(self, name, value)


@dataclass(frozen=True)
class ScoringPolicy(Policy):
    """A policy that plays the arm of highest score. `ties` is "lowest" or "random"."""

    ties: str = field(default="lowest", kw_only=True)

    def __post_init__(self) -> None:
        checks.option("ties", self.ties, ("lowest", "random"))


def as_policy(policy: object) -> Policy:
    """The policy that an evaluator was given, a user's own wrapped as one, or a clear refusal."""
    if isinstance(policy, Policy):
        return policy
    # By name, to stay out of the fingerprint: no built-in policy's code or results depend on it.
    return import_module("rebandit.policies.custom").wrap(policy)
