"""Probabilities from counts, by whichever estimator a query chose."""

from collections.abc import Callable, Sequence

import numpy as np

from corpus_engine.arrays import ABSENT, Floats, Ids, looked_up
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.pairs import PairIndex
from corpus_engine.ngrams.counts.trie import NGrams
from corpus_engine.ngrams.smoothing.additive import add_sigma
from corpus_engine.ngrams.smoothing.good_turing import good_turing
from corpus_engine.ngrams.smoothing.interpolation import interpolated
from corpus_engine.ngrams.smoothing.kneser_ney import kneser_ney
from corpus_engine.ngrams.smoothing.observed import ObservedCounts
from corpus_engine.options import Estimator
from corpus_engine.text.stream import UNKNOWN


def estimate(
    counts: Counts, path: list[NGrams], estimator: Estimator, observed: ObservedCounts | None = None
) -> Floats:
    """Return the probability of each token along a path, at the path's order.

    Pass `observed` to share one look-up of the counts among several estimators.
    """
    match estimator.smoothing:
        case "kneser-ney":
            return kneser_ney(counts, path, counts.vocabulary_size)
        case "good-turing":
            return good_turing(counts, path)
        case _:
            return from_observed(observed or ObservedCounts.along(counts, path), estimator)


def from_observed(observed: ObservedCounts, estimator: Estimator) -> Floats:
    match estimator.smoothing:
        case "none":
            return observed.maximum_likelihood(-1)
        case "interpolated":
            return interpolated(observed, estimator.weights(len(observed.counts)), estimator.sigma)
        case "laplace":
            return add_sigma(observed, 1)
        case "add-sigma":
            return add_sigma(observed, estimator.sigma)
    raise ValueError(f"{estimator} takes more than these counts.")


def distribution(
    counts: Counts, history: list[int], order: int, estimator: Estimator
) -> tuple[Ids, Floats]:
    """Return every token that can come next, UNKNOWN last, and the probability of each."""
    candidates = np.append(counts.live_tokens(), np.int32(UNKNOWN))
    return candidates, predictor(counts, candidates, order, estimator)(history)


def predictor(
    counts: Counts, candidates: Ids, order: int, estimator: Estimator
) -> Callable[[Sequence[int]], Floats]:
    """Return a function from a history to the probability of each candidate.

    Words that never followed the last token differ only by their unigram counts, so one
    representative is estimated for all that have the same counts.
    """
    unigrams = counts.trie.walk(candidates, 1)[0].nodes
    tables = (counts.raw[0], (counts.adjusted or counts.raw)[0])
    raw, adjusted = (looked_up(table.counts, unigrams) for table in tables)
    count_classes = PairIndex().numbers(raw, adjusted, add=True)
    representatives = np.empty(count_classes.max() + 1, np.int32)
    representatives[count_classes] = unigrams
    columns = np.full(candidates.max() + 2, ABSENT)
    columns[candidates] = np.arange(len(candidates))

    def after(history: Sequence[int]) -> Floats:
        steps = counts.trie.walk(np.array([*history, UNKNOWN][-order:], np.int32), order)
        seen = counts.trie.levels[1].rights(steps[1].contexts[-1]) if order > 1 else candidates[:0]
        seen = seen[columns.take(seen, mode="clip") != ABSENT]
        path: list[NGrams] = []
        for level, step in zip(counts.trie.levels, steps, strict=False):
            contexts = np.full(len(seen) + len(representatives), step.contexts[-1])
            others = np.minimum(contexts[len(seen) :], ABSENT) if path else representatives
            nodes = level.numbers(contexts[: len(seen)], seen, add=False)
            path.append(NGrams(contexts, np.concatenate((nodes, others))))
        estimates = estimate(counts, path, estimator)
        probabilities = looked_up(estimates[len(seen) :], count_classes)
        probabilities[columns[seen]] = estimates[: len(seen)]
        return probabilities

    return after
