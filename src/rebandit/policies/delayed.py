"""Rewards that arrive late, or in batches."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rebandit import checks
from rebandit.checks import Arrays, Floats, Indices, Offsets
from rebandit.errors import InputError
from rebandit.kernels.jit import kernel
from rebandit.kernels.protocol import State, accepts, offer, select, teach, update, update_all
from rebandit.kernels.slots import MOST_MODEL_BYTES
from rebandit.policies._wrapper import Wrapper
from rebandit.policies.base import Problem
from rebandit.policies.learner import KINDS, StoredPolicy

_TAKEN, _DELIVERED = range(2)
_STORED = ("contexts", "arms", "rewards", "pools", "counts")


class WaitingRewards(NamedTuple):
    """Step t waits in row t % (batch + delay). A pool is kept as its size and then its arms."""

    inner: Any
    contexts: Floats
    arms: Indices
    rewards: Floats  # the one reward in column 0, or with full information every arm's
    pools: Indices
    run_pool: Indices
    inner_pool: Indices  # the pool that the inner state was last offered
    counts: Offsets
    batch: int
    delay: int

    def offer(self, pool: Indices) -> None:
        self.run_pool[0] = len(pool)
        for place in range(len(pool)):
            self.run_pool[1 + place] = pool[place]
        _offer_inner(self, self.run_pool)

    def select(self, context: Floats, pool: Indices) -> int:
        return select(self.inner, context, pool)

    def accepts(self, context: Floats, pool: Indices, arm: int) -> bool:
        return accepts(self.inner, context, pool, arm)

    def teach(self, context: Floats, arm: int, reward: float) -> None:
        teach(self.inner, context, arm, reward)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        row = _take_step(self, context)
        self.arms[row], self.rewards[row, 0] = arm, reward
        for _ in range(_due(self)):
            row = _next_due(self)
            update(self.inner, self.contexts[row], int(self.arms[row]), self.rewards[row, 0])
        _offer_inner(self, self.run_pool)

    def update_all(self, context: Floats, pool: Indices, rewards: Floats) -> None:
        row = _take_step(self, context)
        for arm in pool:
            self.rewards[row, arm] = rewards[arm]
        for _ in range(_due(self)):
            row = _next_due(self)
            old_pool = self.inner_pool[1 : 1 + self.inner_pool[0]]
            update_all(self.inner, self.contexts[row], old_pool, self.rewards[row])
        _offer_inner(self, self.run_pool)


@kernel
def _take_step(state: WaitingRewards, context: Floats) -> int:
    row = state.counts[_TAKEN] % len(state.arms)
    state.counts[_TAKEN] += 1
    for feature in range(state.contexts.shape[1]):
        state.contexts[row, feature] = context[feature]
    for place in range(1 + state.run_pool[0]):
        state.pools[row, place] = state.run_pool[place]
    return row


@kernel
def _due(state: WaitingRewards) -> int:
    """How many rewards arrive before the next step."""
    if state.counts[_TAKEN] % state.batch:
        return 0
    return state.counts[_TAKEN] - state.delay - state.counts[_DELIVERED]


@kernel
def _next_due(state: WaitingRewards) -> int:
    row = state.counts[_DELIVERED] % len(state.arms)
    state.counts[_DELIVERED] += 1
    _offer_inner(state, state.pools[row])
    return row


@kernel
def _offer_inner(state: WaitingRewards, pool: Indices) -> None:
    """Offer the inner state a pool, unless that is the one it has."""
    same = True
    for place in range(1 + pool[0]):
        same &= state.inner_pool[place] == pool[place]
        state.inner_pool[place] = pool[place]
    if not same:
        offer(state.inner, state.inner_pool[1 : 1 + pool[0]])


@dataclass(frozen=True)
class Delayed(Wrapper):
    """Step t's reward arrives before the first step s > t + `delay` with s % `batch` == 0.

    Steps count from 0, and are the learner's own: under replay, the accepted events.

    Parameters
    ----------
    policy : Policy
        Any policy. The result is compiled if it is.
    batch : int
        The policy learns once in so many steps.
    delay : int
        The steps that pass before a reward is known.

    Examples
    --------
    >>> from rebandit import UCB, simulate
    >>> rewards = np.tile([0.0, 1.0], (5, 1))
    >>> simulate(Delayed(UCB(), batch=3), np.ones((5, 1)), rewards).actions.tolist()
    [0, 0, 0, 1, 1]
    """

    batch: int = 1
    delay: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "batch", checks.count("batch", self.batch))
        object.__setattr__(self, "delay", checks.count("delay", self.delay, low=0))

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        rows, n_arms = self.batch + self.delay, problem.n_arms
        width = problem.n_features * self.uses_context
        if rows * (8 * width + 12 * n_arms + 8) > MOST_MODEL_BYTES:
            raise InputError(
                f"{rows:,} waiting rewards would take more than the limit of "
                f"{MOST_MODEL_BYTES // 2**30} GiB: lower batch or delay"
            )
        return WaitingRewards(
            self.policy.new_state(problem, rng),
            np.zeros((rows, width)),
            np.zeros(rows, dtype=np.int32),
            np.zeros((rows, n_arms)),
            np.zeros((rows, 1 + n_arms), dtype=np.int32),
            np.zeros(1 + n_arms, dtype=np.int32),
            np.zeros(1 + n_arms, dtype=np.int32),
            np.zeros(2, dtype=np.int64),
            self.batch,
            self.delay,
        )

    def learnt(self, state: Any) -> Arrays:
        return self._joined(_waiting(state), self.policy.learnt(state.inner))

    def restore(self, state: Any, arrays: Arrays) -> None:
        n_arms, (taken, delivered) = state.rewards.shape[1], arrays["counts"]
        indices = (arrays["arms"], arrays["pools"][:, 1:], arrays["pools"][:, 0] - 1)
        in_range = all(
            each.min() >= -(each is indices[2]) and each.max() < n_arms for each in indices
        )
        if not (in_range and 0 <= delivered <= taken < delivered + len(state.arms)):
            raise InputError("this stored learner is damaged: its waiting rewards do not fit")
        super().restore(state, {name: arrays[name] for name in _STORED})
        self._restore_inner(state, arrays)

    def stored(self, state: Any) -> StoredPolicy:
        kind, settings, arrays = self.policy.stored(state.inner)
        own = {"kind": kind, "settings": settings, "batch": self.batch, "delay": self.delay}
        return StoredPolicy("Delayed", own, self._joined(_waiting(state), arrays))


KINDS["Delayed"] = lambda kind, settings, **own: Delayed(KINDS[kind](**settings), **own)


def _waiting(state: WaitingRewards) -> Arrays:
    return {name: getattr(state, name) for name in _STORED}
