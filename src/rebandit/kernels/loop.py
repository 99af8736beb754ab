"""A loop written once and compiled for each kind of policy state that it meets."""

import threading
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, cast

import numba
from filelock import FileLock

from rebandit.kernels.cache import kernel_folder
from rebandit.kernels.jit import OPTIONS, Function, is_builtin

_compiling = threading.RLock()


def is_compiled(state: object) -> bool:
    """Whether loops over this state run as machine code. Any other object is interpreted."""
    return isinstance(state, tuple) and hasattr(state, "_fields") and not numba.config.DISABLE_JIT


class Loop:
    """Decorator for a function `(state, *data, *steps)` that drives a policy's state."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._entries: dict[tuple[Any, ...], Callable[..., Any]] = {}
        self._dispatchers: list[Any] = []  # machine code is freed with its dispatcher

    def bind(self, state: Any, *data: Any) -> Callable[..., Any]:
        """The loop with its leading arguments fixed. Those that remain must be integers."""
        if not is_compiled(state):
            return partial(self._function, state, *data)
        steps = self._function.__code__.co_argcount - 1 - len(data)
        signature = (*map(numba.typeof, (state, *data)), *[numba.int64] * steps)
        if signature not in self._entries:
            with _compiling:
                if signature not in self._entries:
                    self._entries[signature] = self._compile(type(state), signature)
        return partial(self._entries[signature], state, *data)

    def _compile(self, state_class: type, signature: tuple[Any, ...]) -> Callable[..., Any]:
        source: Any = self._function
        name = f"{source.__name__.strip('_')}_{state_class.__name__.strip('_')}"
        # A copy under its own name gets its own cache index, which no other state can disturb.
        function = FunctionType(source.__code__, source.__globals__, name)
        function.__qualname__ = name
        folder = None
        if is_builtin(state_class):
            folder = kernel_folder(name, source.__module__, state_class.__module__, __name__)
        dispatcher = _build(function, signature, folder, OPTIONS)
        self._dispatchers.append(dispatcher)
        return dispatcher.get_overload(signature)


def standalone(function: Function) -> Function:
    """Decorator for a cached kernel that takes no policy. It is called from Python only."""
    built: dict[tuple[Any, ...], Any] = {}

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if numba.config.DISABLE_JIT:
            return function(*arguments)
        signature = tuple(map(numba.typeof, arguments))
        with _compiling:
            if signature not in built:
                folder = kernel_folder(function.__name__.strip("_"), function.__module__, __name__)
                built[signature] = _build(function, signature, folder, {"error_model": "numpy"})
        return built[signature](*arguments)

    return cast(Function, call)


def _build(
    function: Callable[..., Any],
    signature: tuple[Any, ...],
    folder: Path | None,
    options: dict[str, Any],
) -> Any:
    if folder is None:
        return numba.njit([signature], nogil=True, **options)(function)
    # numba reads this setting once, as the function is decorated; other libraries keep their own.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = previous
    # Jobs that start together wait for the first to compile, and then load its work.
    with FileLock(folder / "lock"):
        dispatcher.compile(signature)
    return dispatcher
