"""Where each token occurs, and through that, where any run of tokens does.

Reading on from a random occurrence of a context is exact maximum-likelihood sampling at any
order, with no table of successors.
"""

from random import Random

import numpy as np

from corpus_engine.arrays import (
    ABSENT,
    LOOKAHEAD,
    Ids,
    Longs,
    Records,
    grown,
    kernel,
    prefetch,
    zeros,
)
from corpus_engine.ngrams.index import search
from corpus_engine.ngrams.index.search import HOLE, NEIGHBOUR_BITS, NEIGHBOUR_MASK, Postings
from corpus_engine.text.stream import END, MARKERS, START

#: For `within`: no limit on where to draw from.
EVERYWHERE: Longs = np.zeros(0, np.int64)

# One token's list in the pool. `size` counts its live positions, and `length` its holes too.
# `pending` is how many are about to be added, and is 0 outside `extend`.
_LIST = np.dtype(
    [
        ("start", np.int64),
        *((name, np.int32) for name in ("size", "length", "capacity", "pending")),
    ],
    align=True,
)
# A list is compacted once more than one in this many of its entries is a hole.
_ENTRIES_A_HOLE = 4096


class Occurrences:
    """An inverted index of a token stream. A forgotten position stays in it for a time, as a hole.

    Draws go by rank among a token's live positions, so a seed draws the same text whatever was
    learned and forgotten along the way.
    """

    def __init__(self, tokens: Ids) -> None:
        nothing = np.zeros(0, np.int32)
        self.index = Postings(
            np.zeros(0, _LIST), nothing, np.zeros(0, np.uint32), nothing, np.zeros(0, np.int64)
        )
        self._used = 0
        self._running_lengths: Longs | None = None
        self.extend(tokens)

    @property
    def nbytes(self) -> int:
        return self.index.lists.nbytes + 8 * self._used

    def extend(self, tokens: Ids) -> bool:
        """Index the new end of the tokens, or return False if the pool is full.

        The caller must then build a new index. A list that grows moves and leaves a gap, so a
        rebuilt pool is smaller than an enlarged one would be.
        """
        self._running_lengths = None
        lists, pool, neighbours, seen, holes = self.index
        new = tokens[len(seen) :]
        lists = grown(lists, int(new.max(initial=END)) + 1)
        moving, capacities = _plan_growth(lists, new)
        needed = self._used + int(capacities.sum())
        if not self._used:
            room = needed + needed // 4 + _ENTRIES_A_HOLE
            pool, neighbours = zeros(room, np.int32, needed), zeros(room, np.uint32, needed)
        elif needed > len(pool):
            return False
        self.index = Postings(lists, pool, neighbours, tokens, holes)
        _relocate(self.index, self._used, moving, capacities)
        _append(self.index, len(seen))
        self._used = needed
        return True

    def remove(self, positions: Longs) -> None:
        """Take out whole sentences."""
        self._running_lengths = None
        keys = np.sort(self.index.tokens[positions].astype(np.int64) << 32 | positions)
        _make_holes(self.index, keys)
        holes = np.sort(np.concatenate((self.index.holes, keys)), kind="stable")
        self.index = self.index._replace(holes=_compact(self.index, holes))

    def after(
        self, context: list[int], random: Random, unlike: int = ABSENT, within: Longs = EVERYWHERE
    ) -> int:
        """Return the position that follows a random occurrence of the context, or ABSENT.

        `unlike` and `within` are as in `search.draw`.
        """
        if not context:
            return self._anywhere(random)
        run = np.array(context, np.int32)
        return search.draw(self.index, run, 1, unlike, within, random.getrandbits(62))

    def find(self, run: Ids) -> Ids:
        """Return where each occurrence of the run starts."""
        return search.find(self.index, run)

    def count(self, run: list[int]) -> int:
        if len(run) == 1:
            lists = self.index.lists
            return int(lists[run[0]]["size"]) if run[0] < len(lists) else 0
        return len(self.find(np.array(run, np.int32)))

    def longest_run(self, tokens: list[int]) -> int:
        """Return the length of the longest stretch of these tokens that occurs."""
        return search.longest_run(self.index, np.array(tokens, np.int32))

    def words(self) -> Ids:
        """Return the words in use, by first occurrence, which forgotten text cannot affect."""
        firsts = search.first_positions(self.index)[MARKERS:]
        used = np.flatnonzero(firsts != ABSENT)
        return (used[np.argsort(firsts[used], kind="stable")] + MARKERS).astype(np.int32)

    def sentences(self) -> tuple[Ids, Ids]:
        """Return where the markers of each sentence are, a few forgotten ones included."""
        lists, pool = self.index.lists, self.index.pool
        starts, ends = (
            pool[lists[mark]["start"] :][: lists[mark]["length"]] for mark in (START, END)
        )
        return starts, ends

    def sentence(self, rank: int) -> int:
        """Return the place among `sentences` of the live one with this rank."""
        return search.offset_of(self.index.holes, START, rank)

    def ranks(self, positions: Ids) -> Longs:
        """Return the rank, among the live sentences, of the one that each position is in."""
        places, holes = self.sentences()[0].searchsorted(positions, "right") - 1, self.index.holes
        return places - holes.searchsorted(START << 32 | places)

    def every(self, step: int) -> tuple[Longs, Longs]:
        """Return the positions of the start and end markers of every `step`th live sentence."""
        ranks = np.arange(step - 1, self.count([START]), step)
        places = search.offsets_of(self.index.holes, START, ranks)
        starts, ends = (marks[places].astype(np.int64) for marks in self.sentences())
        return starts, ends

    def _anywhere(self, random: Random) -> int:
        """Return a random position that is not a start marker."""
        starts, ends = self.sentences()
        if self._running_lengths is None:
            lengths, holes = ends - starts, self.index.holes
            lengths[holes[holes >> 32 == START].astype(np.int32)] = 0
            self._running_lengths = np.cumsum(lengths)
        rank = random.randrange(self._running_lengths[-1])
        sentence = np.searchsorted(self._running_lengths, rank, side="right")
        return int(ends[sentence] - (self._running_lengths[sentence] - 1 - rank))


@kernel
def _plan_growth(lists: Records, tokens: Ids) -> tuple[Ids, Longs]:
    """Count these tokens as pending. Return the lists that they overfill, and new capacities."""
    moving, count = np.empty(min(len(tokens), len(lists)), np.int32), 0
    for token in tokens:
        entry = lists[token]
        if entry["length"] + entry["pending"] == entry["capacity"]:
            moving[count] = token
            count += 1
        entry["pending"] += 1
    capacities = np.empty(count, np.int64)
    for at in range(count):
        length = lists[moving[at]]["length"] + lists[moving[at]]["pending"]
        capacities[at] = length + length // 16
    return moving[:count], capacities


@kernel
def _relocate(index: Postings, free: int, tokens: Ids, capacities: Longs) -> None:
    """Move these tokens' lists, with these capacities, to the unused pool from `free` on."""
    lists, pool, neighbours, _, _ = index
    for at in range(len(tokens)):
        entry = lists[tokens[at]]
        for offset in range(entry["length"]):
            pool[free + offset] = pool[entry["start"] + offset]
            neighbours[free + offset] = neighbours[entry["start"] + offset]
        entry["start"], entry["capacity"] = free, capacities[at]
        free += capacities[at]


@kernel
def _append(index: Postings, start: int) -> None:
    """Add each position from `start` on to its list, which has room. Lists stay in rising order."""
    lists, pool, neighbours, tokens, _ = index
    last = len(tokens) - 1
    for position in range(start, len(tokens)):
        prefetch(lists, tokens[min(position + 2 * LOOKAHEAD, last)])
        ahead = lists[tokens[min(position + LOOKAHEAD, last)]]
        prefetch(pool, ahead["start"] + ahead["length"])
        prefetch(neighbours, ahead["start"] + ahead["length"])
        entry = lists[tokens[position]]
        before = tokens[position - 1] if position else END
        after = tokens[position + 1] if position < last else START
        at = entry["start"] + entry["length"]
        pool[at], neighbours[at] = (
            position,
            (before & NEIGHBOUR_MASK) << NEIGHBOUR_BITS | after & NEIGHBOUR_MASK,
        )
        entry["size"] += 1
        entry["length"] += 1
        entry["pending"] = 0


@kernel
def _make_holes(index: Postings, keys: Longs) -> None:
    """Mark positions as holes. Each key is a token in its high 32 bits and a position in its low.

    The keys are rewritten in place as entries for `Postings.holes`.
    """
    lists, pool, neighbours, _, _ = index
    for at, key in enumerate(keys):
        entry = lists[key >> 32]
        listed = pool[entry["start"] : entry["start"] + entry["length"]]
        place = np.searchsorted(listed, np.int32(key))
        neighbours[entry["start"] + place] |= HOLE
        entry["size"] -= 1
        keys[at] = key >> 32 << 32 | place


@kernel
def _compact(index: Postings, holes: Longs) -> Longs:
    """Drop the holes from the lists that have too many, and return the holes of the others."""
    lists, pool, neighbours, _, _ = index
    at = left = 0
    while at < len(holes):
        entry = lists[holes[at] >> 32]
        count = entry["length"] - entry["size"]
        if count * _ENTRIES_A_HOLE > entry["length"]:
            kept = entry["start"] + np.int32(holes[at])
            for source in range(kept, entry["start"] + entry["length"]):
                pair = neighbours[source]
                pool[kept], neighbours[kept] = pool[source], pair
                kept += pair < HOLE
            entry["length"] = entry["size"]
        else:
            for offset in range(count):
                holes[left + offset] = holes[at + offset]
            left += count
        at += count
    return holes[:left].copy()
