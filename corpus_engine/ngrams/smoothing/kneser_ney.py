"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), with KenLM's conventions."""

import numpy as np

from corpus_engine.arrays import LOOKAHEAD, Floats, Ids, Longs, Records, kernel, prefetch
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.table import CountTable
from corpus_engine.ngrams.counts.trie import NGrams

#: What is taken from a count of one, two or more, if the corpus is too small to say.
FIXED_DISCOUNTS = (0.5, 1.0, 1.5)


def kneser_ney(counts: Counts, path: list[NGrams], vocabulary_size: int) -> Floats:
    """Return the probability of each token along a path, at the path's order."""
    top = len(path) - 1
    probabilities = np.empty(len(path[0].nodes))
    probabilities.fill(1 / vocabulary_size)
    for level, ngrams in enumerate(path):
        interpolate(probabilities, (counts.adjusted if level < top else counts.raw)[level], ngrams)
    return probabilities


def interpolate(probabilities: Floats, table: CountTable, ngrams: NGrams) -> None:
    """Mix a table's discounted counts into the probabilities of the order below, in place."""
    _interpolate(probabilities, table.counts, table.followers, table.spectrum, *ngrams)


@kernel
def _discounts(spectrum: Longs) -> tuple[float, float, float]:
    """Return D(k) = k - (k + 1) Y n(k + 1) / n(k), where n(k) n-grams have a count of k."""
    n1, n2, n3, n4 = spectrum[1:5]
    if not (n1 and n2 and n3):
        return FIXED_DISCOUNTS
    y = n1 / (n1 + 2 * n2)
    estimates = (1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3)
    return estimates if min(estimates) > 0 else FIXED_DISCOUNTS


@kernel
def _interpolate(
    probabilities: Floats,
    counts: Ids,
    followers: Records,
    spectrum: Longs,
    contexts: Ids,
    nodes: Ids,
) -> None:
    """Raise probabilities by one order, in place. After an unseen context they do not change.

    P(w | h) = (c(h, w) - D + spare × P(w | shorter h)) / c(h), where D is the discount for that
    count, and `spare` is all that the discounts took from h.
    """
    once, twice, more = _discounts(spectrum)
    taken = np.array((0.0, once, twice, more))
    # Listing the known contexts first is quicker than an unpredictable branch.
    known, size = np.empty(len(nodes), np.uint32), 0
    for index in range(len(nodes)):
        known[np.uint64(size)] = index
        size += contexts[index] >= 0
    for at in range(size):
        index, ahead = known[at], known[np.uint64(min(at + LOOKAHEAD, size - 1))]
        prefetch(counts, nodes[ahead])
        prefetch(followers, contexts[ahead])
        context = followers[np.uint64(contexts[index])]
        if context["total"]:
            count = counts[np.uint64(max(nodes[index], 0))] * (nodes[index] >= 0)
            spare = once * context["once"] + twice * context["twice"] + more * context["more"]
            kept = count - taken[np.uint64(min(count, 3))]
            probabilities[index] = (kept + spare * probabilities[index]) / context["total"]
