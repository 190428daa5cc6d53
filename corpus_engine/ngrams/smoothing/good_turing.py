"""Katz back-off (Katz 1987), with Simple Good-Turing discounts (Gale and Sampson 1995)."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from corpus_engine.arrays import LOOKAHEAD, Floats, Ids, Longs, Records, histogram, kernel, prefetch
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.trie import NGrams

_FIXED_DISCOUNT = 0.5
# Good-Turing can raise a count, which would leave its context nothing for unseen words.
_LEAST_DISCOUNT = 0.01
_STANDARD_DEVIATIONS = 1.96


class _Level(NamedTuple):
    """One order: what is kept of each count, and the back-off weight of each context."""

    kept: Floats
    weights: Floats


_cache: WeakKeyDictionary[Counts, tuple[int, list[_Level]]] = WeakKeyDictionary()


def good_turing(counts: Counts, path: list[NGrams]) -> Floats:
    """Return r* / c(h) for a seen n-gram, or else the context's weight times the order below."""
    # The unknown word is the only unseen unigram, so it gets all that the unigrams give up.
    probabilities = np.ones(len(path[0].nodes))
    for fitted, table, ngrams in zip(
        _current_levels(counts, len(path)), counts.raw, path, strict=False
    ):
        _back_off(probabilities, *fitted, table.counts, table.followers, *ngrams)
    return probabilities


def simple_good_turing(spectrum: Longs) -> Floats | None:
    """Return r* at index r, given how many n-grams occur r times, or None if no line fits."""
    r = np.flatnonzero(spectrum[1:]) + 1
    n = spectrum[r].astype(np.float64)
    if len(r) < 2 or r[0] != 1:
        return None
    neighbours = np.concatenate(([0], r, [2 * r[-1] - r[-2]]))
    slope = np.polyfit(np.log(r), np.log(2 * n / (neighbours[2:] - neighbours[:-2])), 1)[0]
    if slope > -1 - 1e-9:
        return None
    smoothed = r * (1 + 1 / r) ** (slope + 1)
    ratio = np.append(spectrum, 0)[r + 1] / n
    turing = (r + 1) * ratio
    deviation = (r + 1) * np.sqrt(ratio / n * (1 + ratio))
    differs = (ratio > 0) & (np.abs(turing - smoothed) > _STANDARD_DEVIATIONS * deviation)
    chosen = np.where(np.logical_and.accumulate(differs), turing, smoothed)
    adjusted = np.zeros(len(spectrum))
    adjusted[r] = chosen * ((r * n).sum() - n[0]) / (chosen * n).sum()
    return adjusted


def _kept_counts(spectrum: Longs) -> Floats:
    """Return the discounted count at index r. It is always below r."""
    r = np.arange(len(spectrum))
    adjusted = simple_good_turing(spectrum)
    kept = r - _FIXED_DISCOUNT if adjusted is None else np.minimum(adjusted, r - _LEAST_DISCOUNT)
    return np.where(r > 0, kept, 0.0)


def _current_levels(counts: Counts, order: int) -> list[_Level]:
    """One count can move every discount, so the tables are rebuilt after any change."""
    revision, levels = _cache.get(counts, (None, []))
    if revision != counts.revision or len(levels) < order:
        levels, shorter = [], np.zeros(1, np.int32)
        for level, (contexts, _, suffixes) in enumerate(counts.trie.nodes(order)):
            table, below = counts.raw[level], counts.raw[max(level - 1, 0)]
            kept = _kept_counts(histogram(table.counts[: len(contexts)], 2))
            sums = np.zeros((len(shorter), 2))
            kept_below = levels[-1].kept if levels else 0 * kept
            _sum_kept(sums, contexts, suffixes, table.counts, kept, below.counts, kept_below)
            levels.append(
                _Level(kept, _back_off_weights(sums, shorter, table.followers, below.followers))
            )
            shorter = suffixes
        _cache[counts] = counts.revision, levels
    return levels


@kernel
def _sum_kept(
    sums: Floats,
    contexts: Ids,
    suffixes: Ids,
    counts: Ids,
    kept: Floats,
    below: Ids,
    kept_below: Floats,
) -> None:
    """Sum each context's discounted counts in column 0, and their suffixes' in column 1."""
    for node, context in enumerate(contexts):
        ahead = min(node + LOOKAHEAD, len(contexts) - 1)
        prefetch(sums, 2 * contexts[ahead])
        prefetch(below, suffixes[ahead])
        sums[context, 0] += kept[counts[node]]
        sums[context, 1] += kept_below[below[suffixes[node]]] * (counts[node] > 0)


@kernel
def _back_off_weights(sums: Floats, shorter: Ids, followers: Records, below: Records) -> Floats:
    """Return each context's α: the mass it gave up, over the lower order's mass for unseen words.

    `sums` is from `_sum_kept`. `shorter` gives each context's suffix, which indexes `below`.
    """
    weights = np.empty(len(sums))
    for context, suffix in enumerate(shorter):
        spare = 1 - sums[context, 0] / max(followers[context]["total"], 1)
        weights[context] = spare / (1 - sums[context, 1] / max(below[suffix]["total"], 1))
    return weights


@kernel
def _back_off(
    probabilities: Floats,
    kept: Floats,
    weights: Floats,
    counts: Ids,
    followers: Records,
    contexts: Ids,
    nodes: Ids,
) -> None:
    """Raise probabilities by one order, in place. After an unseen context they do not change."""
    for index, node in enumerate(nodes):
        context, ahead = contexts[index], min(index + LOOKAHEAD, len(nodes) - 1)
        prefetch(counts, nodes[ahead])
        prefetch(followers, contexts[ahead])
        prefetch(weights, contexts[ahead])
        if node >= 0 and counts[node]:
            probabilities[index] = kept[counts[node]] / followers[context]["total"]
        elif context >= 0:
            probabilities[index] *= weights[context]
