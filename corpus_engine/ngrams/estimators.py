"""Probabilities from counts, by whichever estimator a query chose."""

from collections.abc import Callable, Sequence

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.ngrams.counts import Counts
from corpus_engine.ngrams.good_turing import good_turing
from corpus_engine.ngrams.kneser_ney import kneser_ney
from corpus_engine.ngrams.observed import Observed
from corpus_engine.ngrams.pairs import ABSENT
from corpus_engine.ngrams.trie import Grams
from corpus_engine.options import Estimator
from corpus_engine.text.stream import UNKNOWN


def estimate(
    counts: Counts, path: list[Grams], estimator: Estimator, observed: Observed | None = None
) -> Floats:
    """Return the probability of each token along a path, at the path's order.

    Several estimates can share what was `observed` along it.
    """
    match estimator.smoothing:
        case "kneser-ney":
            return kneser_ney(counts, path, counts.vocabulary_size)
        case "good-turing":
            return good_turing(counts, path)
        case _:
            return from_observed(observed or Observed.along(counts, path), estimator)


def from_observed(observed: Observed, estimator: Estimator) -> Floats:
    match estimator.smoothing:
        case "none":
            return observed.maximum_likelihood(-1)
        case "interpolated":
            return observed.interpolated(estimator.weights(len(observed.counts)), estimator.sigma)
        case _:
            return observed.add_sigma(1 if estimator.smoothing == "laplace" else estimator.sigma)


def distribution(
    counts: Counts, history: list[int], order: int, estimator: Estimator
) -> tuple[Ids, Floats]:
    """Return every token that can come next, UNKNOWN last, and the probability of each."""
    candidates = np.append(counts.live_tokens(), np.int32(UNKNOWN))
    return candidates, predictor(counts, candidates, order, estimator)(history)


def predictor(
    counts: Counts, candidates: Ids, order: int, estimator: Estimator
) -> Callable[[Sequence[int]], Floats]:
    """Return a function from a history to the probability of each candidate."""
    unigrams = counts.trie.walk(candidates, 1)

    def after(history: Sequence[int]) -> Floats:
        recent, path = np.array([*history, UNKNOWN][-order:], np.int32), unigrams.copy()
        steps = counts.trie.walk(recent, order)
        for level, last in zip(counts.trie.levels[1:], steps[1:], strict=False):
            contexts = np.full_like(candidates, last.contexts[-1])
            nodes = np.minimum(contexts, ABSENT)
            # An n-gram was seen only if its end was.
            possible = np.flatnonzero(path[-1].nodes >= 0)
            nodes[possible] = level.numbers(
                contexts[: len(possible)], candidates[possible], add=False
            )
            path.append(Grams(contexts, nodes))
        return estimate(counts, path, estimator)

    return after
