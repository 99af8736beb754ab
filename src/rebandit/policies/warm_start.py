"""A policy that is pretrained on an earlier log."""

import copy
import threading
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Arrays
from rebandit.kernels.protocol import State
from rebandit.logs.log import Log, as_log
from rebandit.logs.order import in_time_order
from rebandit.policies._overlap import OVERLAP, Seen
from rebandit.policies._pretraining import PretrainingData
from rebandit.policies._wrapper import Wrapper
from rebandit.policies.base import Problem
from rebandit.policies.learner import StoredPolicy

# For each policy: its latest problem, that problem as pretrained, the state and its generator.
_TRAINED: WeakKeyDictionary[Any, tuple[Any, ...]] = WeakKeyDictionary()
_training = threading.RLock()


@dataclass(frozen=True, eq=False)
class WarmStart(Wrapper):
    """Learns from every event of an earlier log, in order of time, before its first step.

    It is trained once, and each run gets a copy. Arms and features are matched by name.

    Parameters
    ----------
    policy : Policy
        Any policy. The result is compiled if it is.
    earlier_log : Log
        Other events than those that the policy is evaluated on.

    Examples
    --------
    >>> from rebandit import UCB
    >>> earlier = Log(np.ones((4, 1)), [0, 1, 0, 1], [0, 1, 0, 1])
    >>> WarmStart(UCB(), earlier).start(n_arms=2, n_features=1).select([1.0])
    1
    """

    earlier_log: Log

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __post_init__(self) -> None:
        super().__post_init__()
        as_log(self.earlier_log)

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        with _training:
            if self not in _TRAINED or not _same(_TRAINED[self][0], problem):
                _TRAINED[self] = problem, *self._train(problem)
            _, seen_as, trained, stream = _TRAINED[self]
        state = self.policy.new_state(seen_as, rng)
        _copy_into(state, trained, {id(stream): rng})
        return state

    @property
    def earlier_logs(self) -> tuple[Log, ...]:
        return (*self.policy.earlier_logs, self.earlier_log)

    def cautions(self, log: Log) -> list[str]:
        earlier = [f"The earlier log: {each}" for each in self.earlier_log.warnings]
        return super().cautions(log) + earlier + [OVERLAP] * self._overlaps(log)

    def unidentified_share(self, log: Log) -> float:
        return 1.0 if self._overlaps(log) else super().unidentified_share(log)

    def _overlaps(self, log: Log) -> bool:
        problem, log = Problem.of(log), in_time_order(log)
        earlier = in_time_order(as_log(self.earlier_log))
        return Seen.nothing().with_log(log, problem).overlaps(earlier, problem)

    def learnt(self, state: State) -> Arrays:
        return self.policy.learnt(state)

    def restore(self, state: State, arrays: Arrays) -> None:
        self.policy.restore(state, arrays)

    def stored(self, state: State) -> StoredPolicy:
        """The state holds all that was learnt from the log, so the inner policy is enough."""
        return self.policy.stored(state)

    def _train(self, problem: Problem) -> tuple[Problem, State, np.random.Generator]:
        data = PretrainingData(in_time_order(as_log(self.earlier_log)), problem, self.policy)
        problem = problem._replace(binary=problem.binary and data.is_binary)
        stream = seeds.generator(0, "warm start")
        state = self.policy.new_state(problem, stream)
        data.pretrain(state)
        return problem, state, stream


def _same(one: tuple[Any, ...], other: tuple[Any, ...]) -> bool:
    return all(
        a is b
        or (np.array_equal(a, b) if isinstance(a, np.ndarray) else type(a) is type(b) and a == b)
        for a, b in zip(one, other, strict=True)
    )


def _copy_into(fresh: Any, trained: Any, streams: dict[int, Any]) -> None:
    """Copy all that was learnt. The fresh state keeps its own random stream."""
    if isinstance(fresh, np.ndarray) and fresh.flags.writeable:
        fresh[...] = trained
    elif isinstance(fresh, tuple):
        for part, learnt in zip(fresh, trained, strict=True):
            _copy_into(part, learnt, streams)
    elif hasattr(fresh, "select"):
        vars(fresh).update(copy.deepcopy(vars(trained), dict(streams)))
