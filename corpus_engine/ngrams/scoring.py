"""The cost, in bits, of a token stream under a model."""

import math

import numpy as np

from corpus_engine.arrays import Flags, Floats, Ids, looked_up
from corpus_engine.ngrams.counts import Counts, sentence_slices
from corpus_engine.ngrams.estimators import estimate
from corpus_engine.options import Estimator
from corpus_engine.pipeline import map_ahead
from corpus_engine.results import Perplexity
from corpus_engine.text.stream import START, TokenStream


def surprisal(
    counts: Counts, tokens: Ids, order: int, estimator: Estimator
) -> tuple[Floats, Flags]:
    """Return each token's bits, and whether it is unknown. Start markers cost nothing."""
    probabilities, unknown = np.empty(len(tokens)), np.empty(len(tokens), np.bool_)
    parts = list(sentence_slices(tokens))
    paths = map_ahead(lambda part: counts.trie.walk(tokens[part], order), parts)
    for part, path in zip(parts, paths, strict=True):
        probabilities[part] = estimate(counts, path, estimator)
        unknown[part] = looked_up(counts.raw[0].counts, path[0].nodes) == 0
    predicted = tokens != START
    return in_bits(np.where(predicted, probabilities, 1)), unknown & predicted


def in_bits(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return 0 - np.log2(probabilities)


def perplexity_of(probabilities: Floats) -> float:
    return float(2 ** in_bits(probabilities).mean())


def summarise(
    text: TokenStream, bits: Floats, unknown: Flags, order: int, method: str, *, held_out: bool
) -> Perplexity:
    scored = int(np.count_nonzero(text.tokens != START))
    cross_entropy = float(bits.sum()) / scored
    first_unseen = text.ngram(int(bits.argmax()), order) if math.isinf(cross_entropy) else None
    return Perplexity(
        2**cross_entropy, cross_entropy, scored, int(unknown.sum()), first_unseen, held_out, method
    )
