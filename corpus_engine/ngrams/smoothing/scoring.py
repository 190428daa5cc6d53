"""The cost, in bits, of a token stream under a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Flags, Floats, Ids, Longs, kernel, looked_up
from corpus_engine.ngrams.counts.counts import Counts, Walk
from corpus_engine.ngrams.counts.trie import NGrams
from corpus_engine.ngrams.smoothing.estimators import estimate
from corpus_engine.options import Estimator
from corpus_engine.results import Perplexity
from corpus_engine.text.stream import START, TokenStream


class Scores(NamedTuple):
    """Each token's bits, and whether it is unknown. Start markers cost nothing."""

    bits: Floats
    unknown: Flags
    #: Of the mixture's parts.
    weights: dict[str, float]


@dataclass(frozen=True, eq=False)
class TextScores:
    """One entry for each text. A text with no tokens has a perplexity of NaN."""

    #: In base 10, as KenLM gives it.
    log_probability: Floats
    tokens: Longs
    unknown: Longs
    perplexity: Floats


def surprisal(
    counts: Counts, tokens: Ids, order: int, estimator: Estimator, walk: Walk | None = None
) -> Scores:
    bits, unknown, start = np.empty(len(tokens)), np.empty(len(tokens), np.bool_), 0
    for some, path in walk or counts.walk(tokens, order):
        probabilities = estimate(counts, path[:order], estimator)
        _record(
            bits[start:], unknown[start:], some, probabilities, counts.raw[0].counts, path[0].nodes
        )
        start += len(some)
    return Scores(np.log2(bits, out=bits), unknown, {})


@kernel
def _record(
    odds: Floats, unknown: Flags, tokens: Ids, probabilities: Floats, uses: Ids, unigrams: Ids
) -> None:
    """Write each token's 1 / P. NumPy takes logarithms faster than a kernel does."""
    for at in range(len(tokens)):
        inverse = 1 / probabilities[at]
        odds[at] = 1.0 if tokens[at] == START else inverse
    for at in range(len(tokens)):
        is_unused = uses[np.uint64(max(unigrams[at], 0))] == 0
        unknown[at] = (tokens[at] != START) & (is_unused | (unigrams[at] < 0))


def is_unknown(counts: Counts, path: list[NGrams]) -> Flags:
    unknown: Flags = looked_up(counts.raw[0].counts, path[0].nodes) == 0
    return unknown


def in_bits(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return 0 - np.log2(probabilities)


def perplexity_of(probabilities: Floats) -> float:
    return float(2 ** in_bits(probabilities).mean())


def summarise(
    text: TokenStream, scores: Scores, order: int, method: str, *, held_out: bool
) -> Perplexity:
    bits, unknown, weights = scores
    total, scored, unknowns = _totals(text.tokens, bits, unknown, 0, len(bits))
    cross_entropy = total / scored
    first_unseen = text.ngram(int(bits.argmax()), order) if math.isinf(cross_entropy) else None
    return Perplexity(
        2**cross_entropy,
        cross_entropy,
        scored,
        unknowns,
        first_unseen,
        held_out,
        method,
        weights=weights,
    )


def totals_by_document(text: TokenStream, scores: Scores) -> Floats:
    """Return three rows: each document's bits, scored tokens and unknown ones."""
    return _totals_between(text.tokens, scores.bits, scores.unknown, text.bounds)


def summarise_each(totals: Sequence[Floats]) -> TextScores:
    bits, tokens, unknown = np.concatenate(totals, axis=1)
    with np.errstate(invalid="ignore"):
        perplexity = np.exp2(bits / tokens)
    counts = tokens.astype(np.int64), unknown.astype(np.int64)
    return TextScores(0 - bits * math.log10(2), *counts, perplexity)


@kernel
def _totals(
    tokens: Ids, bits: Floats, unknown: Flags, start: int, end: int
) -> tuple[float, int, int]:
    total, scored, unknowns = 0.0, 0, 0
    for at in range(np.uint64(start), np.uint64(end)):
        total += bits[at]
        scored += tokens[at] != START
        unknowns += unknown[at]
    return total, scored, unknowns


@kernel
def _totals_between(tokens: Ids, bits: Floats, unknown: Flags, bounds: Longs) -> Floats:
    totals = np.empty((3, len(bounds) - 1))
    for at in range(len(bounds) - 1):
        sums = _totals(tokens, bits, unknown, bounds[at], bounds[at + 1])
        totals[0, at], totals[1, at], totals[2, at] = sums
    return totals
