"""Numba, for the loops that NumPy cannot express. Modules that use it are imported when a fit needs them.

A function is compiled on first use and kept in `__pycache__` until its own file changes; clear that after editing
what it calls in another file. Compiled code sticks to plain loops, which compile far sooner than array expressions.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import extending, types

F = TypeVar("F", bound=Callable[..., Any])

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


def _compiler(**options: Any) -> Callable[[F], F]:
    return cast(Callable[[F], F], numba.njit(cache=True, nogil=True, error_model="numpy", **options))


compiled = _compiler()
# For a small function in a hot loop, where counting references to its arrays would cost more than its work.
inlined = _compiler(forceinline=True)
# May add in any order, which lets a sum use vector instructions.
compiled_sum = _compiler(forceinline=True, fastmath={"reassoc"})


@_intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest set bit of a non-zero int64."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit


@_intrinsic
def add_row(_: Any, target: Any, target_row: Any, source: Any, source_row: Any) -> Any:
    """`target[target_row] += source[source_row]` as one vector instruction, for C-ordered float64 rows of four."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row, places = ir.VectorType(ir.DoubleType(), 4), []
        for at in (0, 2):
            data = context.make_array(signature.args[at])(context, builder, arguments[at]).data
            places.append(builder.gep(builder.bitcast(data, row.as_pointer()), [arguments[at + 1]]))
        builder.store(builder.fadd(*(builder.load(place, align=8) for place in places)), places[0], align=8)

    return types.void(target, types.int64, source, types.int64), emit
