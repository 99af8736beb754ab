"""A loop written once and compiled for each kind of policy state that it meets."""

import ast
import gc
import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial, wraps
from pathlib import Path
from types import FunctionType, NoneType
from typing import Any, cast

import numba
import numpy as np

from rebandit._utils.files import write_text
from rebandit._utils.fingerprint import without_docstrings
from rebandit._utils.user_code import call_user_code
from rebandit.kernels.cache import kernel_folder, sealed
from rebandit.kernels.jit import OPTIONS, Function, is_builtin
from rebandit.kernels.protocol import State

_compiling = threading.RLock()


def is_compiled(state: object) -> bool:
    """Whether loops over this state run as machine code. Any other object is interpreted."""
    named = (isinstance(each, tuple) and hasattr(each, "_fields") for each in _layers(state))
    return all(named) and not numba.config.DISABLE_JIT


def _layers(state: Any) -> list[Any]:
    """A state, and those that it wraps as its field `inner`."""
    return [state, *_layers(state.inner)] if hasattr(state, "inner") else [state]


class Loop:
    """Decorator for a function `(state, *data, *steps)` that drives a policy's state."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._by_signature: dict[tuple[Any, ...], Callable[..., Any]] = {}
        # Quicker to look up. Several kinds may share a signature, which compiles only once.
        self._by_kind: dict[tuple[Any, ...], Callable[..., Any]] = {}
        self._dispatchers: list[Any] = []  # machine code is freed with its dispatcher

    def bind(self, state: State, *data: Any) -> Callable[..., Any]:
        """The loop with its leading arguments fixed. Those that remain must be integers."""
        if not is_compiled(state):
            return partial(self._function, state, *data)
        kinds = _kind((state, *data))
        if kinds not in self._by_kind:
            steps = self._function.__code__.co_argcount - 1 - len(data)
            signature = (*map(numba.typeof, (state, *data)), *[numba.int64] * steps)
            with _compiling:
                if signature not in self._by_signature:
                    self._by_signature[signature] = self._compile(state, signature)
                self._by_kind[kinds] = self._by_signature[signature]
        return partial(self._by_kind[kinds], state, *data)

    def _compile(self, state: State, signature: tuple[Any, ...]) -> Callable[..., Any]:
        function, classes = self._function, list(map(type, _layers(state)))
        owners: list[Any] = [function, *classes]
        name = "_".join(each.__name__.strip("_") for each in owners)
        ours, folder = all(map(is_builtin, classes)), None
        if ours:
            folder = kernel_folder(name, *(each.__module__ for each in owners), __name__)
        dispatcher = _build(function, name, signature, folder, OPTIONS)
        self._dispatchers.append(dispatcher)
        compiled = dispatcher.get_overload(signature)
        return compiled if ours else partial(call_user_code, compiled)


def _kind(value: Any) -> Any:
    """All that decides a value's numba type. `numba.typeof` takes longer than a short run."""
    if type(value) is np.ndarray:
        return value.dtype, value.ndim, value.flags.num
    if isinstance(value, tuple):
        return type(value), *map(_kind, value)
    if type(value) in (float, bool, NoneType, np.random.Generator):
        return type(value)
    return numba.typeof(value)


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
                name, options = function.__name__.strip("_"), {"error_model": "numpy"}
                folder = kernel_folder(name, function.__module__, __name__)
                built[signature] = _build(function, name, signature, folder, options)
        return built[signature](*arguments)

    return cast(Function, call)


@contextmanager
def _without_collection() -> Iterator[None]:
    """The collector would scan numba's many objects again and again, for a tenth of its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collection()
def _build(
    function: Any,
    name: str,
    signature: tuple[Any, ...],
    folder: Path | None,
    options: dict[str, Any],
) -> Any:
    """Compile a copy of `function` under its own name, or load it from `folder`."""
    if folder is not None:
        dispatcher = None
        # A full disk costs only the cache: numba keeps what it has compiled before it saves it.
        with suppress(OSError), sealed(folder):
            copy = _defined_in(folder / "source.py", function, name)
            # numba refuses to cache where it cannot write a trial file.
            with suppress(RuntimeError):
                dispatcher = numba.njit(cache=True, nogil=True, **options)(copy)
            if dispatcher is not None:
                # NUMBA_CACHE_DIR moves the machine code to a folder of numba's choosing.
                kept = Path(dispatcher.stats.cache_path)
                with nullcontext() if kept.is_relative_to(folder) else sealed(kept):
                    dispatcher.compile(signature)
        if dispatcher is not None and dispatcher.signatures:
            dispatcher.disable_compile()
            return dispatcher
    copy = FunctionType(function.__code__, function.__globals__, name)
    copy.__qualname__ = name
    return numba.njit([signature], nogil=True, **options)(copy)


def _defined_in(path: Path, function: Any, name: str) -> Any:
    """The function, defined again in a file that holds nothing else.

    numba's cache goes by a function's file, date, line and bytecode. This way they are the same in
    every checkout that holds the same code, whatever its comments.
    """
    definition: Any = without_docstrings(inspect.getsource(function)).body[0]
    definition.name, definition.decorator_list = name, []
    source = ast.unparse(definition) + "\n"
    if not path.exists():
        write_text(source, path)
    namespace: dict[str, Any] = {}
    exec(compile(source, path, "exec"), function.__globals__, namespace)
    return namespace[name]
