"""The agent that training would give, as a thing to evaluate."""

from dataclasses import dataclass

import numpy as np

from rebandit import checks
from rebandit.errors import InputError
from rebandit.kernels.protocol import State
from rebandit.policies._wrapper import Wrapper
from rebandit.policies.base import Policy, Problem


@dataclass(frozen=True)
class Trained(Wrapper):
    """The agent that `train` would give from the log at hand, for `evaluate` and `compare`.

    Its value is what that agent, learning no more, earns on new events from the same source. It is
    estimated from rewards that the agent scored did not learn from.

    Parameters
    ----------
    policy : Policy
        Any that `train` takes.
    floor : float
        The least probability of each arm on offer, as for `train`.

    Examples
    --------
    >>> from rebandit import UCB, Log, evaluate
    >>> rng = np.random.default_rng(0)
    >>> actions = rng.integers(2, size=2000)
    >>> log = Log(np.ones((2000, 1)), actions, rng.random(2000) < 0.2 + 0.4 * actions)
    >>> low, high = evaluate(Trained(UCB()), log).interval
    >>> low < 0.6 < high
    True
    """

    floor: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "floor", checks.number("floor", self.floor, high=1))
        object.__setattr__(self, "learns", True)

    def without_exploration(self) -> tuple[Policy, float]:
        return self, 0.0

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        raise InputError(
            "Trained stands for an agent that is yet to be trained, so only evaluate, compare and "
            "train take it, and nothing may wrap it. To run the agent, get it from train."
        )
