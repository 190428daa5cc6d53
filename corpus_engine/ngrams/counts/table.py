"""The counts of one order's n-grams, with the sums that estimators need."""

import numpy as np

from corpus_engine.arrays import LOOKAHEAD, Ids, Longs, Records, grown, kernel, prefetch
from corpus_engine.ngrams.counts.trie import NGrams

#: A context's total count, and how many tokens followed it once, twice and more often.
FOLLOWERS = np.dtype([(name, np.int32) for name in ("total", "once", "twice", "more")], align=True)
_LARGEST_RARE_COUNT = 4


class CountTable:
    """Every field is a function of the current counts alone, so subtracting undoes adding."""

    def __init__(self) -> None:
        self.counts: Ids = np.zeros(1, np.int32)
        self.followers: Records = np.zeros(1, FOLLOWERS)
        #: Entry k, from 1 up, is how many n-grams have count k. The last takes in all higher ones.
        self.spectrum: Longs = np.zeros(_LARGEST_RARE_COUNT + 2, np.int64)

    @property
    def nbytes(self) -> int:
        return self.counts.nbytes + self.followers.nbytes

    @property
    def distinct(self) -> int:
        """How many n-grams have a count at all."""
        return sum(self.spectrum.tolist()[1:])

    def reserve(self, contexts: int, nodes: int) -> None:
        self.followers = grown(self.followers, contexts)
        self.counts = grown(self.counts, nodes)

    def add(self, ngrams: NGrams, positions: Longs, sign: int) -> Longs:
        """Add `sign` to the n-grams at these positions.

        Returns the positions where one appeared or vanished, or where there is none.
        """
        return _add(self.counts, self.followers, self.spectrum, *ngrams, positions, sign)


@kernel
def _add(
    counts: Ids,
    followers: Records,
    spectrum: Longs,
    contexts: Ids,
    nodes: Ids,
    positions: Longs,
    sign: int,
) -> Longs:
    """Add `sign` at these positions, keeping `followers` and `spectrum` true to `counts`."""
    changed, size = np.empty_like(positions), 0
    for index, position in enumerate(positions):
        ahead = np.uint64(positions[np.uint64(min(index + LOOKAHEAD, len(positions) - 1))])
        prefetch(counts, nodes[ahead])
        prefetch(followers, contexts[ahead])
        node, before, after = nodes[np.uint64(position)], 0, 0
        if node >= 0:
            before = counts[np.uint64(node)]
            after = counts[np.uint64(node)] = before + sign
            context = followers[np.uint64(contexts[np.uint64(position)])]
            context["total"] += sign
            context["once"] += (after == 1) - (before == 1)
            context["twice"] += (after == 2) - (before == 2)
            context["more"] += (after > 2) - (before > 2)
            spectrum[np.uint64(min(before, _LARGEST_RARE_COUNT + 1))] -= 1
            spectrum[np.uint64(min(after, _LARGEST_RARE_COUNT + 1))] += 1
        changed[np.uint64(size)] = position
        size += min(before, after) == 0
    return changed[:size]
