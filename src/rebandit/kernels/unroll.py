"""Loops over features as straight-line code, without compiling again for each number of features.

With a handful of features, setting up an inner loop costs more than running it. Here each of the
first steps is written out with its index as a constant, followed by a test for the end.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from rebandit.kernels.jit import INLINED, kernel


def unrolled(
    step: Callable[[Any, int, Any], Any], written_out: int = 18
) -> Callable[[Any, int, Any], Any]:
    """From `step(carry, index, data) -> carry`, make the kernel `fold(carry, count, data)`."""
    kernel(step)

    def fold(carry: Any, count: int, data: Any) -> Any:
        for index in range(count):
            carry = step(carry, index, data)
        return carry

    @intrinsic
    def straight_line(typing: Any, carry: Any, count: Any, data: Any) -> tuple[Any, Any]:
        step_type = typing.resolve_value_type(step)
        step_signature = step_type.get_call_type(typing, (carry, types.intp, data), {})

        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            call = context.get_function(step_type, step_signature)
            carried, stop = cgutils.alloca_once_value(builder, values[0]), values[1]
            done = builder.append_basic_block("done")

            def take_step(index: Any) -> None:
                builder.store(call(builder, (builder.load(carried), index, values[2])), carried)

            for index in map(stop.type, range(written_out)):
                more = builder.append_basic_block("step")
                builder.cbranch(builder.icmp_signed("<", index, stop), more, done)
                builder.position_at_end(more)
                take_step(index)
            with cgutils.for_range(builder, stop, start=stop.type(written_out)) as loop:
                take_step(loop.index)
            builder.branch(done)
            builder.position_at_end(done)
            return builder.load(carried)

        return carry(carry, types.intp, data), build

    def compiled(carry: Any, count: Any, data: Any) -> Any:
        return straight_line(carry, count, data)

    compiled.__qualname__ = f"{step.__module__}.{step.__name__}.unrolled"
    overload(fold, jit_options=INLINED, strict=False)(lambda carry, count, data: compiled)
    return fold
