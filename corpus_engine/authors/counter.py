"""Counting each author's use of an n-gram, from its postings."""

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, Records, kernel, prefetch
from corpus_engine.authors.features import Keys
from corpus_engine.authors.index import Postings, Rows

#: The weightings: four ways to count an author's passages that hold an n-gram. Each passage counts
#: once; more if it is recent; more if it is brief; or once a session, so one topic is not a habit.
PLAIN, RECENT, BRIEF, SESSIONS = range(WEIGHTINGS := 4)
#: Counts are fixed-point: this is one passage.
UNIT = 256
# Whose count a passage adds to, and its weights.
_PASSAGE = np.dtype([(field, np.int32) for field in ("author", "session", "recent", "brief")])

_CACHE_CELLS = 1 << 20


class NGramCounter:
    """Caches the counts of the commonest n-grams, which would take most of each query's time."""

    def __init__(
        self, postings: Postings, authors: Ids, sessions: Ids, recent: Floats, brief: Floats
    ) -> None:
        """Every passage has an author, or -1. The other arrays cover only those that have one."""
        self._postings, self._passages = postings, np.empty(len(authors), _PASSAGE)
        _fill(self._passages, authors, sessions, recent, brief)
        columns = int(authors.max()) + 1
        slots = max(1, min(len(authors), _CACHE_CELLS // (WEIGHTINGS * columns)))
        self._cache: Ids = np.empty((slots, WEIGHTINGS * columns), np.int32)
        self._cache_keys, self._cache_costs = np.zeros((2, slots), np.uint32)
        self._last_counted: Longs = np.zeros(len(sessions), np.int64)
        self._serial = 1

    @property
    def nbytes(self) -> int:
        return self._passages.nbytes + self._last_counted.nbytes + self._cache.nbytes

    def count(self, keys: Keys) -> Ids:
        """Return counts by key, weighting and author."""
        counts = np.zeros((len(keys), self._cache.shape[1]), np.int32)
        cache = (self._cache, self._cache_keys, self._cache_costs)
        _count(
            counts, keys, *self._postings, self._passages, self._last_counted, self._serial, *cache
        )
        self._serial += len(keys)
        return counts.reshape(len(keys), WEIGHTINGS, -1)


@kernel
def _fill(passages: Records, authors: Ids, sessions: Ids, recent: Floats, brief: Floats) -> None:
    """Write a record for each passage. The last three arrays skip those whose author is -1."""
    counted = 0
    for row in range(len(passages)):
        passage = passages[row]
        passage["author"] = authors[row]
        if authors[row] >= 0:
            passage["session"] = sessions[counted]
            passage["recent"], passage["brief"] = recent[counted], brief[counted]
            counted += 1


@kernel
def _count(
    counts: Ids,
    wanted: Keys,
    keys: Keys,
    starts: Keys,
    rows: Rows,
    key_bounds: Longs,
    row_bounds: Longs,
    passages: Records,
    last_counted: Longs,
    serial: int,
    cache: Ids,
    cache_keys: Keys,
    cache_costs: Keys,
) -> None:
    """Fill a zeroed row of `counts` for each wanted key, from the cache or from its postings.

    `last_counted` holds the serial number of the last key that each session was counted for. Serial
    numbers never repeat, so it never needs clearing. Each key has one slot in the cache, which
    keeps whichever key had the most postings to read.
    """
    slots = wanted.astype(np.int64) * len(cache) >> 32
    missed = np.flatnonzero(cache_keys[slots] != wanted)
    for index in np.flatnonzero(cache_keys[slots] == wanted):
        for cell in range(cache.shape[1]):
            counts[index, cell] = cache[slots[index], cell]
    firsts, ends = _find_postings(wanted[missed], keys, starts, rows, key_bounds)
    # Unsigned, to spare the inner loop its tests for negative indices.
    size = np.uint64(cache.shape[1] // WEIGHTINGS)
    for number in range(len(missed)):
        index, cost, row = missed[number], 0, counts[missed[number]]
        for shard in range(len(firsts)):
            cost += ends[shard, number] - firsts[shard, number]
            for at in range(np.uint64(firsts[shard, number]), np.uint64(ends[shard, number])):
                passage = passages[np.uint64(row_bounds[shard] + rows[at])]
                author, session = np.uint64(passage["author"]), np.uint64(passage["session"])
                recent, brief = passage["recent"], passage["brief"]
                if author < size:
                    row[author + size * np.uint64(PLAIN)] += UNIT
                    row[author + size * np.uint64(RECENT)] += recent
                    row[author + size * np.uint64(BRIEF)] += brief
                    is_new = last_counted[session] != serial + index
                    row[author + size * np.uint64(SESSIONS)] += UNIT * is_new
                    last_counted[session] = serial + index
        slot = slots[index]
        if cost > cache_costs[slot]:
            cache_keys[slot], cache_costs[slot] = wanted[index], cost
            for cell in range(len(row)):
                cache[slot, cell] = row[cell]


@kernel
def _find_postings(
    wanted: Keys, keys: Keys, starts: Keys, rows: Rows, key_bounds: Longs
) -> tuple[Longs, Longs]:
    """Return where each key's rows start and end in each shard.

    Hashes are spread evenly, so interpolation lands close. Each step is taken for every key
    before the next, so that their cache misses overlap.
    """
    firsts, ends = np.zeros((2, len(key_bounds) - 1, len(wanted)), np.int64)
    places = np.empty(len(wanted), np.int64)
    for shard in range(len(firsts)):
        low, high = key_bounds[shard], key_bounds[shard + 1] - 1
        places[:] = low
        for _ in range(4):
            for index, key in enumerate(wanted):
                step = (np.int64(key) - np.int64(keys[places[index]])) * (high - low) >> 32
                places[index] = min(max(places[index] + step, low), high)
                prefetch(keys, places[index])
        for at in places:
            prefetch(starts, at)
        for index, key in enumerate(wanted):
            at = places[index]
            while at < high and keys[at] < key:
                at += 1
            while at > low and keys[at] > key:
                at -= 1
            if keys[at] == key:
                firsts[shard, index], ends[shard, index] = starts[at], starts[at + 1]
                prefetch(rows, firsts[shard, index])
    return firsts, ends
