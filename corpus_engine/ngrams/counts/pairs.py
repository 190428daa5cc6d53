"""A hash table that numbers pairs of integers. A trie node is the pair (context, token)."""

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import (
    ABSENT,
    HASH_MULTIPLIER,
    LOOKAHEAD,
    Ids,
    Longs,
    kernel,
    least_xor,
    prefetch,
    zeros,
)

# A slot holds a pair's number in its low bits, and a tag from the pair's hash in the rest.
# Probing is linear from the start of a bucket, whose slots the processor compares at once.
_Slots = NDArray[np.uint32]
_FREE, _BUCKET, _BLOCK = np.uint32(0xFFFFFFFF), 8, 256


class PairIndex:
    """Numbers distinct pairs from 0, as they are first added. None is ever removed.

    A negative left side stands for a context that does not exist, and is returned as the number.
    """

    def __init__(self) -> None:
        self._size = 0
        self._keys: Longs = np.zeros(1, np.int64)
        self._slots: _Slots = np.full(_BUCKET, _FREE)

    def __len__(self) -> int:
        return self._size

    @property
    def nbytes(self) -> int:
        return self._keys[: self._size].nbytes + self._slots.nbytes

    def pairs(self) -> tuple[Ids, Ids]:
        """Return the left and right sides, by number."""
        keys, lefts = self._keys[: self._size], np.empty(self._size, np.int32)
        return np.right_shift(keys, 32, out=lefts, casting="unsafe"), keys.astype(np.int32)

    def rights(self, left: int) -> Ids:
        """Return the right sides of the pairs with this left side."""
        return _rights(self._keys[: self._size if left >= 0 else 0], int(left))

    def numbers(self, lefts: Ids, rights: Ids, *, add: bool) -> Ids:
        """Number these pairs. A new one is added, or else is ABSENT."""
        numbers = np.empty(len(lefts), np.int32)
        done = 0
        while True:
            done, self._size = _probe(
                self._slots, self._keys, self._size, lefts, rights, numbers, done, add
            )
            if done == len(lefts):
                return numbers
            self._grow()

    def _grow(self) -> None:
        """Double the capacity. The old slots are freed first, to keep peak memory down."""
        capacity, self._slots = max(2 * self._size, _BLOCK), self._slots[:0].copy()
        keys = zeros(capacity, np.int64, self._size)
        keys[: self._size] = self._keys
        self._keys = keys
        self._slots = zeros(capacity * 5 // 4, np.uint32)
        _rehash(self._slots, self._keys, self._size)


@kernel
def _key(left: int, right: int) -> int:
    return int(np.int64(left) << 32 | right)


@kernel
def _rights(keys: Longs, left: int) -> Ids:
    """Return the low halves of the keys whose high half is `left`.

    It counts them, then copies from only the blocks that have one. Both scans compile to SIMD.
    """
    count = 0
    for at in range(len(keys)):
        count += keys[at] >> 32 == left
    rights, size, start = np.empty(count + 1, np.int32), 0, 0
    while size < count:
        block, found = keys[start : start + 64], False
        for at in range(len(block)):
            found |= block[at] >> 32 == left
        for at in range(len(block) * found):
            rights[size] = block[at]
            size += block[at] >> 32 == left
        start += 64
    return rights[:count]


@kernel
def _number_mask(capacity: int) -> np.uint32:
    """Return the mask of a slot's bits that hold its number. Every number is below it."""
    mask = 1
    while mask < capacity:
        mask = 2 * mask + 1
    return np.uint32(mask)


@kernel
def _hashed(key: int, slots: int, mask: np.uint32) -> tuple[np.uint32, np.uint32]:
    """Return a key's first slot, and its tag."""
    digest = np.uint64(key ^ (key >> 29)) * HASH_MULTIPLIER
    bucket = ((digest >> np.uint64(32)) * np.uint64(slots // _BUCKET)) >> np.uint64(32)
    return np.uint32(bucket * np.uint64(_BUCKET)), np.uint32(np.uint32(digest) & ~mask)


@kernel
def _free_slot(slots: _Slots, first: int) -> int:
    """Return the first free slot from this bucket on. A bucket fills from its start."""
    while slots[np.uint64(first + _BUCKET - 1)] != _FREE:
        first = first + _BUCKET if first + _BUCKET < len(slots) else 0
    taken = 0
    for lane in range(_BUCKET):
        taken += int(slots[np.uint64(first + lane)] != _FREE)
    return first + taken


@kernel
def _rehash(slots: _Slots, keys: Longs, size: int) -> None:
    """Clear the slots, and enter the first `size` keys."""
    slots[:], mask = _FREE, _number_mask(len(keys))
    for number in range(size):
        prefetch(slots, _hashed(keys[min(number + LOOKAHEAD, size - 1)], len(slots), mask)[0])
        first, tag = _hashed(keys[number], len(slots), mask)
        slots[np.uint64(_free_slot(slots, int(np.int64(first))))] = tag | number


@kernel
def _probe(
    slots: _Slots,
    keys: Longs,
    size: int,
    lefts: Ids,
    rights: Ids,
    numbers: Ids,
    done: int,
    add: bool,
) -> tuple[int, int]:
    """Fill `numbers` from `done` on, until `keys` is full. Return the new `done` and `size`.

    `keys[n]` is the pair with number n, and there are more slots than keys, so probing ends. Each
    step is taken for a whole block, to spare mispredicted branches and overlap cache misses: list
    the pairs whose context exists, hash, find the tag in the first bucket, and check that one key.
    Only the pairs that this leaves unresolved are probed slot by slot.
    """
    mask, wanted = _number_mask(len(keys)), np.empty(_BLOCK, np.int64)
    places, firsts, tags, guesses, unresolved = np.empty((5, _BLOCK), np.uint32)
    for start in range(done, len(lefts), _BLOCK):
        count = pending = 0
        for index in range(start, min(start + _BLOCK, len(lefts))):
            left = numbers[np.uint64(index)] = lefts[np.uint64(index)]
            places[np.uint64(count)] = index
            wanted[np.uint64(count)] = _key(left, rights[np.uint64(index)])
            count += left >= 0
        for at in range(count):
            firsts[at], tags[at] = _hashed(wanted[at], len(slots), mask)
        for at in range(count):
            prefetch(slots, firsts[at])
        for at in range(count):
            guess = guesses[at] = least_xor(slots, firsts[at], tags[at])
            prefetch(keys, guess * (guess < mask))
        for at in range(count):
            guess = guesses[at]
            has_tag = guess < mask
            found = has_tag & (keys[np.uint64(guess * has_tag)] == wanted[at])
            numbers[places[at]] = ABSENT + found * (np.int64(guess) + 1)
            is_full = slots[np.uint64(firsts[at] + _BUCKET - 1)] != _FREE
            unresolved[np.uint64(pending)] = at
            pending += (not found) & (add | has_tag | is_full)
        for each in unresolved[:pending]:
            slot, tag, place = int(np.int64(firsts[each])), tags[each], places[each]
            while slots[np.uint64(slot)] != _FREE:
                number = np.uint32(slots[np.uint64(slot)] ^ tag)
                if number < mask and keys[number] == wanted[each]:
                    numbers[place] = number
                    break
                slot = slot + 1 if slot + 1 < len(slots) else 0
            else:
                if add and size == len(keys):
                    return int(np.int64(place)), size
                if add:
                    keys[size], slots[slot], numbers[place] = wanted[each], tag | size, size
                    size += 1
    return len(lefts), size
