"""What a loop may ask of a policy's state.

Loops call `select(state, ...)`, which reaches the state's method from compiled code and from Python
alike. A state may also have the methods whose defaults are below.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, Protocol, cast

from numba import njit, types
from numba.extending import overload

from rebandit.checks import Floats, Indices
from rebandit.kernels.jit import INLINED, Function, is_builtin


class State(Protocol):
    """A policy in mid-run. A NamedTuple of arrays and numbers is compiled; others are not."""

    def select(self, context: Floats, pool: Indices) -> int: ...

    def update(self, context: Floats, arm: int, reward: float) -> None: ...


@cache
def _compile_foreign(method: Callable[..., Any]) -> Any:
    """A user's method may allocate, and has its indices checked."""
    return njit(no_cpython_wrapper=True, _nrt=True, boundscheck=True)(method)


def state_method(default: Function) -> Function:
    """Make a function that calls its first argument's method of the same name, or `default`."""
    name = default.__name__

    @wraps(default)
    def call(state: State, *arguments: Any) -> Any:
        return getattr(type(state), name, default)(state, *arguments)

    del call.__wrapped__

    @overload(call, jit_options=INLINED, strict=False)
    def _resolve(state: types.BaseNamedTuple, *arguments: Any) -> Callable[..., Any]:
        owner = state.instance_class
        if is_builtin(owner) or not hasattr(owner, name):
            return getattr(owner, name, default)
        method = _compile_foreign(getattr(owner, name))

        def forward(state: State, *arguments: Any) -> Any:
            return method(state, *arguments)

        forward.__qualname__ = f"{owner.__name__}.{name}"
        return forward

    return cast(Function, call)


@state_method
def select(state: State, context: Floats, pool: Indices) -> int:
    """The arm to play, one of `pool`, which is sorted."""
    raise NotImplementedError("a policy's state needs a select method")


@state_method
def update(state: State, context: Floats, arm: int, reward: float) -> None:
    """Learn from the reward that `arm` gave."""
    raise NotImplementedError("a policy's state needs an update method")


@state_method
def offer(state: State, pool: Indices) -> None:
    """Take the pool of the calls that follow. Called first, and whenever it may have changed."""


@state_method
def accepts(state: State, context: Floats, pool: Indices, arm: int) -> bool:
    """Whether `select` would give `arm`. A state may answer sooner, but never differently."""
    return select(state, context, pool) == arm


@state_method
def update_all(state: State, context: Floats, pool: Indices, rewards: Floats) -> None:
    """Learn from the reward of every arm in the pool; `rewards` is indexed by arm."""
    for arm in pool:
        update(state, context, arm, rewards[arm])


@state_method
def teach(state: State, context: Floats, arm: int, reward: float) -> None:
    """Learn from an event of the past, which is no step of the run."""
    update(state, context, arm, reward)
