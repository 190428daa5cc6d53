"""Counting each author's use of an n-gram, from its postings."""

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, Records, kernel, prefetch
from corpus_engine.authors.grams import Keys
from corpus_engine.authors.index import Postings, Rows

# An author's passages that hold the n-gram: counted plainly, weighted towards the recent,
# weighted towards the brief, and counted once a session, so that one topic is not a habit.
PLAIN, RECENT, BRIEF, SESSIONS = range(TALLIES := 4)
#: Tallies are whole numbers of this part of a passage.
UNIT = 256
# What one passage adds.
_VOTE = np.dtype([(field, np.int32) for field in ("author", "session", "recent", "brief")])

_MEMO_CELLS = 1 << 20


class Tallier:
    """Remembers the commonest n-grams' tallies, which would take most of each query's time."""

    def __init__(
        self, postings: Postings, authors: Ids, sessions: Ids, recent: Floats, brief: Floats
    ) -> None:
        """Every passage has an author, or -1. The other arrays cover only those that have one."""
        self._postings, self._votes = postings, np.empty(len(authors), _VOTE)
        _fill(self._votes, authors, sessions, recent, brief)
        columns = int(authors.max()) + 1
        slots = max(1, min(len(authors), _MEMO_CELLS // (TALLIES * columns)))
        self._memo: Ids = np.empty((slots, TALLIES * columns), np.int32)
        self._memo_keys, self._memo_costs = np.zeros((2, slots), np.uint32)
        self._met: Longs = np.zeros(len(sessions), np.int64)
        self._serial = 1

    @property
    def nbytes(self) -> int:
        return self._votes.nbytes + self._met.nbytes + self._memo.nbytes

    def tally(self, keys: Keys) -> Ids:
        """Return counts by key, tally and author."""
        tallies = np.zeros((len(keys), self._memo.shape[1]), np.int32)
        memo = (self._memo, self._memo_keys, self._memo_costs)
        _tally(tallies, keys, *self._postings, self._votes, self._met, self._serial, *memo)
        self._serial += len(keys)
        return tallies.reshape(len(keys), TALLIES, -1)


@kernel
def _fill(votes: Records, authors: Ids, sessions: Ids, recent: Floats, brief: Floats) -> None:
    counted = 0
    for row in range(len(votes)):
        vote = votes[row]
        vote["author"] = authors[row]
        if authors[row] >= 0:
            vote["session"] = sessions[counted]
            vote["recent"], vote["brief"] = recent[counted], brief[counted]
            counted += 1


@kernel
def _tally(
    tallies: Ids,
    wanted: Keys,
    keys: Keys,
    starts: Keys,
    rows: Rows,
    key_bounds: Longs,
    row_bounds: Longs,
    votes: Records,
    met: Longs,
    serial: int,
    memo: Ids,
    memo_keys: Keys,
    memo_costs: Keys,
) -> None:
    """`met` holds the serial number of the last n-gram that each session was counted for."""
    slots = wanted.astype(np.int64) * len(memo) >> 32
    missed = np.flatnonzero(memo_keys[slots] != wanted)
    for index in np.flatnonzero(memo_keys[slots] == wanted):
        for cell in range(memo.shape[1]):
            tallies[index, cell] = memo[slots[index], cell]
    firsts, ends = _postings(wanted[missed], keys, starts, rows, key_bounds)
    # Unsigned, to spare the inner loop its tests for negative indices.
    size = np.uint64(memo.shape[1] // TALLIES)
    for number in range(len(missed)):
        index, cost, counts = missed[number], 0, tallies[missed[number]]
        for shard in range(len(firsts)):
            cost += ends[shard, number] - firsts[shard, number]
            for at in range(np.uint64(firsts[shard, number]), np.uint64(ends[shard, number])):
                vote = votes[np.uint64(row_bounds[shard] + rows[at])]
                author, session = np.uint64(vote["author"]), np.uint64(vote["session"])
                recent, brief = vote["recent"], vote["brief"]
                if author < size:
                    counts[author + size * np.uint64(PLAIN)] += UNIT
                    counts[author + size * np.uint64(RECENT)] += recent
                    counts[author + size * np.uint64(BRIEF)] += brief
                    is_new = met[session] != serial + index
                    counts[author + size * np.uint64(SESSIONS)] += UNIT * is_new
                    met[session] = serial + index
        slot = slots[index]
        if cost > memo_costs[slot]:
            memo_keys[slot], memo_costs[slot] = wanted[index], cost
            for cell in range(len(counts)):
                memo[slot, cell] = counts[cell]


@kernel
def _postings(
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
