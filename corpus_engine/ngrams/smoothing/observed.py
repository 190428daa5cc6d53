"""Each n-gram's count and its context's total, which is all that the simple estimators need."""

from dataclasses import dataclass, replace

import numpy as np

from corpus_engine.arrays import LOOKAHEAD, Flags, Floats, Ids, Records, kernel, prefetch
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.trie import TOO_EARLY, NGrams


@dataclass(frozen=True)
class ObservedCounts:
    """The training counts of a text's n-grams. Row k is order k + 1, and a column is a token."""

    counts: Floats
    totals: Floats
    vocabulary_size: int
    #: How many tokens can follow each top-order context.
    outcomes: Ids | int
    #: Whether each order takes part in an interpolation.
    usable: Flags

    @classmethod
    def along(cls, counts: Counts, path: list[NGrams]) -> "ObservedCounts":
        seen, totals = np.empty((2, len(path), len(path[0].nodes)))
        for level, (ngrams, table) in enumerate(zip(path, counts.raw, strict=False)):
            _observe(seen, totals, level, table.counts, table.followers, *ngrams)
        size = counts.vocabulary_size
        return cls(seen, totals, size, size, totals > 0)

    def up_to(self, order: int) -> "ObservedCounts":
        rows = slice(order)
        return replace(
            self, counts=self.counts[rows], totals=self.totals[rows], usable=self.usable[rows]
        )

    def maximum_likelihood(self, orders: slice | int = slice(None)) -> Floats:
        """c(h, w) / c(h), or 0 after an unseen context."""
        estimates: Floats = self.counts[orders] / np.maximum(self.totals[orders], 1)
        return estimates


@kernel
def _observe(
    seen: Floats,
    totals: Floats,
    level: int,
    counts: Ids,
    followers: Records,
    contexts: Ids,
    nodes: Ids,
) -> None:
    """Fill row `level` of `seen` and `totals`, with 0 for the unseen. Rows go in order."""
    for index in range(len(nodes)):
        ahead = min(index + LOOKAHEAD, len(nodes) - 1)
        prefetch(counts, nodes[ahead])
        prefetch(followers, contexts[ahead])
        node, context = nodes[index], contexts[index]
        seen[level, index] = counts[np.uint64(max(node, 0))] * (node >= 0)
        totals[level, index] = followers[np.uint64(max(context, 0))]["total"] * (context >= 0)
        if context == TOO_EARLY:
            # Padding with more start markers would repeat the counts of the order below.
            seen[level, index], totals[level, index] = (
                seen[level - 1, index],
                totals[level - 1, index],
            )
