"""A hash table that numbers pairs of integers. A trie node is the pair (context, token)."""

import numpy as np

from corpus_engine.arrays import Ids, Longs, grown, kernel, prefetch, zeros

ABSENT = -1

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LOOKAHEAD = 12


class PairIndex:
    """Numbers distinct pairs from 0. A negative left side is passed on as the number."""

    def __init__(self) -> None:
        self._size = 0
        self._keys: Longs = np.zeros(1, np.int64)
        self._slots: Ids = np.full(16, ABSENT, np.int32)

    def __len__(self) -> int:
        return self._size

    @property
    def nbytes(self) -> int:
        return self._keys.nbytes + self._slots.nbytes

    def pairs(self) -> tuple[Ids, Ids]:
        """Return the left and right sides, by number."""
        keys = self._keys[: self._size]
        return (keys >> 32).astype(np.int32), keys.astype(np.int32)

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
            self._keys = grown(self._keys, self._size + 1024)
            if 3 * len(self._keys) > 2 * len(self._slots):
                self._slots = zeros(5 * len(self._keys) // 2, np.int32)
                _rehash(self._slots, self._keys[: self._size])


@kernel
def _key(left: int, right: int) -> int:
    return int(np.int64(left) << 32 | right)


@kernel
def _first_slot(key: int, slots: int) -> int:
    digest = (np.uint64(key ^ (key >> 29)) * _MIXER) >> np.uint64(32)
    return int(np.int64((digest * np.uint64(slots)) >> np.uint64(32)))


@kernel
def _rehash(slots: Ids, keys: Longs) -> None:
    slots[:], size = ABSENT, len(slots)
    for number in range(len(keys)):
        prefetch(slots, _first_slot(keys[min(number + _LOOKAHEAD, len(keys) - 1)], size))
        slot = _first_slot(keys[number], size)
        while slots[slot] != ABSENT:
            slot = slot + 1 if slot + 1 < size else 0
        slots[slot] = number


@kernel
def _probe(
    slots: Ids, keys: Longs, size: int, lefts: Ids, rights: Ids, numbers: Ids, done: int, add: bool
) -> tuple[int, int]:
    """Fill `numbers` from `done` on, until `keys` is full. Return the new `done` and `size`."""
    for index in range(done, len(lefts)):
        near, far = index + _LOOKAHEAD, index + 2 * _LOOKAHEAD
        if far < len(lefts):
            prefetch(slots, _first_slot(_key(lefts[far], rights[far]), len(slots)))
            prefetch(keys, slots[_first_slot(_key(lefts[near], rights[near]), len(slots))])
        number = lefts[index]
        if number >= 0:
            key = _key(lefts[index], rights[index])
            slot = _first_slot(key, len(slots))
            while slots[slot] != ABSENT and keys[slots[slot]] != key:
                slot = slot + 1 if slot + 1 < len(slots) else 0
            number = slots[slot]
            if add and number == ABSENT:
                if size == len(keys):
                    return index, size
                keys[size] = key
                number = slots[slot] = size
                size += 1
        numbers[index] = number
    return len(lefts), size
