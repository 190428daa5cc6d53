"""Each token's list of positions, and how the lists change.

A forgotten position stays in a long list as a hole, until there are enough to be worth closing up.
"""

import numpy as np

from corpus_engine.arrays import Ids, Longs, Records, grown, kernel, prefetch, zeros
from corpus_engine.ngrams.index.search import FLANK, FLANK_BITS, HOLE, Index
from corpus_engine.text.stream import END, START

#: `size` counts live positions, and `length` holes too. `due` is how many are about to be added.
_LIST = np.dtype(
    [("start", np.int64), *((name, np.int32) for name in ("size", "length", "capacity", "due"))],
    align=True,
)
_ENTRIES_A_HOLE = 4096
_LOOKAHEAD = 24


class Postings:
    def __init__(self, tokens: Ids) -> None:
        nothing = np.zeros(0, np.int32)
        self.index = Index(
            np.zeros(0, _LIST), nothing, np.zeros(0, np.uint32), nothing, np.zeros(0, np.int64)
        )
        self._used = 0
        self.extend(tokens)

    @property
    def nbytes(self) -> int:
        return self.index.lists.nbytes + 8 * self._used

    def extend(self, tokens: Ids) -> bool:
        """Index the new end of the tokens. Return False, and be of no more use, if out of room.

        A list that grows moves and leaves a gap, so a new pool is smaller than a larger one.
        """
        lists, pool, flanks, seen, holes = self.index
        new = tokens[len(seen) :]
        lists = grown(lists, int(new.max(initial=END)) + 1)
        moving, capacities = _outgrown(lists, new)
        needed = self._used + int(capacities.sum())
        if not self._used:
            room = needed + needed // 4 + _ENTRIES_A_HOLE
            pool, flanks = zeros(room, np.int32, needed), zeros(room, np.uint32, needed)
        elif needed > len(pool):
            return False
        self.index = Index(lists, pool, flanks, tokens, holes)
        _relocate(self.index, self._used, moving, capacities)
        _append(self.index, len(seen))
        self._used = needed
        return True

    def remove(self, positions: Longs) -> None:
        keys = np.sort(self.index.tokens[positions].astype(np.int64) << 32 | positions)
        _punch(self.index, keys)
        holes = np.sort(np.concatenate((self.index.holes, keys)), kind="stable")
        self.index = self.index._replace(holes=_close_up(self.index, holes))


@kernel
def _outgrown(lists: Records, tokens: Ids) -> tuple[Ids, Longs]:
    """Return the lists that have no room for these tokens, and a new capacity for each."""
    moving, count = np.empty(min(len(tokens), len(lists)), np.int32), 0
    for token in tokens:
        entry = lists[token]
        if entry["length"] + entry["due"] == entry["capacity"]:
            moving[count] = token
            count += 1
        entry["due"] += 1
    capacities = np.empty(count, np.int64)
    for at in range(count):
        length = lists[moving[at]]["length"] + lists[moving[at]]["due"]
        capacities[at] = length + length // 16
    return moving[:count], capacities


@kernel
def _relocate(index: Index, free: int, tokens: Ids, capacities: Longs) -> None:
    lists, pool, flanks, _, _ = index
    for at in range(len(tokens)):
        entry = lists[tokens[at]]
        for offset in range(entry["length"]):
            pool[free + offset] = pool[entry["start"] + offset]
            flanks[free + offset] = flanks[entry["start"] + offset]
        entry["start"], entry["capacity"] = free, capacities[at]
        free += capacities[at]


@kernel
def _append(index: Index, start: int) -> None:
    lists, pool, flanks, tokens, _ = index
    last = len(tokens) - 1
    for position in range(start, len(tokens)):
        prefetch(lists, tokens[min(position + 2 * _LOOKAHEAD, last)])
        ahead = lists[tokens[min(position + _LOOKAHEAD, last)]]
        prefetch(pool, ahead["start"] + ahead["length"])
        prefetch(flanks, ahead["start"] + ahead["length"])
        entry = lists[tokens[position]]
        before = tokens[position - 1] if position else END
        after = tokens[position + 1] if position < last else START
        at = entry["start"] + entry["length"]
        pool[at], flanks[at] = position, (before & FLANK) << FLANK_BITS | after & FLANK
        entry["size"] += 1
        entry["length"] += 1
        entry["due"] = 0


@kernel
def _punch(index: Index, keys: Longs) -> None:
    """Make a hole of each token and position, and put its place in the list for the position."""
    lists, pool, flanks, _, _ = index
    for at, key in enumerate(keys):
        entry = lists[key >> 32]
        listed = pool[entry["start"] : entry["start"] + entry["length"]]
        place = np.searchsorted(listed, np.int32(key))
        flanks[entry["start"] + place] |= HOLE
        entry["size"] -= 1
        keys[at] = key >> 32 << 32 | place


@kernel
def _close_up(index: Index, holes: Longs) -> Longs:
    """Close up the lists that have too many holes, and return the holes of the others."""
    lists, pool, flanks, _, _ = index
    at = left = 0
    while at < len(holes):
        entry = lists[holes[at] >> 32]
        count = entry["length"] - entry["size"]
        if count * _ENTRIES_A_HOLE > entry["length"]:
            kept = entry["start"] + np.int32(holes[at])
            for source in range(kept, entry["start"] + entry["length"]):
                flank = flanks[source]
                pool[kept], flanks[kept] = pool[source], flank
                kept += flank < HOLE
            entry["length"] = entry["size"]
        else:
            for offset in range(count):
                holes[left + offset] = holes[at + offset]
            left += count
        at += count
    return holes[:left].copy()
