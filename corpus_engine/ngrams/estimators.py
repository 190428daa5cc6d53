"""Probabilities from counts, by whichever estimator a query chose."""

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.ngrams.counts import Counts
from corpus_engine.ngrams.good_turing import good_turing
from corpus_engine.ngrams.kneser_ney import kneser_ney
from corpus_engine.ngrams.observed import Observed
from corpus_engine.ngrams.trie import Grams
from corpus_engine.options import Estimator
from corpus_engine.text.stream import UNKNOWN


def estimate(counts: Counts, path: list[Grams], estimator: Estimator) -> Floats:
    """Return the probability of each token along a path, at the path's order."""
    match estimator.smoothing:
        case "kneser-ney":
            return kneser_ney(counts, path, counts.vocabulary_size)
        case "good-turing":
            return good_turing(counts, path)
        case _:
            return from_observed(Observed.along(counts, path), estimator)


def from_observed(observed: Observed, estimator: Estimator) -> Floats:
    match estimator.smoothing:
        case "none":
            unsmoothed: Floats = observed.maximum_likelihood()[-1]
            return unsmoothed
        case "interpolated":
            return observed.interpolated(estimator.weights(len(observed.counts)), estimator.sigma)
        case _:
            return observed.add_sigma(1 if estimator.smoothing == "laplace" else estimator.sigma)


def distribution(
    counts: Counts, history: list[int], order: int, estimator: Estimator
) -> tuple[Ids, Floats]:
    """Return every token that can come next, UNKNOWN last, and the probability of each."""
    candidates = np.append(counts.live_tokens(), np.int32(UNKNOWN))
    recent = np.array([*history, UNKNOWN][-order:], np.int32)
    path = []
    for level, last in zip(counts.trie.levels, counts.trie.walk(recent, order), strict=False):
        contexts = np.full_like(candidates, last.contexts[-1])
        path.append(Grams(contexts, level.numbers(contexts, candidates, add=False)))
    return candidates, estimate(counts, path, estimator)
