"""A policy that sees a log's features and rewards in standard units."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rebandit.checks import Arrays, Floats, Indices, Mask
from rebandit.errors import InputError
from rebandit.kernels.jit import kernel
from rebandit.kernels.protocol import State, offer, select, teach, update
from rebandit.logs.contexts import Contexts, dense_blocks
from rebandit.logs.log import Log, row_weights
from rebandit.policies._wrapper import Wrapper
from rebandit.policies.base import Policy, Problem
from rebandit.policies.learner import KINDS, StoredPolicy

_OF_FEATURES: WeakKeyDictionary[Log, tuple[Contexts, Floats]] = WeakKeyDictionary()


class Rescaling(NamedTuple):
    """`units` has a row of centres and one of scales, for each feature and then the reward."""

    inner: Any
    units: Floats
    context: Floats

    def offer(self, pool: Indices) -> None:
        offer(self.inner, pool)

    def select(self, context: Floats, pool: Indices) -> int:
        _rescale(self, context)
        return select(self.inner, self.context, pool)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        _rescale(self, context)
        update(self.inner, self.context, arm, (reward - self.units[0, -1]) / self.units[1, -1])

    def teach(self, context: Floats, arm: int, reward: float) -> None:
        _rescale(self, context)
        teach(self.inner, self.context, arm, (reward - self.units[0, -1]) / self.units[1, -1])


@kernel
def _rescale(state: Rescaling, context: Floats) -> None:
    for at in range(len(state.context)):
        state.context[at] = (context[at] - state.units[0, at]) / state.units[1, at]


@dataclass(frozen=True)
class Scaled(Wrapper):
    """Gives a policy the rewards and numeric features with the log's mean 0 and variance 1.

    Its choices then do not depend on their units. A feature of two values becomes 0 or 1. Features
    are centred only if one is constant, since the policy has no intercept otherwise.

    Parameters
    ----------
    policy : Policy
        Any that takes negative rewards. The result is compiled if it is.

    Examples
    --------
    >>> from rebandit import LinUCB, train
    >>> log = Log(np.ones((200, 1)), [0] * 50 + [1] * 150, [0.001] * 50 + [0.002] * 150)
    >>> [train(policy, log).choose([1.0]).arm for policy in (LinUCB(), Scaled(LinUCB()))]
    [0, 1]
    """

    _units: Floats | None = field(default=None, repr=False, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.assumes_unit_rewards:
            raise InputError(
                f"{self.policy!r} needs rewards in [0, 1], and Scaled gives it others. To scale "
                "the features alone, read the log with the option scale (--scale)."
            )
        inner = self.policy
        while isinstance(inner, Wrapper):
            if isinstance(inner, Scaled):
                raise InputError(f"{self.policy!r} is scaled already. Use Scaled once.")
            inner = inner.policy
        if self.policy.earlier_logs:
            raise InputError(
                "the warm start would learn from unscaled events. Put Scaled inside WarmStart: in "
                "the command, +scaled before +warmstart."
            )

    def for_log(self, log: Log, only: Mask | None = None) -> Policy:
        if self._units is not None:
            return self
        weights = row_weights(log) * (True if only is None else only)
        weights = weights if weights.any() else row_weights(log)
        centre = np.average(log.rewards, weights=weights)
        spread = np.sqrt(np.average((log.rewards - centre) ** 2, weights=weights))
        features = _feature_units(log) if self.uses_context else np.empty((2, 0))
        varies = spread > 1e-12 * abs(centre)
        return replace(self, _units=np.column_stack([features, [centre, spread if varies else 1]]))

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        if self._units is None and problem.arm_names is None:
            raise InputError(
                "Scaled takes its units from a log, and there is none here. Scale the contexts and "
                "rewards yourself, and give the policy alone."
            )
        width = problem.n_features * self.uses_context
        # A saved agent's units come with what it has learnt.
        units = np.ones((2, width + 1)) if self._units is None else self._units.copy()
        return Rescaling(self.policy.new_state(problem, rng), units, np.zeros(width))

    def learnt(self, state: Any) -> Arrays:
        return self._joined({"units": state.units}, self.policy.learnt(state.inner))

    def restore(self, state: Any, arrays: Arrays) -> None:
        state.units[...] = arrays["units"]
        self._restore_inner(state, arrays)

    def stored(self, state: Any) -> StoredPolicy:
        kind, settings, arrays = self.policy.stored(state.inner)
        own = {"kind": kind, "settings": settings}
        return StoredPolicy("Scaled", own, self._joined({"units": state.units}, arrays))


KINDS["Scaled"] = lambda kind, settings: Scaled(KINDS[kind](**settings))


def _feature_units(log: Log) -> Floats:
    if log not in _OF_FEATURES or _OF_FEATURES[log][0] is not log.contexts:
        unchanged = np.repeat([[0.0], [1.0]], log.n_features, axis=1)
        _OF_FEATURES[log] = log.contexts, unchanged if log._is_binary else _measure(log.contexts)
    return _OF_FEATURES[log][1]


def _measure(contexts: Contexts) -> Floats:
    low, high, sums = np.array(contexts[0]), np.array(contexts[0]), np.zeros(contexts.shape[1])
    for block in dense_blocks(contexts):
        low, high = np.minimum(low, block.min(axis=0)), np.maximum(high, block.max(axis=0))
        sums += block.sum(axis=0)
    means, squares, two_valued = sums / len(contexts), np.zeros(len(low)), low < high
    for block in dense_blocks(contexts):
        squares += np.square(block - means).sum(axis=0)
        two_valued &= ((block == low) | (block == high)).all(axis=0)
    centres = np.where(low == high, 0, np.where(two_valued, low, means))
    scales = np.where(two_valued, high - low, np.sqrt(squares / len(contexts)))
    if not low[low == high].any():
        centres, scales = 0 * centres, np.hypot(centres, scales)
    scales = np.where(low == high, low, scales)
    return np.array([centres, np.where(scales == 0, 1, scales)])
