"""A learner: a policy's state, driven from Python one event at a time, and its stored form.

That form is a version, a kind of policy, its settings and named arrays. It is made of plain values,
so any release can read the version before it meets anything unknown, and it says nothing of how the
kernels lay a state out.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rebandit import checks
from rebandit._utils import seeds
from rebandit.checks import Arrays, Floats, Indices
from rebandit.errors import InputError
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import State, offer, select, update
from rebandit.logs.coding import Coding
from rebandit.logs.log import as_arm_features
from rebandit.logs.pools import one_pool
from rebandit.policies import _version1
from rebandit.policies._problem import Problem

_OFFER, _SELECT, _UPDATE = range(3)
MOST_DRAWS = 32
FORMAT_VERSION = 2
# What makes the policy of each kind from its settings. Built-in classes enter themselves.
KINDS: dict[str, Callable[..., Any]] = {}
_HOLDS_NO_GENERATOR = (np.ndarray, int, float, str, type, ModuleType)
_MIGRATIONS = {1: _version1.migrate}


class StoredPolicy(NamedTuple):
    """All that a policy in mid-run is, but for its random stream and its latest pool."""

    kind: str
    settings: dict[str, Any]
    arrays: Arrays


def _up_to_date(saved: dict[str, Any]) -> dict[str, Any]:
    """A learner stored by any release so far, in the present form."""
    while saved["version"] in _MIGRATIONS:
        saved = _MIGRATIONS[saved["version"]](saved)
    if saved["version"] != FORMAT_VERSION or saved["kind"] not in KINDS:
        raise InputError("this learner was saved by a later rebandit: upgrade to load it")
    return saved


def _generators(value: Any, visited: set[int], depth: int = 8) -> Iterator[Any]:
    """Those among a state's attributes, and among theirs."""
    if id(value) in visited or not depth or isinstance(value, _HOLDS_NO_GENERATOR):
        return
    visited.add(id(value))
    if isinstance(value, np.random.Generator | np.random.RandomState | random.Random):
        yield value
        return
    parts: Any = value.values() if isinstance(value, dict) else value
    if not isinstance(value, dict | list | tuple):
        slots = (getattr(value, name, None) for name in getattr(value, "__slots__", ()))
        parts = [*slots, *getattr(value, "__dict__", {}).values()]
    for part in parts:
        yield from _generators(part, visited, depth - 1)


@Loop
def _step(
    state: State,
    context: Floats,
    reward: Floats,
    arms: Indices,
    drawn: Indices,
    action: int,
    n_offered: int,
    number: int,
) -> None:
    """`number` is how many arms to select, or the arm to update."""
    pool = arms[:n_offered]
    if action == _SELECT:
        for draw in range(number):
            drawn[draw] = select(state, context, pool)
    elif action == _UPDATE:
        update(state, context, number, reward[0])
    else:
        offer(state, pool)


class Learner:
    """A policy in mid-run, made by `policy.start`. It can be pickled and resumed.

    >>> from rebandit import LinUCB
    >>> learner = LinUCB(alpha=0.1).start(n_arms=3, n_features=2)
    >>> learner.update([1.0, 0.5], 2, 1.0)
    >>> learner.select([1.0, 0.4]), learner.select([1.0, 0.4], pool=[0, 1])
    (2, 0)
    """

    def __init__(self, policy: Any, problem: Problem, seed: int = 0) -> None:
        self._policy, self._problem = policy, problem
        self._rng = seeds.generator(seed, "policy")
        self._state = policy.new_state(problem, self._rng)
        self._context, self._reward = np.zeros(problem.n_features), np.zeros(1)
        self._every_arm = np.arange(problem.n_arms, dtype=np.int32)
        self._arms, self._drawn = self._every_arm.copy(), np.zeros(MOST_DRAWS, dtype=np.int32)
        self._n_offered = 0
        buffers = (self._context, self._reward, checks.frozen(self._arms, np.int32), self._drawn)
        self._step: Callable[[int, int, int], None] = _step.bind(self._state, *buffers)
        self._offer(self._every_arm)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("n_arms", "n_features"):
            raise InputError(
                f"a learner's {name} cannot change. To add arms, use an agent: rebandit.train"
            )
        super().__setattr__(name, value)

    @property
    def n_arms(self) -> int:
        return self._problem.n_arms

    @property
    def n_features(self) -> int:
        return self._problem.n_features

    def select(self, context: ArrayLike, pool: Iterable[int] | None = None) -> int:
        """Choose an arm.

        Parameters
        ----------
        context : array of shape (d,)
        pool : list of arms, or a mask over them, optional
            The arms on offer; by default all.

        Returns
        -------
        int
            The arm to play.
        """
        self._read(context)
        self._offer(self._every_arm if pool is None else one_pool("pool", pool, self.n_arms))
        return self._draw(1)[0]

    def update(
        self, context: ArrayLike, arm: int, reward: float, pool: Iterable[int] | None = None
    ) -> None:
        """Learn from an event.

        Parameters
        ----------
        context : array of shape (d,)
        arm : int
            The arm that was played, which need not be the one that `select` gave.
        reward : float
        pool : list of arms, or a mask over them, optional
            The arms that were on offer, which pseudo-rewards need; by default the latest pool.
        """
        self._read(context)
        if checks.count("arm", arm, low=0) >= self.n_arms:
            raise InputError(f"arm must be from 0 to {self.n_arms - 1}, not {arm}")
        value = float(reward) if isinstance(reward, bool | np.bool_) else reward
        largest = checks.LARGEST_VALUE
        self._reward[0] = checks.number("reward", value, -largest, largest)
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
            "version": FORMAT_VERSION,
            **self._policy.stored(self._state)._asdict(),
            "n_arms": self.n_arms,
            "n_features": self.n_features,
            "rng": self._rng.bit_generator.state,
            "pool": self._pool,
            "arm_features": self._problem.arm_features,
            "arm_names": self._problem.arm_names,
            "coding": self._problem.coding and self._problem.coding.plain(),
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        try:
            saved = _up_to_date(saved)
            n_arms = checks.count("n_arms", saved["n_arms"], most=checks.MOST_ARMS)
            problem = Problem(
                n_arms,
                saved["n_features"],
                arm_features=as_arm_features(saved.get("arm_features"), n_arms),
                arm_names=saved.get("arm_names"),
                coding=saved.get("coding") and Coding.from_plain(saved["coding"]),
            )
            Learner.__init__(self, KINDS[saved["kind"]](**saved["settings"]), problem)
            self._resume(saved["arrays"], saved["rng"], saved["pool"])
        except InputError:
            raise
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"this stored learner is damaged ({error!r})") from None

    def _resume(self, arrays: Arrays, stream: Any, pool: Iterable[int]) -> None:
        """Take on what was stored, once it is clear that it fits this problem."""
        fresh = self._policy.stored(self._state).arrays
        for name in fresh.keys() & arrays.keys():
            if np.shape(arrays[name]) != fresh[name].shape:
                raise InputError(
                    f"this stored learner is damaged: its {name} has shape "
                    f"{np.shape(arrays[name])}, which does not fit {self.n_arms} arms and "
                    f"{self.n_features} features"
                )
        self._policy.restore(self._state, arrays)
        if stream is not None:
            self._rng.bit_generator.state = stream
        self._n_offered = 0
        self._offer(one_pool("pool", pool, self.n_arms))

    def _resized(self, problem: Problem) -> "Learner":
        """A learner of more or fewer arms, whose arrays share their leading corner with these."""
        other, shrinks = Learner(self._policy, problem), problem.n_arms < self.n_arms
        arrays = self._policy.learnt(other._state)
        for name, values in self._policy.learnt(self._state).items():
            fresh = arrays.get(name, values)
            if shrinks:
                arrays[name] = values[tuple(map(slice, fresh.shape))]
            elif fresh.ndim != values.ndim or np.less_equal(fresh.shape, values.shape).all():
                arrays[name] = values
            else:
                arrays[name] = fresh.astype(np.result_type(fresh, values))
                arrays[name][tuple(map(slice, values.shape))] = values
        other._resume(arrays, None, self._pool)
        other._reseed(self._rng)
        return other

    def _reseed(self, source: np.random.Generator) -> None:
        """Go on from this stream, also in any generators that a user's learner has made itself."""
        self._rng.bit_generator.state = source.bit_generator.state
        if self._policy.learns:
            for each in _generators(self._state, {id(self._rng)}):
                seed = int(self._rng.integers(2**32))
                if isinstance(each, np.random.Generator):
                    each.bit_generator.state = type(each.bit_generator)(seed).state
                else:
                    each.seed(seed)

    def _draw(self, count: int) -> list[int]:
        """So many selections, for the context and the pool that are in place."""
        self._step(_SELECT, self._n_offered, count)
        return self._drawn[:count].tolist()

    @property
    def _pool(self) -> Indices:
        return self._arms[: self._n_offered]

    def _offer(self, pool: Indices) -> None:
        if pool.dtype != np.int32 or pool.tobytes() != self._pool.tobytes():
            self._arms[: len(pool)] = pool
            self._n_offered = len(pool)
            self._offer_again()

    def _offer_again(self) -> None:
        self._step(_OFFER, self._n_offered, 0)

    def _read(self, context: ArrayLike) -> None:
        values = checks.finite_array("context", context, ("features",))
        if len(values) != self.n_features:
            raise InputError(f"context must have {self.n_features} features, not {len(values)}")
        self._context[:] = values
