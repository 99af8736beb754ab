"""A hint that lets a fetch from memory overlap with other work."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

_READ, _EVERY_CACHE, _DATA = (ir.IntType(32)(flag) for flag in (0, 3, 1))


def prefetch(array: NDArray[Any], flat_index: int) -> None:
    """Start to load an element of a contiguous array. It changes no value and cannot fault."""


@type_callable(prefetch)
def _type(context: Any) -> Any:
    return lambda array, flat_index: types.none


@lower_builtin(prefetch, types.Array, types.Integer)
def _lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    address = builder.bitcast(builder.gep(array.data, [values[1]]), cgutils.voidptr_t)
    arguments = [address, _READ, _EVERY_CACHE, _DATA]
    kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
    builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments
    )
    return context.get_dummy_value()
