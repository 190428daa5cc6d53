"""The words and habits that put the winner ahead of the runner-up."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, brief_kernel
from corpus_engine.authors.attention import HEADS
from corpus_engine.authors.counter import PLAIN
from corpus_engine.authors.features import (
    CHARACTERS,
    CLOSINGS,
    FAMILIES,
    GROUP_VIEWS,
    GROUPS,
    LENGTH,
    OPENINGS,
    WORDS,
    features_of,
    hash_ngrams,
)
from corpus_engine.authors.long.layer import COSINE_DELTA, DELTA, LAYER_INPUTS, MARGIN, Layer
from corpus_engine.authors.measures import MEASURES
from corpus_engine.authors.results import Clue
from corpus_engine.authors.scoring import (
    ACTIVITY,
    LENGTH_MISFIT,
    TEXT_INPUTS,
    Block,
    Evidence,
)
from corpus_engine.authors.stats import AuthorStats
from corpus_engine.authors.weights import Weights
from corpus_engine.text.patterns import UNSPACED_LETTER
from corpus_engine.text.splitting import token_spans

_WORDS_SHOWN, _HABITS_SHOWN, _LEAST_BITS = 5, 3, 0.05
_IN_BITS = np.array([1, -1]) / math.log(2)

# The kinds of clue, and which of them each group of n-grams counts towards.
_WORDING, _PUNCTUATION, _OPENING, _CLOSING, _LENGTH = range(_KINDS := 5)
_NUMBERS = np.arange(GROUPS)
_GROUP_KINDS = np.select(
    [GROUP_VIEWS <= WORDS, GROUP_VIEWS == LENGTH, _NUMBERS >= CLOSINGS, _NUMBERS >= OPENINGS],
    [_WORDING, _LENGTH, _CLOSING, _OPENING],
    _PUNCTUATION,
)
_WORDING_FAMILIES = FAMILIES[:, 0] <= WORDS


class Explanation(NamedTuple):
    words: list[Clue]
    habits: list[Clue]


def explain(
    evidence: Evidence,
    blocks: Iterable[Block],
    stats: AuthorStats,
    layer: Layer | None,
    weights: Weights,
    pair: list[int],
    margin: float,
) -> Explanation:
    """Split the margin between the scores of a winner and a runner-up among its causes."""
    slopes = evidence.slopes(weights, pair) * _IN_BITS
    by_input = (slopes * evidence.inputs[:, pair]).sum(axis=1)
    by_layer, by_kind = by_input[TEXT_INPUTS:][:LAYER_INPUTS], np.zeros(_KINDS)
    by_text = by_input[: TEXT_INPUTS + LAYER_INPUTS].sum() + by_input[LENGTH_MISFIT]
    signed = slopes[:TEXT_INPUTS].reshape(HEADS, MEASURES * 2) * evidence.scale
    bits, names = defaultdict[str, float](float), [stats.names[column] for column in pair]
    for text, hashed, usage, attention, share in blocks:
        tokens = token_spans(text)
        places = np.array(tokens, np.int64).reshape(-1, 2)
        kinds, measures = _GROUP_KINDS[usage.features.groups], usage.measures(pair)
        terms = np.einsum("nm,nm->n", attention @ signed, measures.reshape(len(kinds), -1))
        by_kind += np.bincount(kinds, terms, _KINDS)
        spans = usage.features.firsts, usage.features.lasts
        shares = _bits_by_token(terms * (kinds == _WORDING), *spans, places)
        if layer and tokens:
            ending = layer.terms(hashed, names, slopes[TEXT_INPUTS + MARGIN] * share)
            # Each n-gram goes to the token that it ends in or after.
            shares += np.add.reduceat(ending[_WORDING_FAMILIES].sum(axis=0), places[:, 0] + 1)
            by_kind[_PUNCTUATION] += ending[~_WORDING_FAMILIES].sum()
        for (start, end), added in zip(tokens, shares.tolist(), strict=True):
            bits[text[start:end]] += added
    _, punctuation, opening, closing, length = by_kind.tolist()
    habits = {
        "the punctuation, capitals and spacing": punctuation,
        "the rates of common words": float(by_layer[[DELTA, COSINE_DELTA]].sum()),
    }
    # A long text's passages have edges and lengths that its author never chose.
    if evidence.passages == 1:
        habits[f"starts {_edge(text[:1], opening=True)}"] = opening
        habits[f"ends {_edge(text[-1:], opening=False)}"] = closing
        habits["a text of this length"] = length + float(by_input[LENGTH_MISFIT])
    if evidence.inputs[ACTIVITY, pair[0]] > evidence.inputs[ACTIVITY, pair[1]]:
        habits["being the more active"] = float(margin / math.log(2) - by_text)
    words = (clue for clue in _strongest(bits) if _has_used(stats, pair[0], clue.text))
    return Explanation(list(islice(words, _WORDS_SHOWN)), _strongest(habits)[:_HABITS_SHOWN])


def _has_used(stats: AuthorStats, author: int, token: str) -> bool:
    """Whether they have written each of its n-grams, as a whole word where words have spaces."""
    features = features_of(hash_ngrams([token]))
    view = CHARACTERS if UNSPACED_LETTER.match(token) else WORDS
    inside = (features.groups < OPENINGS) & (GROUP_VIEWS[features.groups] <= view)
    return bool(stats.count(features.keys[inside])[:, PLAIN, author].all())


def _edge(character: str, *, opening: bool) -> str:
    if character.isdigit():
        return "with a number"
    if not character.isalpha():
        return f"with “{character}”"
    if not opening:
        return "without punctuation"
    if character.isupper():
        return "with a capital"
    return "in lower case" if character.islower() else "with a word"


def _strongest(bits: dict[str, float]) -> list[Clue]:
    best = sorted(bits, key=bits.__getitem__, reverse=True)
    return [Clue(text, bits[text]) for text in best if bits[text] >= _LEAST_BITS]


@brief_kernel
def _bits_by_token(terms: Floats, firsts: Ids, lasts: Ids, spans: Longs) -> Floats:
    """Share each n-gram's term equally among the tokens, given by their spans, that it touches."""
    shares = np.zeros(len(spans))
    for ngram in np.flatnonzero(terms):
        # Positions count the start marker, and spans do not.
        low = np.searchsorted(spans[:, 1], firsts[ngram] - 1, "right")
        high = np.searchsorted(spans[:, 0], lasts[ngram] - 1, "right")
        for token in range(low, high):
            shares[token] += terms[ngram] / (high - low)
    return shares
