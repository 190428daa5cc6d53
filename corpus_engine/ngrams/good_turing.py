"""Katz back-off (Katz 1987), with Simple Good-Turing discounts (Gale and Sampson 1995)."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from corpus_engine.arrays import Floats, Longs, histogram, looked_up
from corpus_engine.ngrams.counts import Counts
from corpus_engine.ngrams.trie import Grams

_FIXED_DISCOUNT = 0.5
# Good-Turing can raise a count, which would leave its context nothing for unseen words.
_LEAST_DISCOUNT = 0.01
_STANDARD_DEVIATIONS = 1.96


class _Table(NamedTuple):
    """One order: the probability of each seen n-gram, and the back-off weight of each context."""

    probabilities: Floats
    weights: Floats


_tables: WeakKeyDictionary[Counts, tuple[int, list[_Table]]] = WeakKeyDictionary()


def good_turing(counts: Counts, path: list[Grams]) -> Floats:
    """Return r* / c(h) for a seen n-gram, or else the context's weight times the order below."""
    # The unknown word is the only unseen unigram, so it gets all that the unigrams give up.
    probabilities = np.ones(len(path[0].nodes))
    for table, grams in zip(_current_tables(counts, len(path)), path, strict=False):
        seen = looked_up(table.probabilities, grams.nodes)
        backed_off = looked_up(table.weights, grams.contexts, 1) * probabilities
        probabilities = np.where(seen > 0, seen, backed_off)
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
    r = np.arange(len(spectrum))
    adjusted = simple_good_turing(spectrum)
    kept = r - _FIXED_DISCOUNT if adjusted is None else np.minimum(adjusted, r - _LEAST_DISCOUNT)
    return np.where(r > 0, kept, 0.0)


def _current_tables(counts: Counts, order: int) -> list[_Table]:
    """One count can move every discount, so the tables are rebuilt after any change."""
    revision, tables = _tables.get(counts, (None, []))
    if revision != counts.revision or len(tables) < order:
        tables = []
        for level, (contexts, _, suffixes) in enumerate(counts.trie.nodes(order)):
            tally = counts.raw[level]
            seen, totals = tally.counts[: len(contexts)], tally.followers["total"]
            kept = _kept_counts(histogram(seen, 2))[seen] / np.maximum(totals[contexts], 1)
            below = tables[-1].probabilities[suffixes] * (seen > 0) if tables else 0 * kept
            spare, spare_below = (1 - np.bincount(contexts, p, len(totals)) for p in (kept, below))
            tables.append(_Table(kept, spare / spare_below))
        _tables[counts] = counts.revision, tables
    return tables
