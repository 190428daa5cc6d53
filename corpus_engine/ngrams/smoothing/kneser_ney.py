"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), with KenLM's conventions."""

from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import LOOKAHEAD, Floats, Ids, Records, kernel, prefetch
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.table import CountTable
from corpus_engine.ngrams.counts.trie import NGrams


class Discounts(NamedTuple):
    """What is taken from a count of one, two or more."""

    once: float
    twice: float
    more: float


FIXED_DISCOUNTS = Discounts(0.5, 1.0, 1.5)


def estimate_discounts(table: CountTable) -> Discounts:
    """Return D(k) = k - (k + 1) Y n(k + 1) / n(k), or fixed ones if the corpus is too small."""
    n1, n2, n3, n4 = table.counts_of_counts
    if not (n1 and n2 and n3):
        return FIXED_DISCOUNTS
    y = n1 / (n1 + 2 * n2)
    estimates = (1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3)
    return Discounts(*estimates) if min(estimates) > 0 else FIXED_DISCOUNTS


def kneser_ney(counts: Counts, path: list[NGrams], vocabulary_size: int) -> Floats:
    """Return the probability of each token along a path, at the path's order."""
    top = len(path) - 1
    probabilities = np.full(len(path[0].nodes), 1 / vocabulary_size)
    for table, ngrams in zip([*counts.adjusted[:top], counts.raw[top]], path, strict=True):
        interpolate(probabilities, table, ngrams)
    return probabilities


def interpolate(probabilities: Floats, table: CountTable, ngrams: NGrams) -> None:
    """Mix a table's discounted counts into the probabilities of the order below, in place."""
    _interpolate(probabilities, table.counts, table.followers, *ngrams, *estimate_discounts(table))


@kernel
def _interpolate(
    probabilities: Floats,
    counts: Ids,
    followers: Records,
    contexts: Ids,
    nodes: Ids,
    once: float,
    twice: float,
    more: float,
) -> None:
    """Raise probabilities by one order, in place. After an unseen context they do not change.

    P(w | h) = (c(h, w) - D + spare × P(w | shorter h)) / c(h), where D is the discount for that
    count, and `spare` is all that the discounts took from h.
    """
    taken = np.array((0.0, once, twice, more))
    for index in range(len(nodes)):
        ahead = min(index + LOOKAHEAD, len(nodes) - 1)
        prefetch(counts, nodes[ahead])
        prefetch(followers, contexts[ahead])
        # Reading entry 0 and discarding it is quicker than an unpredictable branch.
        context = followers[np.uint64(max(contexts[index], 0))]
        total = context["total"] * (contexts[index] >= 0)
        count = counts[np.uint64(max(nodes[index], 0))] * (nodes[index] >= 0)
        spare = once * context["once"] + twice * context["twice"] + more * context["more"]
        kept, lower = count - taken[np.uint64(min(count, 3))], probabilities[index]
        mixed = (kept + spare * lower) / max(total, 1)
        probabilities[index] = mixed * (total > 0) + lower * (total == 0)
