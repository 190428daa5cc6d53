"""The cost, in bits, of a token stream under a model."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Flags, Floats, Ids, Longs, looked_up, zeros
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
    bits, unknown, end = zeros(len(tokens), np.float64), zeros(len(tokens), np.bool_), 0
    for some, path in walk or counts.walk(tokens, order):
        part, predicted = slice(end, end := end + len(some)), some != START
        bits[part] = in_bits(np.where(predicted, estimate(counts, path[:order], estimator), 1))
        unknown[part] = is_unknown(counts, path) & predicted
    return Scores(bits, unknown, {})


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
    scored = int(np.count_nonzero(text.tokens != START))
    cross_entropy = float(bits.sum()) / scored
    unknowns = int(np.count_nonzero(unknown))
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


def summarise_each(text: TokenStream, scores: Scores) -> TextScores:
    lengths = np.diff(text.bounds)
    starts = text.bounds[:-1][lengths > 0]  # `reduceat` cannot sum an empty run

    def totals(values: Floats | Flags) -> Floats:
        sums = np.zeros(len(lengths))
        sums[lengths > 0] = np.add.reduceat(values, starts, dtype=np.float64)
        return sums

    bits, tokens, unknown = map(totals, (scores.bits, text.tokens != START, scores.unknown))
    with np.errstate(invalid="ignore"):
        perplexity = 2 ** (bits / tokens)
    counts = tokens.astype(np.int64), unknown.astype(np.int64)
    return TextScores(0 - bits * math.log10(2), *counts, perplexity)
