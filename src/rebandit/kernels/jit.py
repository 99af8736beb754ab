"""The options that every kernel is compiled with."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable


class _LinkedLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """The loop that links this in is optimised as a whole."""

    def _finalize_specific(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # callers get this copy
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # LLVM makes no code of these
        super()._finalize_specific()


class _LinkedOnly(Compiler):
    """A `pipeline_class` for functions that only compiled code calls, never Python.

    numba optimises every function and makes machine code of it, and does both again for each caller
    that takes in a copy. Here a function stays as LLVM's IR, so only the outermost loop pays.
    """

    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        super().__init__(typing, target, _LinkedLibrary(target.codegen(), "kernel"), *others)


Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing. Without numba's runtime they also count no references, which would
# otherwise cost more than the arithmetic of a small problem.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_LINKED = {**OPTIONS, "pipeline_class": _LinkedOnly}
INLINED = {**_LINKED, "forceinline": True}


def kernel(function: Function) -> Function:
    """Let compiled code call `function`, inlined. From Python it stays a plain function."""
    register_jitable(**INLINED)(function)
    return function


def subroutine(function: Function) -> Function:
    """A kernel too long to be worth inlining: it is optimised once, not again in every caller."""
    register_jitable(**_LINKED, forceinline=False)(function)
    return function


def is_builtin(owner: type) -> bool:
    """Whether a class's code is this project's own, and so covered by the compile cache's key."""
    ours = owner.__module__.startswith(("rebandit.", "rebandit_papers."))
    return ours and "<" not in owner.__qualname__
