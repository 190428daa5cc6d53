"""Where each token occurs, and through that, where any run of tokens does.

Reading on from a random occurrence of a context is exact maximum-likelihood sampling at any
order, with no table of successors.
"""

from random import Random

import numpy as np

from corpus_engine.arrays import Ids, Longs, grown, histogram, kernel
from corpus_engine.ngrams import search
from corpus_engine.ngrams.pairs import ABSENT
from corpus_engine.ngrams.search import FLANK, FLANK_BITS, Index
from corpus_engine.text.stream import END, START

_LIST = np.dtype([(name, np.int64) for name in ("start", "size", "capacity")], align=True)
EVERYWHERE: Longs = np.zeros(0, np.int64)


class Occurrences:
    """Each token's list holds exactly its live positions, rising.

    So a seed draws the same text however the model came to hold what it holds.
    """

    def __init__(self) -> None:
        empty = np.zeros(0, np.int32)
        self.index = Index(np.zeros(0, _LIST), empty, np.zeros(0, np.uint32), empty)
        self._used = 0
        self._running_lengths: Longs | None = None

    @classmethod
    def of(cls, tokens: Ids) -> "Occurrences":
        occurrences = cls()
        occurrences.extend(tokens, 0)
        return occurrences

    @property
    def nbytes(self) -> int:
        return self.index.lists.nbytes + self.index.pool.nbytes + self.index.flanks.nbytes

    def extend(self, tokens: Ids, start: int) -> None:
        """Index tokens[start:]. The earlier tokens are the ones already seen."""
        self._running_lengths = None
        added = histogram(tokens[start:], END + 1)
        distinct = np.flatnonzero(added > 0)
        lists = grown(self.index.lists, len(added))
        sizes = lists["size"][distinct] + added[distinct]
        full = sizes > lists["capacity"][distinct]
        capacities = sizes[full] + sizes[full] // 4
        needed = self._used + int(capacities.sum())
        pool, flanks = grown(self.index.pool, needed), grown(self.index.flanks, needed)
        self.index = Index(lists, pool, flanks, tokens)
        _relocate(self.index, self._used, distinct[full], capacities)
        self._used = needed
        _append(self.index, start)

    def remove(self, positions: Longs) -> None:
        """Take out whole sentences, given as rising positions."""
        self._running_lengths = None
        tokens = self.index.tokens[positions]
        by_token = np.argsort(tokens, kind="stable")
        _remove(self.index, tokens[by_token], positions[by_token])

    def after(
        self, context: list[int], random: Random, unlike: int = ABSENT, within: Longs = EVERYWHERE
    ) -> int:
        """Return the position that follows a random occurrence of the context, or ABSENT."""
        if not context:
            return self._anywhere(random)
        run = np.array(context, np.int32)
        return search.draw(self.index, run, 1, unlike, within, random.getrandbits(62))

    def find(self, run: Ids) -> Ids:
        """Return where each occurrence of the run starts."""
        return search.find(self.index, run)

    def count(self, run: list[int]) -> int:
        if len(run) == 1:
            return len(self.positions(run[0]))
        return len(self.find(np.array(run, np.int32)))

    def longest_run(self, tokens: list[int]) -> int:
        """Return the length of the longest stretch of these tokens that occurs."""
        return search.longest_run(self.index, np.array(tokens, np.int32))

    def _anywhere(self, random: Random) -> int:
        """Return a random position that is not a start marker."""
        ends = self.positions(END)
        if self._running_lengths is None:
            self._running_lengths = np.cumsum(ends - self.positions(START))
        rank = random.randrange(self._running_lengths[-1])
        sentence = np.searchsorted(self._running_lengths, rank, side="right")
        return int(ends[sentence] - (self._running_lengths[sentence] - 1 - rank))

    def positions(self, token: int) -> Ids:
        start, size, _ = (
            self.index.lists[token].item() if token < len(self.index.lists) else (0, 0, 0)
        )
        return self.index.pool[start : start + size]


@kernel
def _relocate(index: Index, free: int, tokens: Longs, capacities: Longs) -> None:
    lists, pool, flanks, _ = index
    for at in range(len(tokens)):
        entry = lists[tokens[at]]
        for offset in range(entry["size"]):
            pool[free + offset] = pool[entry["start"] + offset]
            flanks[free + offset] = flanks[entry["start"] + offset]
        entry["start"], entry["capacity"] = free, capacities[at]
        free += capacities[at]


@kernel
def _append(index: Index, start: int) -> None:
    lists, pool, flanks, tokens = index
    for position in range(start, len(tokens)):
        entry = lists[tokens[position]]
        before = tokens[position - 1] if position else END
        after = tokens[position + 1] if position + 1 < len(tokens) else START
        at = entry["start"] + entry["size"]
        pool[at], flanks[at] = position, (before & FLANK) << FLANK_BITS | after & FLANK
        entry["size"] += 1


@kernel
def _remove(index: Index, tokens: Ids, positions: Longs) -> None:
    """Close each list up over its removed positions, which are grouped by token and rising."""
    lists, pool, flanks, _ = index
    at = 0
    while at < len(tokens):
        entry = lists[tokens[at]]
        end = entry["start"] + entry["size"]
        kept = end - 1
        while pool[kept] != positions[at]:
            kept -= 1
        for source in range(kept, end):
            if at < len(tokens) and pool[source] == positions[at]:
                at += 1
            else:
                pool[kept], flanks[kept] = pool[source], flanks[source]
                kept += 1
        entry["size"] = kept - entry["start"]
