"""A user's learner as a state: guards around its two methods, and its attributes as arrays.

The learner gets its own copy of each context, and the arm that it selects is checked.
"""

import operator
import random
import warnings
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from rebandit import checks
from rebandit._utils.user_code import call_user_code
from rebandit.checks import Arrays, Floats, Indices
from rebandit.errors import InputError
from rebandit.kernels.protocol import State

_WATCHED_CALLS = 20
_ASK_FOR_POOL = (
    "Arms are numbered from 0; define select(context, pool) to learn which are on offer, and not "
    "yet on the page."
)
_serial = count()


class InterpretedState:
    """Any Python object with `select` and `update`. The loops run it without compiling.

    Version 1 pickles name this class and its `learner`.
    """

    def __init__(self, learner: Any, pool_style: str) -> None:
        self.learner = learner
        self._pool_style = pool_style
        self._offered: frozenset[int] = frozenset()
        self._watched = 0

    def offer(self, pool: Indices) -> None:
        self._offered = frozenset(pool.tolist())

    def select(self, context: Floats, pool: Indices) -> int:
        watched = self._watched < _WATCHED_CALLS
        before = _global_randomness() if watched else None
        if self._pool_style == "position":
            answer = call_user_code(self.learner.select, context.copy(), pool.copy())
        elif self._pool_style == "keyword":
            answer = call_user_code(self.learner.select, context.copy(), pool=pool.copy())
        else:
            answer = call_user_code(self.learner.select, context.copy())
        if watched:
            self._watch(before)
        try:
            arm = operator.index(answer)
        except TypeError:
            arm = -1
        if arm not in self._offered or isinstance(answer, bool):
            raise InputError(
                f"{type(self.learner).__name__}.select returned {answer!r}, but must return an "
                f"integer from the pool {np.array2string(pool, threshold=12, separator=', ')}. "
                f"{_ASK_FOR_POOL * (self._pool_style == 'none')}".strip()
            )
        return arm

    def update(self, context: Floats, arm: int, reward: float) -> None:
        call_user_code(self.learner.update, context.copy(), int(arm), float(reward))

    def _watch(self, before: object) -> None:
        self._watched += 1
        if before != _global_randomness():
            self._watched = _WATCHED_CALLS
            warnings.warn(
                f"{type(self.learner).__name__} draws from a global random generator, which seed= "
                "does not control. Give its constructor an argument rng, and draw from that.",
                stacklevel=1,
            )


def _global_randomness() -> object:
    state: Any = np.random.get_state(legacy=False)["state"]  # noqa: NPY002
    return random.getstate(), [np.asarray(part).tobytes() for part in state.values()]


def compiled_state(learner: Any, n_features: int, pool_style: str) -> State:
    """A NamedTuple of arrays inside a guard that the loops compile, and never cache on disk.

    Version 1 pickles call this by name.
    """
    owner = type(learner)
    kind = None
    if not numba.config.DISABLE_JIT:
        for name, value in learner._asdict().items():
            try:
                numba.typeof(value)
            except (ValueError, NumbaError):
                raise InputError(
                    f"{owner.__name__}.{name} is a {type(value).__name__}, but a compiled policy "
                    "holds only numeric arrays, numbers and a NumPy Generator. For anything else, "
                    "use an ordinary class in place of the NamedTuple."
                ) from None
        kind = numba.typeof(learner)
    guard = _guard_class(owner.__name__, kind, owner.select, owner.update, pool_style != "none")
    return guard(learner, np.zeros(n_features))


@lru_cache(maxsize=128)
def _guard_class(name: str, kind: Any, select: Any, update: Any, takes_pool: bool) -> Any:
    """Keyed on the functions themselves, so a class defined anew never meets the old one's code."""
    features, arms = numba.float64[::1], numba.typeof(checks.frozen([], np.int32))
    choose = _compile(name, select, (kind, features, *[arms] * takes_pool))
    learn = _compile(name, update, (kind, features, numba.int64, numba.float64))
    if kind is not None:
        returned = choose.nopython_signatures[0].return_type
        if not isinstance(returned, numba.types.Integer):
            raise InputError(f"{name}.select must always return an integer, not {returned}")
    outside = f"{name}.select returned an arm outside the pool. {_ASK_FOR_POOL * (not takes_pool)}"
    outside = outside.strip()

    class Guard(NamedTuple):
        learner: Any
        context: Floats

        def select(self, context: Floats, pool: Indices) -> int:
            for feature in range(len(context)):
                self.context[feature] = context[feature]
            if takes_pool:
                arm = np.int64(choose(self.learner, self.context, pool))
            else:
                arm = np.int64(choose(self.learner, self.context))
            if 0 <= arm < len(pool) and pool[arm] == arm:
                return arm  # type: ignore[return-value]
            for member in pool:
                if member == arm:
                    return arm  # type: ignore[return-value]
            raise InputError(outside)

        def update(self, context: Floats, arm: int, reward: float) -> None:
            for feature in range(len(context)):
                self.context[feature] = context[feature]
            learn(self.learner, self.context, np.int64(arm), reward)

    # numba tells tuples apart by name in places, so no two guards share one.
    Guard.__name__ = f"Guard{next(_serial)}"
    return Guard


def _compile(name: str, method: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    if signature[0] is None:
        return method
    try:
        function = getattr(method, "py_func", method)
        return numba.njit([signature], boundscheck=True, error_model="numpy")(function)
    except (NumbaError, UnsupportedBytecodeError) as error:
        raise InputError(
            f"{name} is a NamedTuple, so it is compiled, but numba cannot compile its "
            f"{method.__name__}. Fix the error below, or use an ordinary class.\n{error}"
        ) from None


def numeric_attributes(learner: Any) -> Arrays:
    """The numeric attributes, as arrays. Any other that could hold something learnt is refused."""
    found = {}
    for name, value in _attributes(learner).items():
        if value is None or callable(value) or isinstance(value, str | np.random.Generator):
            continue
        try:
            found[name] = np.array(value)
        except ValueError:
            found[name] = np.array(None)
        if found[name].dtype.kind not in "biuf":
            raise InputError(
                f"{type(learner).__name__}.{name} is a {type(value).__name__}, but an agent can be "
                "saved or given a new arm only if its policy holds numbers and arrays of them. "
                "Keep what it learns in arrays."
            )
    return found


def set_attributes(learner: Any, arrays: Arrays) -> None:
    """The inverse of `numeric_attributes`, on a fresh learner. Each keeps its type."""
    for name, values in arrays.items():
        fresh = _attributes(learner).get(name)
        if isinstance(learner, tuple):
            if isinstance(fresh, np.ndarray) and fresh.flags.writeable:
                fresh[...] = values
        elif isinstance(fresh, list) and fresh and isinstance(fresh[0], np.ndarray):
            setattr(learner, name, list(values.copy()))
        elif isinstance(fresh, np.ndarray) or (fresh is None and values.ndim):
            setattr(learner, name, values.copy())
        else:
            setattr(learner, name, values.tolist())


def _attributes(learner: Any) -> dict[str, Any]:
    if isinstance(learner, tuple):
        return dict(zip(learner._fields, learner, strict=True))  # type: ignore[attr-defined]
    slots = {name: getattr(learner, name) for name in getattr(learner, "__slots__", ())}
    return slots | getattr(learner, "__dict__", {})
