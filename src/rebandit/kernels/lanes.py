"""Four floats handled as one value, so that a kernel works on four arms at once.

A table is a (rows, 4) array whose columns are arms. `load` turns a row into `Lanes`, which add,
subtract, multiply and divide with each other and with floats. LLVM maps them to vector
instructions. With the JIT off they are NumPy arrays.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from rebandit.checks import Floats

# One AVX2 register.
WIDTH = 4
Lanes = Floats

_DOUBLE = ir.DoubleType()
_INT, _LONG = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_DOUBLE, WIDTH)


def new_table(*shape: int) -> Floats:
    """Zeros of shape (*shape, 4), aligned so that no row straddles two cache lines."""
    size = int(np.prod(shape)) * WIDTH
    memory = np.zeros(size + WIDTH)
    skip = -memory.ctypes.data // memory.itemsize % WIDTH
    return memory[skip : skip + size].reshape(*shape, WIDTH)


def load(table: Floats, row: int) -> Lanes:
    return table[row].copy()


def store(table: Floats, row: int, values: Lanes) -> None:
    table[row] = values


def splat(value: float) -> Lanes:
    return np.full(WIDTH, value)


def only(lane: int) -> Lanes:
    """1 in the given lane and 0 in the others; all 0 if there is no such lane."""
    return (np.arange(WIDTH) == lane).astype(np.float64)


def leading(count: int) -> Lanes:
    """1 in the first `count` lanes and 0 in the others."""
    return (np.arange(WIDTH) < count).astype(np.float64)


def sqrt(values: Lanes) -> Lanes:
    return np.sqrt(values)


def minimum(left: Lanes, right: Lanes | float) -> Lanes:
    return np.minimum(left, right)


def maximum(left: Lanes, right: Lanes | float) -> Lanes:
    return np.maximum(left, right)


def any_above(values: Lanes, bound: float) -> bool:
    return bool((values > bound).any())


def largest(values: Lanes) -> tuple[float, int]:
    """The largest value, and its lane."""
    return float(values.max()), int(values.argmax())


def count_from(values: Lanes, bound: float) -> int:
    """The number of values that are at least `bound`."""
    return int((values >= bound).sum())


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="RebanditLanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _LanesType()
_Lowering = Callable[[Any, Any, Any, Any], Any]


def _compiles(function: Any, returns: Any, *signatures: tuple[type, ...]) -> Callable[..., None]:
    """Register the decorated LLVM builder as the compiled form of `function`."""

    def result(*given: Any) -> Any:
        fits = any(all(map(isinstance, given, signature)) for signature in signatures)
        return returns if fits else None

    # numba reads the number of arguments off the typer's own signature.
    typer = {
        1: lambda a: result(a),
        2: lambda a, b: result(a, b),
        3: lambda a, b, c: result(a, b, c),
    }[len(signatures[0])]

    def register(lowering: _Lowering) -> None:
        type_callable(function)(lambda context: typer)
        for signature in signatures:
            lower_builtin(function, *signature)(lowering)

    return register


def _broadcast(builder: Any, scalar: Any) -> Any:
    vector = ir.Constant(ir.VectorType(scalar.type, WIDTH), ir.Undefined)
    first = builder.insert_element(vector, scalar, _INT(0))
    return builder.shuffle_vector(first, vector, ir.Constant(ir.VectorType(_INT, WIDTH), None))


def _vectors(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    return [
        value
        if kind == _LANES
        else _broadcast(builder, context.cast(builder, value, kind, types.float64))
        for kind, value in zip(signature.args, values, strict=True)
    ]


def _row_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, values[0])
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(table.data, _VECTOR.as_pointer()), [row], inbounds=True)


@_compiles(load, _LANES, (types.Array, types.Integer))
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer = _row_pointer(context, builder, signature, values)
    return builder.load(pointer, align=8, typ=_VECTOR)


@_compiles(store, types.none, (types.Array, types.Integer, _LanesType))
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _row_pointer(context, builder, signature, values), align=8)
    return context.get_dummy_value()


@_compiles(splat, _LANES, (types.Number,))
def _splat(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _vectors(context, builder, signature, values)[0]


@_compiles(sqrt, _LANES, (_LanesType,))
def _sqrt(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    name = f"llvm.sqrt.v{WIDTH}f64"
    function = builder.module.globals.get(name) or ir.Function(
        builder.module, ir.FunctionType(_VECTOR, [_VECTOR]), name
    )
    return builder.call(function, values)


@_compiles(any_above, types.boolean, (_LanesType, types.Number))
def _any_above(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    above = builder.fcmp_ordered(">", *_vectors(context, builder, signature, values))
    bits = builder.bitcast(above, ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


@_compiles(largest, types.Tuple((types.float64, types.int64)), (_LanesType,))
def _largest(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    best, lane = builder.extract_element(values[0], _INT(0)), _LONG(0)
    for other in map(_LONG, range(1, WIDTH)):
        value = builder.extract_element(values[0], other)
        higher = builder.fcmp_ordered(">", value, best)
        best, lane = builder.select(higher, value, best), builder.select(higher, other, lane)
    return context.make_tuple(builder, signature.return_type, (best, lane))


@_compiles(count_from, types.int64, (_LanesType, types.Number))
def _count_from(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    reached = builder.fcmp_ordered(">=", *_vectors(context, builder, signature, values))
    return builder.ctpop(builder.zext(builder.bitcast(reached, ir.IntType(WIDTH)), _LONG))


def _arithmetic(instruction: str) -> _Lowering:
    def lowering(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # "contract" lets a multiplication and an addition fuse; nothing is reordered.
        operands = _vectors(context, builder, signature, values)
        return getattr(builder, instruction)(*operands, flags=("contract",))

    return lowering


def _extreme(comparison: str) -> _Lowering:
    def lowering(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = _vectors(context, builder, signature, values)
        return builder.select(builder.fcmp_ordered(comparison, left, right), left, right)

    return lowering


def _mask(comparison: str) -> _Lowering:
    def lowering(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        positions = ir.Constant(_VECTOR, [float(lane) for lane in range(WIDTH)])
        (bound,) = _vectors(context, builder, signature, values)
        holds = builder.fcmp_ordered(comparison, positions, bound)
        return builder.select(
            holds, ir.Constant(_VECTOR, [1.0] * WIDTH), ir.Constant(_VECTOR, None)
        )

    return lowering


_PAIRS = ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType))
for _function, _lowering in {
    operator.add: _arithmetic("fadd"),
    operator.iadd: _arithmetic("fadd"),
    operator.sub: _arithmetic("fsub"),
    operator.isub: _arithmetic("fsub"),
    operator.mul: _arithmetic("fmul"),
    operator.truediv: _arithmetic("fdiv"),
    minimum: _extreme("<"),
    maximum: _extreme(">"),
}.items():
    _compiles(_function, _LANES, *_PAIRS)(_lowering)
_compiles(only, _LANES, (types.Integer,))(_mask("=="))
_compiles(leading, _LANES, (types.Integer,))(_mask("<"))
