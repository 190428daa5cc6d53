"""Stage 1 of tokenizing: texts in; their distinct runs of non-space bytes, and their order, out.

Such a run is a chunk. Text repeats itself, so the tokenizer's costly regular expression reads a
tenth as much if it reads each distinct chunk once. Those are kept as `lines`, one chunk a line.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from corpus_engine.arrays import (
    HASH_MULTIPLIER,
    Bytes,
    Ids,
    Records,
    eight_bytes,
    grown,
    kernel,
    prefetch,
    zeros,
)

END_OF_DOCUMENT = -1

#: A slot of the hash table of chunks. A free one's digest is 0. `start` is an offset in `lines`.
_SLOT = np.dtype([("digest", np.int64), ("number", np.int32), ("start", np.uint32)], align=True)
_SEPARATOR = 0xFF  # never occurs in UTF-8
_ENDS_CHUNK = np.isin(np.arange(256), [*b" \t\n\v\f\r", _SEPARATOR]).astype(np.uint8)
_NEWLINE = 10
_TEXTS_AT_ONCE, _BYTES_AT_ONCE, _BLOCK = 1000, 1 << 20, 128
_BYTES_DECODED = 1 << 14
# Bytes are read eight at a time, and a shorter chunk is its own digest.
_WIDTH = 8


def split_chunks(texts: Sequence[str]) -> tuple[Ids, Iterator[str]]:
    """Return the chunks of each text by number, and the distinct chunks, in runs of lines."""
    slots, lines, sequence = (
        np.zeros(4 * _BLOCK, _SLOT),
        np.zeros(0, np.uint8),
        np.zeros(0, np.int32),
    )
    written = count = used = 0
    for data in _joined(texts):
        lines = grown(lines, used + len(data), used)
        sequence = grown(sequence, written + len(data), written)
        start = 0
        while start < len(data) - _WIDTH:
            if 2 * (count + _BLOCK) > len(slots):
                slots = _rehashed(slots, zeros(4 * len(slots), _SLOT))
            start, written, count, used = _intern(
                data, slots, lines, sequence, start, written, count, used
            )
    return sequence[:written], _decoded(lines[:used])


def _decoded(lines: Bytes) -> Iterator[str]:
    """Yield the lines a few at a time. In one string, an emoji would widen every character."""
    start = 0
    while start < len(lines):
        end = _line_end(lines, min(start + _BYTES_DECODED, len(lines) - 1))
        yield str(lines[start:end].data, "utf-8")
        start = end


@kernel
def _line_end(lines: Bytes, position: int) -> int:
    while lines[position] != _NEWLINE:
        position += 1
    return position + 1


def _joined(texts: Sequence[str]) -> Iterator[Bytes]:
    """Yield runs of texts, each text followed by a separator and each run by padding."""
    joined = bytearray()
    for at in range(0, len(texts), _TEXTS_AT_ONCE):
        encoded = [text.encode("utf-8", "replace") for text in texts[at : at + _TEXTS_AT_ONCE]]
        joined += bytes([_SEPARATOR]).join([*encoded, b""])
        if len(joined) >= _BYTES_AT_ONCE or at + _TEXTS_AT_ONCE >= len(texts):
            joined += bytes(_WIDTH)
            yield np.frombuffer(joined, np.uint8)
            joined = bytearray()


@kernel
def _first_slot(digest: int, size: int) -> int:
    """Return where to start probing a table whose size is a power of two."""
    return int(np.int64((np.uint64(digest ^ digest >> 29) * HASH_MULTIPLIER) >> np.uint64(33))) & (
        size - 1
    )


@kernel
def _rehashed(slots: Records, larger: Records) -> Records:
    """Copy every chunk into a larger, empty table, and return that."""
    for known in slots:
        if known["digest"]:
            slot = _first_slot(known["digest"], len(larger))
            while larger[slot]["digest"]:
                slot = (slot + 1) & (len(larger) - 1)
            larger[slot] = known
    return larger


@kernel
def _digest(data: Bytes, start: int, length: int) -> int:
    """Return a chunk's key, which is never 0.

    A chunk under 8 bytes is its own key, below a bit that marks its length, so equal keys are equal
    chunks. A longer one gets a negative hash, and a match must be checked.
    """
    digest: int = eight_bytes(data, start)
    if length < _WIDTH:
        return digest & ((1 << 8 * length) - 1) | 1 << 8 * length
    for offset in range(0, length, _WIDTH):
        word = eight_bytes(data, start + min(offset, length - _WIDTH))
        digest = int(np.int64(np.uint64(digest ^ digest >> 29) * HASH_MULTIPLIER)) + word
    return digest | -1 << 63


@kernel
def _equals_line(data: Bytes, start: int, length: int, lines: Bytes, line: int) -> bool:
    """Whether a long chunk is this line. The lines have room for it, so no read overruns."""
    differences = np.int64(lines[line + length]) ^ _NEWLINE
    for offset in range(0, length, _WIDTH):
        step = min(offset, length - _WIDTH)
        differences |= eight_bytes(data, start + step) ^ eight_bytes(lines, line + step)
    return not differences


@kernel
def _intern(
    data: Bytes,
    slots: Records,
    lines: Bytes,
    sequence: Ids,
    start: int,
    written: int,
    count: int,
    used: int,
) -> tuple[int, int, int, int]:
    """Append the number of each chunk in `data` from `start` on to `sequence`.

    A new chunk is added to `slots` and `lines`. `written`, `count` and `used` are how much of
    `sequence`, `slots` and `lines` is filled. It stops before the table is over half full, and
    returns the last four arguments as they then stand.

    Each step is taken for a whole block, to spare mispredicted branches and overlap cache misses.
    """
    ends, digests, size = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64), len(slots)
    while start < len(data) - _WIDTH and 2 * (count + _BLOCK) <= size:
        found, at = 0, start
        while found < _BLOCK and at < len(data) - _WIDTH:
            ends[np.uint64(found)] = at
            found += _ENDS_CHUNK[data[np.uint64(at)]]
            at += 1
        at = start
        for index in range(found):
            digests[index], at = _digest(data, at, ends[index] - at), ends[index] + 1
            prefetch(slots, _first_slot(digests[index], size))
        for index in range(found):
            digest, length = digests[index], ends[index] - start
            slot = _first_slot(digest, size)
            known = slots[np.uint64(slot)]
            while known["digest"] and not (
                known["digest"] == digest
                and (digest > 0 or _equals_line(data, start, length, lines, known["start"]))
            ):
                slot = (slot + 1) & (size - 1)
                known = slots[np.uint64(slot)]
            if length and not known["digest"]:
                known["digest"], known["number"], known["start"] = digest, count, used
                for offset in range(length):
                    lines[np.uint64(used + offset)] = data[np.uint64(start + offset)]
                lines[used + length] = _NEWLINE
                count, used = count + 1, used + length + 1
            sequence[np.uint64(written)] = known["number"]
            written += length > 0
            sequence[np.uint64(written)] = END_OF_DOCUMENT
            written += data[np.uint64(start + length)] == _SEPARATOR
            start += length + 1
    return start, written, count, used
