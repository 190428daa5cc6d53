"""Scoring a text against a model's state, with any estimator."""

from collections.abc import Sequence
from contextlib import nullcontext

from corpus_engine.arrays import Floats, Ids
from corpus_engine.document import Document, plain
from corpus_engine.heap import keep_heap
from corpus_engine.ngrams.mixture.mixture import Mixture
from corpus_engine.ngrams.smoothing.scoring import (
    Scores,
    TextScores,
    summarise_each,
    surprisal,
    totals_by_document,
)
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import Estimator, Tokenization
from corpus_engine.pipeline import THREADS, map_together
from corpus_engine.text.stream import TokenStream
from corpus_engine.text.tokenizer import encode_as

# In characters. Short slices wait for the GIL more often, and long ones take more memory.
_SHORTEST_SLICE, _LONGEST_SLICE = 50_000, 1_000_000
# About what scoring allocates.
_BYTES_A_CHARACTER = 32
# One text in this many is measured.
_SAMPLED = 16


def score(
    state: ModelState, tokens: Ids, order: int, estimator: Estimator, *, leave_out: bool = False
) -> Scores:
    """Score sentences. Only learned ones can be left out of the counts first."""
    mixture = Mixture.of(state, order) if estimator.smoothing == "mixture" else None
    counts = state.counts(order)

    def scores() -> Scores:
        if mixture is None:
            return surprisal(counts, tokens, order, estimator)
        return mixture.surprisal(counts, tokens, order)

    if not leave_out:
        return scores()
    with counts.without(tokens), mixture.without(tokens) if mixture else nullcontext():
        return scores()


def score_each(
    state: ModelState,
    texts: Sequence[str | Document],
    tokenization: Tokenization,
    order: int,
    estimator: Estimator,
) -> TextScores:
    """Tokenize and score in slices, on several threads."""
    counts, vocabulary = state.counts(order), state.corpus.vocabulary

    def totals(start: int) -> Floats:
        stream = encode_as(plain(texts[start : start + step]), tokenization)
        tokens = vocabulary.translate(stream, add=False)
        walk = [(tokens, counts.trie.walk(tokens, order))]
        return totals_by_document(stream, surprisal(counts, tokens, order, estimator, walk))

    characters = _SAMPLED * sum(map(len, plain(texts[::_SAMPLED])))
    rounds = 1 + characters // (THREADS * _LONGEST_SLICE)
    step = 1 + len(texts) // (rounds * THREADS if characters > _SHORTEST_SLICE else 1)
    keep_heap(min(characters, _LONGEST_SLICE) * _BYTES_A_CHARACTER)
    return summarise_each(map_together(totals, range(0, len(texts) or 1, step)))


def score_held_out(
    state: ModelState, order: int, estimator: Estimator
) -> tuple[TokenStream, Scores]:
    """Return the last 20% of each source, and its scores under a model of the rest."""
    state = state.divisible()
    with state.holding_out(order) as (counts, test, walk):
        if estimator.smoothing != "mixture":
            return test, surprisal(counts, test.tokens, order, estimator, walk())
        mixture = Mixture.before_held_out(state, counts, order)
        return test, mixture.surprisal(counts, test.tokens, order)
