"""An inverted index: for each n-gram, the passages that contain it."""

from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import Longs, grown, kernel, offsets, zeros
from corpus_engine.authors.features import FAMILIES, Keys, hash_in_steps
from corpus_engine.pipeline import map_ahead

Rows = NDArray[np.uint16]
Entries = NDArray[np.uint64]

# Counting six characters extra for each passage keeps a shard's row numbers within 16 bits.
_SHARD_CHARACTERS, _PADDING = 380_000, 6


class Postings(NamedTuple):
    """Shards laid end to end. Each covers a run of passages, and has its keys in order."""

    keys: Keys
    #: Key i is in the passages rows[starts[i]:starts[i + 1]], counted from its shard's first.
    starts: Keys
    rows: Rows
    #: Where each shard's keys and passages begin, and where the last one's end.
    key_bounds: Longs
    row_bounds: Longs


class PassageIndex:
    """Only the newest shards are ever rebuilt, to merge them when they are of a like size."""

    def __init__(self) -> None:
        #: A forgotten passage is blanked. Readers skip its postings.
        self.passages: list[str] = []
        self._sizes: list[int] = []
        nothing, origin = np.zeros(1, np.uint32), np.zeros(1, np.int64)
        self.postings = Postings(nothing, nothing.copy(), np.zeros(1, np.uint16), origin, origin)

    @property
    def nbytes(self) -> int:
        """The room for growth is left out, because untouched pages take no memory."""
        keys, starts, rows, key_bounds, _ = self.postings
        used = int(key_bounds[-1])
        return keys[:used].nbytes + starts[:used].nbytes + rows[: starts[used]].nbytes

    def add(self, passages: list[str]) -> None:
        size = sum(map(len, passages)) + _PADDING * len(passages)
        while self._sizes and self._sizes[-1] <= min(2 * size, _SHARD_CHARACTERS // 2):
            size += self._sizes.pop()
        self.passages += passages
        done = int(self.postings.row_bounds[len(self._sizes)])
        rest = self.passages[done:]
        bounds, first = offsets(np.fromiter(map(len, rest), np.int64) + _PADDING), 0
        shards = []
        while first < len(rest):
            end = int(np.searchsorted(bounds, bounds[first] + _SHARD_CHARACTERS, "right")) - 1
            shards.append(rest[first:end])
            first = end
        # Two buffers take turns, since fresh pages cost as much as sorting does.
        room = len(FAMILIES) * min(int(bounds[-1]), _SHARD_CHARACTERS) + 1
        buffers = cycle([zeros(room, np.uint64) for _ in shards[:2]])
        listed = map_ahead(lambda some: _entries_of(some, next(buffers)), shards)
        for number, (some, entries) in enumerate(zip(shards, listed, strict=True), 1):
            self._write_shard(entries, len(some), len(shards) - number)
            self._sizes.append(sum(map(len, some)) + _PADDING * len(some))

    def _write_shard(self, entries: Entries, passages: int, to_come: int) -> None:
        """Room is made at once for the shards `to_come`, going by the average so far."""
        entries.sort()
        keys, starts, rows, key_bounds, row_bounds = self.postings
        shard = len(self._sizes)
        used, ahead = int(key_bounds[shard]), 1 + to_come / max(shard, 1)
        filled, room = int(starts[used]), len(entries) + 1
        keys, starts = (grown(x, int(used * ahead) + room, used + 1) for x in (keys, starts))
        rows = grown(rows, int(filled * ahead) + room, filled + 1)
        used = _write_postings(keys, starts, rows, used, entries)
        key_bounds = np.append(key_bounds[: shard + 1], used)
        row_bounds = np.append(row_bounds[: shard + 1], row_bounds[shard] + passages)
        self.postings = Postings(keys, starts, rows, key_bounds, row_bounds)


def _entries_of(passages: list[str], buffer: Entries) -> Entries:
    size = row = 0
    for hashed in hash_in_steps(passages):
        size += _list_entries(buffer[size:], hashed.keys, hashed.bounds, row)
        row += len(hashed.bounds) - 1
    return buffer[:size]


@kernel
def _list_entries(entries: Entries, keys: Keys, bounds: Longs, first_row: int) -> int:
    """Pair each key with its row, the key in the high half. Return how many there are."""
    size = 0
    for family in keys:
        for row in range(len(bounds) - 1):
            for key in family[bounds[row] : bounds[row + 1]]:
                entries[np.uint64(size)] = np.uint64(key) << np.uint64(32) | np.uint64(
                    first_row + row
                )
                size += key != 0
    return size


@kernel
def _write_postings(keys: Keys, starts: Keys, rows: Rows, used: int, entries: Entries) -> int:
    """Write sorted entries, less the repeats, after `used` keys. Return the new number of keys."""
    # Unsigned, to spare the loop its tests for negative indices.
    key, size = np.uint64(used), np.uint64(starts[used])
    previous, half = np.uint64(0), np.uint64(32)
    for entry in entries:
        keys[key], starts[key], rows[size] = entry >> half, size, entry
        key += np.uint64(entry >> half != previous >> half)
        size += np.uint64(entry != previous)
        previous = entry
    starts[key] = size
    return int(key)
