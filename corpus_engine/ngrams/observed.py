"""The estimators that need only each n-gram's count and its context's total."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus_engine.arrays import Flags, Floats, Ids, looked_up
from corpus_engine.ngrams.counts import Counts
from corpus_engine.ngrams.trie import TOO_EARLY, Grams


@dataclass(frozen=True)
class Observed:
    """What training saw of a test text. Row k is about order k + 1, and a column is a token."""

    counts: Floats
    totals: Floats
    vocabulary_size: int
    #: How many tokens can follow each top-order context.
    outcomes: Ids | int
    #: Whether each order takes part in an interpolation.
    usable: Flags

    @classmethod
    def along(cls, counts: Counts, path: list[Grams]) -> "Observed":
        seen, totals = np.empty((2, len(path), len(path[0].nodes)))
        for level, (grams, tally) in enumerate(zip(path, counts.raw, strict=False)):
            seen[level] = looked_up(tally.counts, grams.nodes)
            totals[level] = looked_up(tally.followers["total"], grams.contexts)
            # Padding with more start markers would repeat the counts of the order below.
            early = np.flatnonzero(grams.contexts == TOO_EARLY)
            seen[level, early], totals[level, early] = (
                seen[level - 1, early],
                totals[level - 1, early],
            )
        size = counts.vocabulary_size
        return cls(seen, totals, size, size, totals > 0)

    def maximum_likelihood(self) -> Floats:
        """c(h, w) / c(h) at every order, or 0 after an unseen context."""
        return self.counts / np.maximum(self.totals, 1)

    def add_sigma(self, sigma: float) -> Floats:
        """(c(h, w) + σ) / (c(h) + σV) (Lidstone 1920). Laplace is σ = 1."""
        probabilities: Floats = (self.counts[-1] + sigma) / (
            self.totals[-1] + sigma * self.outcomes
        )
        return probabilities

    def components(self, sigma: float) -> Floats:
        """Maximum likelihood at every order, but with σ added to the unigrams."""
        estimates = self.maximum_likelihood()
        estimates[0] = (self.counts[0] + sigma) / (self.totals[0] + sigma * self.vocabulary_size)
        return estimates

    def interpolated(self, weights: Sequence[float], sigma: float) -> Floats:
        """Σ λ P over the usable orders, renormalised over them (Jelinek and Mercer 1980)."""
        lambdas = np.array(weights)[:, None]
        mixed: Floats = (lambdas * self.components(sigma)).sum(0) / (lambdas * self.usable).sum(0)
        return mixed
