"""Three processor instructions that numba never uses by itself.

Each plain function says what is meant; the rest spells it out for LLVM, and can be skipped.
Their arrays are contiguous, and those of pairs have two columns.
"""

import threading
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from dtutils.tables.arrays import Floats, Ints

_OPTIONS: Any = {"forceinline": True, "_nrt": False, "no_cfunc_wrapper": True}
_PAIR = ir.VectorType(ir.DoubleType(), 2)
_ONE_AT_A_TIME = threading.Lock()


def add_pair(sums: Floats, place: int, first: float, second: float) -> None:
    """Both additions in one instruction, which halves the work of a histogram."""
    sums[place] += first, second


def fetch_ahead(pairs: Floats, row: int) -> None:
    """Tell the processor that `pairs[row]` will soon be read. Python has no use for the hint."""


def swap_if(flags: Ints, i: int, expected: int, new: int) -> int:
    """Return the flag, and replace it if it is as expected. No other thread can come between."""
    with _ONE_AT_A_TIME:
        found = int(flags[i])
        if found == expected:
            flags[i] = new
    return found


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _PAIR.as_pointer()), [row])


def _add_pair(_: Any, sums: Any, place: Any, first: Any, second: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target, pair = _address(context, builder, sums, *values[:2]), _PAIR(None)
        for i, value in enumerate(values[2:]):
            pair = builder.insert_element(pair, value, ir.IntType(32)(i))
        builder.store(builder.fadd(builder.load(target, align=8), pair), target, align=8)

    return types.void(sums, types.intp, types.float64, types.float64), write


def _fetch_ahead(_: Any, pairs: Any, row: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, number = _address(context, builder, pairs, *values), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        to_read, second_level, as_data = number(0), number(2), number(1)
        builder.call(prefetch, [address, to_read, second_level, as_data])

    return types.void(pairs, types.intp), write


def _swap_if(_: Any, flags: Any, i: Any, expected: Any, new: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(flags)(context, builder, values[0]).data
        outcome = builder.cmpxchg(builder.gep(data, [values[1]]), *values[2:], "seq_cst")
        return builder.extract_value(outcome, 0)

    return types.int64(flags, types.intp, types.int64, types.int64), write


@overload(add_pair, strict=False, jit_options=_OPTIONS)
def _compiled_add_pair(sums: Any, place: Any, first: Any, second: Any) -> Callable[..., None]:
    instruction: Any = intrinsic(_add_pair)
    return lambda sums, place, first, second: instruction(sums, place, first, second)


@overload(fetch_ahead, strict=False, jit_options=_OPTIONS)
def _compiled_fetch_ahead(pairs: Any, row: Any) -> Callable[..., None]:
    instruction: Any = intrinsic(_fetch_ahead)
    return lambda pairs, row: instruction(pairs, row)


@overload(swap_if, strict=False, jit_options=_OPTIONS)
def _compiled_swap_if(flags: Any, i: Any, expected: Any, new: Any) -> Callable[..., int]:
    instruction: Any = intrinsic(_swap_if)
    return lambda flags, i, expected, new: instruction(flags, i, expected, new)
