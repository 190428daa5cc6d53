"""Additive smoothing (Lidstone 1920). Laplace's is σ = 1."""

from corpus_engine.arrays import Floats
from corpus_engine.ngrams.smoothing.observed import ObservedCounts


def add_sigma(observed: ObservedCounts, sigma: float) -> Floats:
    """Return (c(h, w) + σ) / (c(h) + σV) at the highest order."""
    counts, totals = observed.counts[-1], observed.totals[-1]
    probabilities: Floats = (counts + sigma) / (totals + sigma * observed.outcomes)
    return probabilities
