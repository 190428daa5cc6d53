"""Where each token occurs, and through that, where any run of tokens does.

Reading on from a random occurrence of a context is exact maximum-likelihood sampling at any
order, with no table of successors.
"""

from random import Random

import numpy as np

from corpus_engine.arrays import Ids, Longs, Records, brief_kernel, grown, histogram, kernel
from corpus_engine.ngrams.pairs import ABSENT
from corpus_engine.text.stream import END, START

_LIST = np.dtype([(name, np.int64) for name in ("start", "size", "capacity")], align=True)


class Occurrences:
    """Each token's list holds exactly its live positions, rising.

    So a seed draws the same text however the model came to hold what it holds.
    """

    def __init__(self) -> None:
        self._lists: Records = np.zeros(0, _LIST)
        self._pool: Ids = np.zeros(0, np.int32)
        self._used = 0
        self._tokens: Ids = np.zeros(0, np.int32)
        self._running_lengths: Longs | None = None

    @classmethod
    def of(cls, tokens: Ids) -> "Occurrences":
        occurrences = cls()
        occurrences.extend(tokens, 0)
        return occurrences

    @property
    def nbytes(self) -> int:
        return self._lists.nbytes + self._pool.nbytes

    def extend(self, tokens: Ids, start: int) -> None:
        """Index tokens[start:]. The earlier tokens are the ones already seen."""
        self._tokens, self._running_lengths = tokens, None
        added = histogram(tokens[start:], END + 1)
        distinct = np.flatnonzero(added > 0)
        self._lists = grown(self._lists, len(added))
        sizes = self._lists["size"][distinct] + added[distinct]
        full = sizes > self._lists["capacity"][distinct]
        capacities = sizes[full] + sizes[full] // 4
        needed = self._used + int(capacities.sum())
        self._pool = grown(self._pool, needed)
        _relocate(self._lists, self._pool, self._used, distinct[full], capacities)
        self._used = needed
        _append(self._lists, self._pool, tokens, start)

    def remove(self, positions: Longs) -> None:
        """Take out whole sentences, given as rising positions."""
        self._running_lengths = None
        tokens = self._tokens[positions]
        by_token = np.argsort(tokens, kind="stable")
        _remove(self._lists, self._pool, tokens[by_token], positions[by_token])

    def after(self, context: list[int], random: Random) -> int:
        """Return the position that follows a random occurrence of the context, or ABSENT."""
        if not context:
            return self._anywhere(random)
        run = np.array(context, np.int32)
        found = _draw(self._lists, self._pool, self._tokens, run, random.getrandbits(63))
        return found if found == ABSENT else found + len(context)

    def find(self, run: Ids) -> Ids:
        """Return where each occurrence of the run starts."""
        return _find(self._lists, self._pool, self._tokens, run)

    def count(self, run: list[int]) -> int:
        return len(self.find(np.array(run, np.int32)))

    def longest_run(self, tokens: list[int]) -> int:
        """Return the length of the longest stretch of these tokens that occurs."""
        return _longest_run(self._lists, self._pool, self._tokens, np.array(tokens, np.int32))

    def _anywhere(self, random: Random) -> int:
        """Return a random position that is not a start marker."""
        ends = self.positions(END)
        if self._running_lengths is None:
            self._running_lengths = np.cumsum(ends - self.positions(START))
        rank = random.randrange(self._running_lengths[-1])
        sentence = np.searchsorted(self._running_lengths, rank, side="right")
        return int(ends[sentence] - (self._running_lengths[sentence] - 1 - rank))

    def positions(self, token: int) -> Ids:
        start, size, _ = self._lists[token]
        return self._pool[start : start + size]


@kernel
def _relocate(lists: Records, pool: Ids, free: int, tokens: Longs, capacities: Longs) -> None:
    for index in range(len(tokens)):
        entry = lists[tokens[index]]
        for offset in range(entry["size"]):
            pool[free + offset] = pool[entry["start"] + offset]
        entry["start"], entry["capacity"] = free, capacities[index]
        free += capacities[index]


@kernel
def _append(lists: Records, pool: Ids, tokens: Ids, start: int) -> None:
    for position in range(start, len(tokens)):
        entry = lists[tokens[position]]
        pool[entry["start"] + entry["size"]] = position
        entry["size"] += 1


@kernel
def _remove(lists: Records, pool: Ids, tokens: Ids, positions: Longs) -> None:
    """Close each list up over its removed positions, which are grouped by token and rising."""
    index = 0
    while index < len(tokens):
        token = tokens[index]
        entry = lists[token]
        own = pool[entry["start"] : entry["start"] + entry["size"]]
        kept = len(own) - 1
        while own[kept] != positions[index]:
            kept -= 1
        for source in range(kept, len(own)):
            if index < len(tokens) and own[source] == positions[index]:
                index += 1
            else:
                own[kept] = own[source]
                kept += 1
        entry["size"] = kept


@brief_kernel
def _candidates(lists: Records, pool: Ids, run: Ids) -> tuple[Ids, int]:
    """Return the positions of the run's rarest token, and its place in the run."""
    rarest = 0
    for place in range(len(run)):
        if run[place] >= len(lists):
            return pool[:0], place
        if lists[run[place]]["size"] < lists[run[rarest]]["size"]:
            rarest = place
    entry = lists[run[rarest]]
    return pool[entry["start"] : entry["start"] + entry["size"]], rarest


@brief_kernel
def _occurs_at(tokens: Ids, start: int, run: Ids) -> bool:
    if start < 0 or start + len(run) > len(tokens):
        return False
    place = 0
    while place < len(run) and tokens[start + place] == run[place]:
        place += 1
    return place == len(run)


@brief_kernel
def _random_below(limit: int, seed: int, step: int) -> int:
    """SplitMix64, as a function of the step."""
    bits = np.uint64(seed) + np.uint64(step) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) % np.uint64(limit)))


@brief_kernel
def _draw(lists: Records, pool: Ids, tokens: Ids, run: Ids, seed: int) -> int:
    """Return a uniformly chosen start of the run: by guessing, or if it is rare, by a scan."""
    candidates, place = _candidates(lists, pool, run)
    guesses = len(candidates) // 8
    for step in range(guesses):
        start = candidates[_random_below(len(candidates), seed, step)] - place
        if _occurs_at(tokens, start, run):
            return int(start)
    chosen, seen = ABSENT, 0
    for position in candidates:
        if _occurs_at(tokens, position - place, run):
            seen += 1
            if _random_below(seen, seed, guesses + seen) == 0:
                chosen = position - place
    return chosen


@kernel
def _longest_run(lists: Records, pool: Ids, tokens: Ids, text: Ids) -> int:
    start = longest = 0
    while start + longest < len(text):
        run = text[start : start + longest + 1]
        candidates, place = _candidates(lists, pool, run)
        for position in candidates:
            if _occurs_at(tokens, position - place, run):
                longest += 1
                break
        else:
            start += 1
    return longest


@kernel
def _find(lists: Records, pool: Ids, tokens: Ids, run: Ids) -> Ids:
    candidates, place = _candidates(lists, pool, run)
    starts, size = np.empty_like(candidates), 0
    for position in candidates:
        starts[size] = position - place
        size += _occurs_at(tokens, position - place, run)
    return starts[:size]
