"""Stage 1 of tokenizing: texts in; their distinct runs of non-space bytes, and their order, out.

Text repeats itself, so the costly pattern then reads a tenth as much.
"""

from collections.abc import Sequence

import numpy as np

from corpus_engine.arrays import Bytes, Ids, Records, kernel, zeros

END_OF_DOCUMENT = -1

_CHUNK = np.dtype([("start", np.int64), ("digest", np.int64)], align=True)
_SEPARATOR = 0xFF  # never occurs in UTF-8
_NEWLINE = 10
_TEXTS_AT_ONCE = 1000
# A chunk this short is its own digest.
_SHORT = 7
_FNV_PRIME = np.uint64(0x100000001B3)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def split_chunks(texts: Sequence[str]) -> tuple[Ids, str]:
    """Return the chunks of each text by number, and the distinct chunks, one a line."""
    joined = bytearray()
    for at in range(0, len(texts), _TEXTS_AT_ONCE):
        encoded = [text.encode("utf-8", "replace") for text in texts[at : at + _TEXTS_AT_ONCE]]
        joined += bytes([_SEPARATOR]).join([*encoded, b""])
    data = np.frombuffer(joined, np.uint8)
    sequence, chunks = zeros(len(data), np.int32), zeros(len(data) // 2, _CHUNK)
    start = written = count = 0
    while start < len(data):
        slots = _table(chunks[:count], max(1024, 8 * count))
        start, written, count = _intern(data, slots, chunks, sequence, start, written, count)
    return sequence[:written], _as_lines(data, chunks[:count]).tobytes().decode()


@kernel
def _ends_chunk(byte: int) -> bool:
    return byte == 32 or 9 <= byte <= 13 or byte == _SEPARATOR


@kernel
def _first_slot(digest: int, size: int) -> int:
    return int(np.int64((np.uint64(digest) * _MIXER) >> np.uint64(33))) & (size - 1)


@kernel
def _table(chunks: Records, size: int) -> Ids:
    """Return an open-addressed table of these chunks' numbers, with -1 in its free slots."""
    slots = np.full(size, -1, np.int32)
    for chunk in range(len(chunks)):
        slot = _first_slot(chunks[chunk]["digest"], size)
        while slots[slot] >= 0:
            slot = (slot + 1) & (size - 1)
        slots[slot] = chunk
    return slots


@kernel
def _same(data: Bytes, start: int, end: int, other: int) -> bool:
    """Whether the chunk at `other` is data[start:end]."""
    for index in range(end - start):
        if data[start + index] != data[other + index]:
            return False
    return _ends_chunk(data[other + end - start])


@kernel
def _scan(data: Bytes, start: int) -> tuple[int, int]:
    """Return where the chunk at `start` ends, and its bytes if it is short, or a negative hash."""
    end, state, packed = start, np.uint64(0), 1
    while not _ends_chunk(data[end]):
        state = (state ^ np.uint64(data[end])) * _FNV_PRIME
        packed = packed << 8 | data[end]
        end += 1
    return end, packed if end - start <= _SHORT else ~int(np.int64(state >> np.uint64(1)))


@kernel
def _intern(
    data: Bytes, slots: Ids, chunks: Records, sequence: Ids, start: int, written: int, count: int
) -> tuple[int, int, int]:
    """Number the chunks from `start` on, until the table is half full. Return the new counters."""
    while start < len(data) and 2 * count < len(slots):
        end, digest = _scan(data, start)
        if end > start:
            slot = _first_slot(digest, len(slots))
            while slots[slot] >= 0:
                known = chunks[slots[slot]]
                if known["digest"] == digest and (
                    digest > 0 or _same(data, start, end, known["start"])
                ):
                    break
                slot = (slot + 1) & (len(slots) - 1)
            else:
                chunks[count]["start"], chunks[count]["digest"] = start, digest
                slots[slot] = count
                count += 1
            sequence[written] = slots[slot]
            written += 1
        if data[end] == _SEPARATOR:
            sequence[written] = END_OF_DOCUMENT
            written += 1
        start = end + 1
    return start, written, count


@kernel
def _as_lines(data: Bytes, chunks: Records) -> Bytes:
    lines, size = np.empty(len(data), np.uint8), 0
    for chunk in chunks:
        for position in range(chunk["start"], _scan(data, chunk["start"])[0]):
            lines[size] = data[position]
            size += 1
        lines[size] = _NEWLINE
        size += 1
    return lines[:size]
