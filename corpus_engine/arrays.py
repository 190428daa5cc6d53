"""Array types, growth, and the decorators that compile loops over arrays."""

import mmap
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ids = NDArray[np.int32]
Longs = NDArray[np.int64]
Records = NDArray[Any]

#: In place of a number or a position: there is none.
ABSENT = -1
# Kernels compile these in. After changing one, delete Numba's cache (the *.nbi and *.nbc files).
#: How many items ahead of a loop to `prefetch`.
LOOKAHEAD = 24
#: 2^64 over the golden ratio. Multiplying by it spreads a key's bits (Fibonacci hashing).
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# The sizes in bytes from which `zeros` maps pages itself, and asks for huge ones throughout.
_OWN_PAGES_FROM, _HUGE_PAGES_FROM = 1 << 16, 1 << 25

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Scalar = TypeVar("_Scalar", bound=np.generic)


def kernel(function: _Function) -> _Function:
    """Compile a loop that releases the GIL.

    Numba's cache only notices edits to a kernel's own file, so kernels never call across files.
    They often cast an index to np.uint64, which spares Numba's test for a negative one.
    """
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def brief_kernel(function: _Function) -> _Function:
    """Compile a loop that keeps the GIL, because taking it back would outlast the loop."""
    return cast(_Function, numba.njit(cache=True, error_model="numpy")(function))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_context: Any, array: Any, index: Any) -> Any:
    """Start loading array[index], so that the cache misses of nearby lookups overlap."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        word = ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [address.type], signature)
        for_reading, keep_close, as_data = word(0), word(3), word(1)
        builder.call(prefetch, [address, for_reading, keep_close, as_data])

    return numba.types.void(array, numba.types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def eight_bytes(_context: Any, array: Any, index: Any) -> Any:
    """Read array[index : index + 8] as one little-endian number."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(64).as_pointer())
        value = builder.load(address, align=1)
        return value if sys.byteorder == "little" else builder.bswap(value)

    return numba.types.int64(array, numba.types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def least_xor(_context: Any, array: Any, index: Any, _value: Any) -> Any:
    """Return min(array[index : index + 8] ^ value), of uint32s, in a few SIMD instructions."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        lanes = ir.VectorType(ir.IntType(32), 8)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), lanes.as_pointer())
        zero = ir.Constant(lanes, None)
        value = builder.insert_element(zero, arguments[2], lanes.element(0))
        mixed = builder.xor(
            builder.load(address, align=4), builder.shuffle_vector(value, zero, zero)
        )
        signature = ir.FunctionType(lanes.element, [lanes])
        least = builder.module.declare_intrinsic("llvm.vector.reduce.umin.v8i32", fnty=signature)
        return builder.call(least, [mixed])

    return numba.types.uint32(array, numba.types.int64, numba.types.uint32), emit


def zeros(size: int, dtype: DTypeLike, filled: int | None = None) -> NDArray[Any]:
    """Like np.zeros, but a large array goes back to the system as soon as it is dropped.

    malloc would keep the outgrown copies of growing arrays, a third of a model's memory.
    If only the first items will soon be `filled`, the rest are paid for a small page at a time.
    """
    nbytes = size * np.dtype(dtype).itemsize
    if nbytes < _OWN_PAGES_FROM:
        return np.zeros(size, dtype)
    pages = mmap.mmap(-1, nbytes, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # only Linux has huge pages to offer
        is_dense = filled is None or nbytes >= _HUGE_PAGES_FROM
        pages.madvise(mmap.MADV_HUGEPAGE, 0, nbytes if is_dense else nbytes * (filled or 0) // size)
    return np.frombuffer(pages, dtype)


def grown(array: NDArray[_Scalar], size: int, used: int | None = None) -> NDArray[_Scalar]:
    """Return the array, or a zero-padded copy, with room for `size` items and more to come.

    Copying only the `used` items leaves the pages of the rest untouched.
    """
    if size <= len(array):
        return array
    larger, kept = zeros(size + size // 2, array.dtype, size), array[:used]
    # As bytes, because NumPy copies records one field at a time.
    larger.view(np.uint8)[: kept.nbytes] = kept.view(np.uint8)
    return larger


def spans(starts: Longs, lengths: Longs) -> Longs:
    """Return the concatenation of range(start, start + length) for each pair."""
    ends = np.cumsum(lengths)
    positions = np.repeat(starts - ends + lengths, lengths)
    positions += np.arange(len(positions))
    return positions


def offsets(lengths: Longs) -> Longs:
    """Return where each of these consecutive runs starts, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths)))


@kernel
def histogram(values: Ids, size: int) -> Longs:
    """Like np.bincount with a minimum size, but with no 64-bit copy of the values."""
    totals = np.zeros(max(size, values.max() + 1 if len(values) else 0), np.int64)
    for value in values:
        totals[value] += 1
    return totals


def gathered(array: NDArray[_Scalar], starts: Longs, lengths: Longs) -> NDArray[_Scalar]:
    """Return array[spans(starts, lengths)], with no list of the positions."""
    result = zeros(int(lengths.sum()), array.dtype)
    _gather(result, array, starts, lengths)
    return result


@kernel
def _gather(result: Records, array: Records, starts: Longs, lengths: Longs) -> None:
    size = 0
    for run in range(len(starts)):
        for offset in range(lengths[run]):
            result[np.uint64(size + offset)] = array[np.uint64(starts[run] + offset)]
        size += lengths[run]


def looked_up(
    table: NDArray[_Scalar], indices: Ids, default: int = 0, out: NDArray[_Scalar] | None = None
) -> NDArray[_Scalar]:
    """Return table[indices], with the default wherever an index is negative.

    NumPy would first make a 64-bit copy of the indices.
    """
    values = np.empty(len(indices), table.dtype) if out is None else out
    _look_up(values, table, indices, default)
    return values


@kernel
def _look_up(values: Records, table: Records, indices: Ids, default: int) -> None:
    for at, index in enumerate(indices):
        values[at] = default if index < 0 else table[np.uint64(index)]
