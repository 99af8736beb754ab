"""Driving a policy's state from Python, one event at a time."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rebandit import checks
from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import offer, select, update
from rebandit.logs.pools import one_pool

_OFFER, _SELECT, _UPDATE = range(3)


@Loop
def _step(
    state: Any,
    context: Floats,
    reward: Floats,
    arms: Indices,
    action: int,
    n_offered: int,
    arm: int,
) -> int:
    pool = arms[:n_offered]
    if action == _SELECT:
        return select(state, context, pool)
    if action == _UPDATE:
        update(state, context, arm, reward[0])
    else:
        offer(state, pool)
    return -1


class Learner:
    """A policy in mid-run, made by `policy.start`. It can be pickled and resumed.

    >>> from rebandit import LinUCB
    >>> learner = LinUCB(alpha=0.1).start(n_arms=3, n_features=2)
    >>> learner.update([1.0, 0.5], 2, 1.0)
    >>> learner.select([1.0, 0.4]), learner.select([1.0, 0.4], pool=[0, 1])
    (2, 0)
    """

    # Raised when a state's layout changes, with a migration from the versions before it.
    _FORMAT_VERSION = 1

    def __init__(self, state: Any, n_arms: int, n_features: int) -> None:
        self.n_arms = n_arms
        self.n_features = n_features
        self._state = state
        self._context = np.zeros(n_features)
        self._reward = np.zeros(1)
        self._every_arm = np.arange(n_arms, dtype=np.int32)
        self._arms = self._every_arm.copy()
        self._n_offered = 0
        self._step: Callable[[int, int, int], int] = _step.bind(
            state, self._context, self._reward, checks.frozen(self._arms, np.int32)
        )
        self._offer(self._every_arm)

    def select(self, context: ArrayLike, pool: Iterable[int] | None = None) -> int:
        """The arm to play, among `pool` or else among all arms."""
        self._read(context)
        self._offer(self._every_arm if pool is None else one_pool("pool", pool, self.n_arms))
        return int(self._step(_SELECT, self._n_offered, 0))

    def update(
        self, context: ArrayLike, arm: int, reward: float, pool: Iterable[int] | None = None
    ) -> None:
        """Learn from an event. Its pool, which pseudo-rewards need, defaults to the latest one."""
        self._read(context)
        if checks.count("arm", arm, low=0) >= self.n_arms:
            raise InputError(f"arm must be from 0 to {self.n_arms - 1}, not {arm}")
        self._reward[0] = checks.number(
            "reward",
            float(reward) if isinstance(reward, bool | np.bool_) else reward,
            -checks.LARGEST_VALUE,
            checks.LARGEST_VALUE,
        )
        if pool is not None:
            offered = one_pool("pool", pool, self.n_arms)
            if arm not in offered:
                raise InputError(f"arm {arm} is not in the pool")
            self._offer(offered)
        elif arm not in self._pool:
            self._offer(np.union1d(self._pool, [arm]))
        self._step(_UPDATE, self._n_offered, int(arm))

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": self._FORMAT_VERSION,
            "arguments": (self._state, self.n_arms, self.n_features),
            "pool": self._pool,
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if saved["version"] > self._FORMAT_VERSION:
            raise InputError("this learner was saved by a later rebandit: upgrade to load it")
        Learner.__init__(self, *saved["arguments"])
        self._offer(saved["pool"])

    @property
    def _pool(self) -> Indices:
        return self._arms[: self._n_offered]

    def _offer(self, pool: Indices) -> None:
        if not np.array_equal(pool, self._pool):
            self._arms[: len(pool)] = pool
            self._n_offered = len(pool)
            self._step(_OFFER, self._n_offered, 0)

    def _read(self, context: ArrayLike) -> None:
        values = checks.finite_array("context", context, ("features",))
        if len(values) != self.n_features:
            raise InputError(f"context must have {self.n_features} features, not {len(values)}")
        self._context[:] = values
