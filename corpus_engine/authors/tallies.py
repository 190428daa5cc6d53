"""Counting each author's use of an n-gram, from its postings."""

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, Records, brief_kernel, kernel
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
        self._memo: Ids = np.empty((slots, TALLIES, columns), np.int32)
        self._memo_keys, self._memo_costs = np.zeros((2, slots), np.uint32)
        self._met: Longs = np.zeros(len(sessions), np.int64)
        self._serial = 1

    @property
    def nbytes(self) -> int:
        return self._votes.nbytes + self._met.nbytes + self._memo.nbytes

    def tally(self, keys: Keys) -> Ids:
        """Return counts by key, tally and author."""
        tallies = np.zeros((len(keys), *self._memo.shape[1:]), np.int32)
        memo = (self._memo, self._memo_keys, self._memo_costs)
        _tally(tallies, keys, *self._postings, self._votes, self._met, self._serial, *memo)
        self._serial += len(keys)
        return tallies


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
        _copy(memo, slots[index], tallies, int(index))
    places = _places(wanted[missed], keys, key_bounds)
    for number in range(len(missed)):
        index, cost = missed[number], 0
        for shard in range(places.shape[1]):
            place = places[number, shard]
            if place < 0:
                continue
            found = rows[starts[place] : starts[place + 1]]
            cost += len(found)
            for row in found:
                vote = votes[row_bounds[shard] + row]
                author, session = vote["author"], vote["session"]
                recent, brief = vote["recent"], vote["brief"]
                if author >= 0:
                    tallies[index, PLAIN, author] += UNIT
                    tallies[index, RECENT, author] += recent
                    tallies[index, BRIEF, author] += brief
                    tallies[index, SESSIONS, author] += UNIT * (met[session] != serial + index)
                    met[session] = serial + index
        slot = slots[index]
        if cost > memo_costs[slot]:
            memo_keys[slot], memo_costs[slot] = wanted[index], cost
            _copy(tallies, index, memo, slot)


@brief_kernel
def _copy(source: Ids, start: int, target: Ids, end: int) -> None:
    """Numba's own assignment of slices is several times slower."""
    for tally in range(TALLIES):
        for author in range(source.shape[2]):
            target[end, tally, author] = source[start, tally, author]


@brief_kernel
def _places(wanted: Keys, keys: Keys, key_bounds: Longs) -> Longs:
    """Return each key's place in each shard, or -1. Hashes are even, so guesses land close."""
    places = np.empty((len(wanted), len(key_bounds) - 1), np.int64)
    for shard in range(len(key_bounds) - 1):
        low, high = key_bounds[shard], key_bounds[shard + 1] - 1
        places[:, shard] = low
        # A round at a time, so that the cache misses of different keys overlap.
        for _ in range(4):
            for index, key in enumerate(wanted):
                at = places[index, shard]
                step = (np.int64(key) - np.int64(keys[at])) * (high - low) >> 32
                places[index, shard] = min(max(at + step, low), high)
        for index, key in enumerate(wanted):
            at = places[index, shard]
            while at < high and keys[at] < key:
                at += 1
            while at > low and keys[at] > key:
                at -= 1
            places[index, shard] = at if keys[at] == key else -1
    return places
