"""A hash table that numbers strings of bytes from 0, as they are first added."""

import numpy as np

from corpus_engine.arrays import (
    ABSENT,
    HASH_MULTIPLIER,
    Bytes,
    Flags,
    Ids,
    Longs,
    Records,
    eight_bytes,
    kernel,
    prefetch,
)
from corpus_engine.text.words import PADDING, TERMINATOR

_WIDTH, _TERMINATOR, _BLOCK = len(PADDING), ord(TERMINATOR), 256
# A guess at how often text brings one, which spares a new table its first few enlargements.
_BYTES_A_NEW_WORD = 24


@kernel
def _digest(data: Bytes, start: int, length: int, seed: int) -> int:
    """Return a word's key, which is odd unless a match must be checked.

    A word under 8 bytes, with a bit that marks its length, fits in its key. So there equal keys
    are equal words.
    """
    if length < _WIDTH:
        word: int = eight_bytes(data, start) & ((1 << 8 * length) - 1) | 1 << 8 * length
        return (word + seed) << 1 | 1
    digest = seed + length
    for offset in range(0, length, _WIDTH):
        digest = _mixed(digest) + eight_bytes(data, start + min(offset, length - _WIDTH))
    return _mixed(digest) & ~1


@kernel
def _mixed(digest: int) -> int:
    return int(np.int64(np.uint64(digest ^ digest >> 29) * HASH_MULTIPLIER))


@kernel
def _first_slot(digest: int, size: int) -> int:
    return (_mixed(digest) >> 32 & 0xFFFFFFFF) * size >> 32


@kernel
def _slots_for(digests: Longs, count: int) -> Ids:
    """Return slots for the first `count` words, which a full `digests` would fill by a third."""
    slots = np.full(3 * len(digests) + 1, ABSENT, np.int32)
    for number in range(count):
        slot = _first_slot(digests[number], len(slots))
        while slots[slot] != ABSENT:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        slots[slot] = number
    return slots


@kernel
def _enlarged(array: Records, used: int, size: int) -> Records:
    larger = np.empty(size, array.dtype)
    for at in range(used):
        larger[at] = array[at]
    return larger


@kernel
def _is_equal(data: Bytes, start: int, length: int, text: Bytes, first: int, end: int) -> bool:
    """Whether a long word is the one that lies, with its terminator, from `first` to `end`."""
    if end - first != length + 1:
        return False
    differences = 0
    for offset in range(0, length, _WIDTH):
        step = min(offset, length - _WIDTH)
        differences |= eight_bytes(data, start + step) ^ eight_bytes(text, first + step)
    return not differences


@kernel
def _find_ends(ends: Longs, data: Bytes, at: int, is_delimiter: Flags) -> int:
    """Fill `ends` with where the next words end, and return how many there are."""
    found = 0
    while found < len(ends) and at < len(data) - _WIDTH:
        ends[np.uint64(found)] = at
        found += is_delimiter[data[np.uint64(at)]]
        at += 1
    return found


@kernel
def _copy_word(text: Bytes, first: int, data: Bytes, start: int, length: int) -> int:
    """Write a word and its terminator at `first`, and return where the next will start."""
    for offset in range(length):
        text[np.uint64(first + offset)] = data[np.uint64(start + offset)]
    text[first + length] = _TERMINATOR
    return first + length + 1


@kernel
def number_words(
    padded: bytes,
    is_delimiter: Flags,
    add: bool,
    seed: int,
    slots: Ids,
    digests: Longs,
    text: Bytes,
    starts: Longs,
    count: int,
) -> tuple[Ids, Bytes, Ids, Longs, Bytes, Longs, int]:
    """Return the number of each word in padded data, and the delimiter that each must end with.

    A new word is added, or else is ABSENT. The table is the last five arguments, which are returned
    as they then stand: a slot holds a number, and `text` and `starts` are those of a `Words`.
    Each step is taken for a whole block, to spare mispredicted branches and overlap cache misses.
    """
    data = np.frombuffer(padded, np.uint8)
    size, start, done = len(data) - _WIDTH, 0, 0
    numbers, delimiters = np.empty(size, np.int32), np.empty(size, np.uint8)
    ends, wanted = np.empty((2, _BLOCK), np.int64)
    while start < size:
        block = _find_ends(ends, data, start, is_delimiter)
        if add and count + block > len(digests):
            digests = _enlarged(
                digests, count, max(count + count // 2 + block, size // _BYTES_A_NEW_WORD)
            )
            starts = _enlarged(starts, count + 1, len(digests) + 1)
            slots = _slots_for(digests, count)
        needed = starts[count] + ends[block - 1] + 1 - start + _WIDTH
        if add and needed > len(text):
            text = _enlarged(text, starts[count], needed + needed // 2)
        at = start
        for index in range(block):
            wanted[index], at = _digest(data, at, ends[index] - at, seed), ends[index] + 1
            prefetch(slots, _first_slot(wanted[index], len(slots)))
        for index in range(block):
            digest, length = wanted[index], ends[index] - start
            slot = _first_slot(digest, len(slots))
            number = slots[np.uint64(slot)]
            while number != ABSENT and not (
                digests[np.uint64(number)] == digest
                and (
                    digest & 1 == 1
                    or _is_equal(data, start, length, text, starts[number], starts[number + 1])
                )
            ):
                slot = slot + 1 if slot + 1 < len(slots) else 0
                number = slots[np.uint64(slot)]
            if add and number == ABSENT:
                number = slots[slot] = np.int32(count)
                starts[count + 1] = _copy_word(text, starts[count], data, start, length)
                digests[count], count = digest, count + 1
            numbers[np.uint64(done + index)] = number
            delimiters[np.uint64(done + index)] = data[np.uint64(start + length)]
            start += length + 1
        done += block
    return numbers[:done].copy(), delimiters[:done].copy(), slots, digests, text, starts, count


@kernel
def find_words(
    padded: bytes,
    is_delimiter: Flags,
    seed: int,
    slots: Ids,
    digests: Longs,
    text: Bytes,
    starts: Longs,
) -> Ids:
    """Add nothing, and return just the numbers, since each array takes time to hand back."""
    return number_words(padded, is_delimiter, False, seed, slots, digests, text, starts, 0)[0]
