"""What every policy is: immutable settings that can make a fresh state."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from rebandit import checks
from rebandit.checks import Arrays, Mask
from rebandit.kernels.jit import is_builtin
from rebandit.kernels.protocol import State
from rebandit.logs.log import Log, as_arm_features
from rebandit.policies._problem import Problem as Problem
from rebandit.policies.learner import KINDS, Learner, StoredPolicy

_MOST_FEATURES = 2**24


@dataclass(frozen=True)
class Policy(ABC):
    """Settings only. Each run gets a state of its own, so one policy serves any number of runs."""

    uses_context: ClassVar[bool] = True
    learns: ClassVar[bool] = True
    assumes_unit_rewards: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if is_builtin(cls):
            KINDS[cls.__name__] = cls

    @abstractmethod
    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        """An untrained state, which draws from `rng` alone."""

    @property
    def draws_at_random(self) -> bool:
        """Whether one state may give different arms for one context and pool."""
        return True

    @property
    def is_user_code(self) -> bool:
        return not is_builtin(type(self))

    def simplified(self) -> "Policy":
        """A policy that acts the same, without any wrapper that makes no difference."""
        return self

    def without_exploration(self) -> tuple["Policy", float]:
        """This policy as a mixture: another one, and the share of choices that are uniform."""
        return self, 0.0

    def cautions(self, log: Log) -> list[str]:
        """Reasons to distrust this policy's estimate from this log."""
        return []

    def unidentified_share(self, log: Log) -> float:
        """The share of its choices that this log cannot value: all, if it has learnt from it."""
        return 0.0

    @property
    def earlier_logs(self) -> tuple[Log, ...]:
        """Those that it starts out having learnt from."""
        return ()

    def for_log(self, log: Log, only: Mask | None = None) -> "Policy":
        """This policy with any settings that it takes from a log, or from `only` some events."""
        return self

    def learnt(self, state: Any) -> Arrays:
        """What a state of this policy has learnt, by name: unless overridden, all its arrays."""
        found = state._asdict()
        if any(isinstance(value, tuple) for value in found.values()):
            raise NotImplementedError("a nested state needs its own `learnt` and `restore`")
        return {name: value for name, value in found.items() if isinstance(value, np.ndarray)}

    def restore(self, state: Any, arrays: Arrays) -> None:
        """Put what `learnt` gave into an untrained state."""
        for name, values in arrays.items():
            getattr(state, name)[...] = values

    def stored(self, state: State) -> StoredPolicy:
        """The kind, the settings and the arrays from which this state can be made again."""
        if not is_builtin(type(self)):
            return StoredPolicy("subclass", {"policy": self}, self.learnt(state))
        settings = {each.name: getattr(self, each.name) for each in fields(self)}
        return StoredPolicy(type(self).__name__, settings, self.learnt(state))

    def start(
        self, n_arms: int, n_features: int, seed: int = 0, *, arm_features: ArrayLike | None = None
    ) -> Learner:
        """Make a fresh learner, to drive step by step.

        Parameters
        ----------
        n_arms, n_features : int
            The number of arms, and the length of every context.
        seed : int
            With the same seed, the learner decides as `simulate` does.
        arm_features : array of shape (K, m), optional
            For a policy that uses them.

        Returns
        -------
        Learner
            It has `select` and `update`, and can be pickled.
        """
        n_arms = checks.count("n_arms", n_arms, most=checks.MOST_ARMS)
        n_features = checks.count("n_features", n_features, 0, _MOST_FEATURES)
        rows = as_arm_features(arm_features, n_arms)
        return Learner(self, Problem(n_arms, n_features, arm_features=rows), seed)


# A user's subclass is stored as itself.
KINDS["subclass"] = lambda policy: policy


def bounded(default: Any, high: float = np.inf, above: bool = False, **options: Any) -> Any:
    """A `ScoringPolicy`'s numeric setting, from 0 (excluded if `above`) to `high`."""
    return field(default=default, metadata={"high": high, "above": above}, **options)


@dataclass(frozen=True)
class ScoringPolicy(Policy):
    """A policy that plays the arm of highest score. `ties` is "lowest" or "random"."""

    ties: str = field(default="lowest", kw_only=True)

    def __post_init__(self) -> None:
        checks.option("ties", self.ties, ("lowest", "random"))
        for each in fields(self):
            value = getattr(self, each.name)
            if "high" in each.metadata and not (value is None and each.default is None):
                number = checks.number(each.name, value, 0.0, **each.metadata)
                object.__setattr__(self, each.name, number)

    @property
    def draws_at_random(self) -> bool:
        return self.ties == "random"
