"""The policy that shows everyone the same arm, or the same page."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rebandit.checks import Arrays, Floats, Indices, Mask
from rebandit.errors import InputError
from rebandit.kernels.ties import draw_index
from rebandit.logs.log import Log
from rebandit.logs.pools import offer_counts
from rebandit.policies._static import StaticPolicy
from rebandit.policies.base import Problem


class FirstOnOffer(NamedTuple):
    arms: Indices
    rng: np.random.Generator

    def select(self, context: Floats, pool: Indices) -> int:
        for wanted in self.arms:
            for arm in pool:
                if arm == wanted:
                    return arm
        return pool[draw_index(self.rng, len(pool))]

    def update(self, context: Floats, arm: int, reward: float) -> None:
        """It learns nothing."""


@dataclass(frozen=True)
class Always(StaticPolicy):
    """Plays one arm, and a uniform one wherever that is not on offer or is on the page already.

    Parameters
    ----------
    arm : label, or list of labels
        The arm's name in the log; its number where the log has no names. A list is a page: each
        slot gets the first of them that is left.

    Examples
    --------
    >>> Always(2).start(n_arms=3, n_features=1).select([1.0])
    2
    >>> Always([2, 0]).start(n_arms=3, n_features=1).select([1.0], pool=[0, 1])
    0
    """

    uses_context: ClassVar[bool] = False
    falls_back_to_uniform: ClassVar[bool] = True
    arm: Any

    def __post_init__(self) -> None:
        if isinstance(self.arm, list | np.ndarray):
            if not len(self.arm):
                raise InputError("arm is an empty list: give at least one arm")
            plain = [each.item() if isinstance(each, np.generic) else each for each in self.arm]
            object.__setattr__(self, "arm", plain)

    def __hash__(self) -> int:
        return hash(self.arms)

    @property
    def arms(self) -> tuple[Any, ...]:
        return tuple(self.arm) if isinstance(self.arm, list) else (self.arm,)

    def new_state(self, problem: Problem, rng: np.random.Generator) -> FirstOnOffer:
        return FirstOnOffer(self._numbers(problem), rng)

    def learnt(self, state: Any) -> Arrays:
        return {}

    def constant_probabilities(self, problem: Problem) -> Floats | None:
        first, *others = self._numbers(problem)
        return None if others else 1.0 * (np.arange(problem.n_arms) == first)

    def unscaled_probabilities(
        self, problem: Problem, contexts: Floats, events: slice, offered: Mask | None
    ) -> Floats:
        arms, rows = self._numbers(problem), np.zeros((len(contexts), problem.n_arms))
        rows[np.arange(len(rows)), arms[0 if offered is None else offered[:, arms].argmax(1)]] = 1
        return rows

    def cautions(self, log: Log) -> list[str]:
        offers = offer_counts(log.pools, log.n_arms)[self._numbers(Problem.of(log))]
        arm, instead = self.arms[offers.argmin()], "the next arm or " * (len(self.arms) > 1)
        absent = (
            f"Arm {arm!r} was on offer at only {offers.min():,.0f} of {len(log):,} events. At the "
            f"others this policy is taken to play {instead}at random."
        )
        short = (
            f"A page has {len(log._slot_names)} slots, and this policy names {len(self.arms)}. It "
            "is taken to fill the others at random. To name a page, give a list (page:a,b,c)."
        )
        is_short = len(self.arms) < len(log._slot_names)
        return [absent] * bool(offers.min() < len(log)) + [short] * is_short

    def _numbers(self, problem: Problem) -> Indices:
        numbers = list(map(problem.arm_called, self.arms))
        if len(set(numbers)) < len(numbers):
            raise InputError(f"a page shows distinct arms, but {self.arm!r} repeats one")
        return np.array(numbers, dtype=np.int32)
