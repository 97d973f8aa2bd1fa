"""Steps of the miner's innermost loops. LLVM turns these into the best instructions that the machine has."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = 8
"""Words that `intersect_block` takes at once."""
RUN = 16
"""Entries that `copy_run` takes at once. Its arrays need that many to spare at their ends."""

_WORD = ir.IntType(64)
_WORDS = ir.VectorType(_WORD, BLOCK)
_RUN = ir.VectorType(ir.IntType(32), RUN)


@intrinsic
def popcount(_context: Any, _word: Any) -> Any:
    """The number of set bits in a uint64."""
    return types.int64(types.uint64), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@intrinsic
def intersect_block(_context: Any, pool: Any, _left: Any, _right: Any, _result: Any) -> Any:
    """`pool[result:][:BLOCK] = pool[left:][:BLOCK] & pool[right:][:BLOCK]`; returns the number of set bits.

    Most bitsets are a block or three long, too short for a loop that the compiler would vectorise itself.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def call(name: str, result: Any, operand: Any) -> Any:
            function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, [_WORDS]), name)
            return builder.call(function, [operand])

        words = context.make_array(pool)(context, builder, arguments[0]).data
        left, right, result = (builder.bitcast(builder.gep(words, [at]), _WORDS.as_pointer()) for at in arguments[1:])
        both = builder.and_(builder.load(left, align=8), builder.load(right, align=8))
        builder.store(both, result, align=8)
        return call(f"llvm.vector.reduce.add.v{BLOCK}i64", _WORD, call(f"llvm.ctpop.v{BLOCK}i64", _WORDS, both))

    return types.int64(pool, types.int64, types.int64, types.int64), generate


@intrinsic
def copy_run(_context: Any, source: Any, _start: Any, target: Any, _place: Any, _mark: Any) -> Any:
    """Copy `RUN` uint32 entries; returns how many of them come before the first `mark`.

    Copying a short basket entry by entry would cost a mispredicted branch at its end.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def address(kind: Any, array: Any, at: Any) -> Any:
            return builder.bitcast(
                builder.gep(context.make_array(kind)(context, builder, array).data, [at]), _RUN.as_pointer()
            )

        entries = builder.load(address(source, *arguments[:2]), align=4)
        builder.store(entries, address(target, *arguments[2:4]), align=4)
        zeros = ir.Constant(_RUN, None)
        mark = builder.insert_element(zeros, builder.trunc(arguments[4], _RUN.element), _RUN.element(0))
        found = builder.icmp_unsigned("==", entries, builder.shuffle_vector(mark, mark, zeros))
        return builder.zext(builder.cttz(builder.bitcast(found, ir.IntType(RUN)), ir.IntType(1)(0)), _WORD)

    return types.int64(source, types.int64, target, types.int64, types.int64), generate
