"""Scoring a text against a model's state, with any estimator."""

from contextlib import ExitStack

from corpus_engine.arrays import Ids
from corpus_engine.ngrams.mixture.mixture import Mixture
from corpus_engine.ngrams.smoothing.scoring import Scores, surprisal
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import Estimator
from corpus_engine.text.stream import TokenStream


def score(
    state: ModelState, tokens: Ids, order: int, estimator: Estimator, *, leave_out: bool = False
) -> Scores:
    """Score sentences. Only learned ones can be left out of the counts first."""
    mixture = Mixture.of(state, order) if estimator.smoothing == "mixture" else None
    counts = state.counts(order)
    with ExitStack() as left_out:
        if leave_out:
            left_out.enter_context(counts.without(tokens))
        if mixture is None:
            return surprisal(counts, tokens, order, estimator)
        if leave_out:
            left_out.enter_context(mixture.without(tokens))
        return mixture.surprisal(counts, tokens, order)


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
