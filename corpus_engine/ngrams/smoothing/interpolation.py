"""Linear interpolation of every order, with fixed weights (Jelinek and Mercer 1980)."""

from collections.abc import Sequence

import numpy as np

from corpus_engine.arrays import Flags, Floats, kernel
from corpus_engine.ngrams.smoothing.observed import ObservedCounts


def interpolated(observed: ObservedCounts, weights: Sequence[float], sigma: float) -> Floats:
    """Return Σ λ P over the usable orders, renormalised over them."""
    return _mixed(np.array(weights, np.float64), order_estimates(observed, sigma), observed.usable)


def order_estimates(observed: ObservedCounts, sigma: float) -> Floats:
    """Return a row for each order: maximum likelihood, but with σ added to the unigrams."""
    estimates, counts, totals = observed.maximum_likelihood(), observed.counts, observed.totals
    estimates[0] = (counts[0] + sigma) / (totals[0] + sigma * observed.vocabulary_size)
    return estimates


@kernel
def _mixed(weights: Floats, estimates: Floats, usable: Flags) -> Floats:
    """Return each column's weighted sum, over the weights of the rows that are usable in it."""
    mixed, shares = np.zeros(estimates.shape[1]), np.zeros(estimates.shape[1])
    for level, weight in enumerate(weights):
        for index in range(len(mixed)):
            mixed[index] += weight * estimates[level, index]
            shares[index] += weight * usable[level, index]
    for index in range(len(mixed)):
        mixed[index] /= shares[index]
    return mixed
