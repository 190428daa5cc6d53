"""Every estimator at every order, side by side."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from random import Random
from typing import get_args

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.trie import NGrams
from corpus_engine.ngrams.generate.content_filter import ContentFilter, Forbidden, NothingToSayError
from corpus_engine.ngrams.generate.draft import Drafter
from corpus_engine.ngrams.generate.textbook import Generator
from corpus_engine.ngrams.mixture.mixture import Mixture
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.smoothing.estimators import estimate
from corpus_engine.ngrams.smoothing.observed import ObservedCounts
from corpus_engine.ngrams.smoothing.scoring import in_bits, is_unknown
from corpus_engine.options import DEFAULT_SIGMA, MIXTURE, Estimator, Smoothing
from corpus_engine.pipeline import map_together
from corpus_engine.progress import Meter
from corpus_engine.results import OwnWords
from corpus_engine.text.stream import START
from corpus_engine.wording import figure

# A heavily smoothed model almost never ends its sentence.
_SAMPLE_WORDS = 12


@dataclass(frozen=True)
class Cell:
    order: int
    smoothing: Smoothing
    perplexity: float
    #: Leaving out unknown words, which each estimator prices in its own way.
    known_perplexity: float
    sample: str


@dataclass(frozen=True)
class Comparison:
    cells: list[Cell]
    best: Cell
    best_on_known: Cell
    unknown: int
    tokens: int
    seed: int
    method: OwnWords
    #: Of the mixture's parts, at the highest order.
    weights: dict[OwnWords, float]

    @property
    def conclusion(self) -> str:
        overall, known = (
            f"{cell.smoothing} at order {cell.order}, with perplexity {figure(score)}"
            for cell, score in (
                (self.best, self.best.perplexity),
                (self.best_on_known, self.best_on_known.known_perplexity),
            )
        )
        if not self.unknown:
            return f"On {self.tokens:,} held-out tokens the best is {overall}. Lower is better."
        return (
            f"On the {self.tokens - self.unknown:,} held-out tokens that are known words, the best "
            f"is {known}. With the {self.unknown:,} unknown ones, which each estimator prices in "
            f"its own way, the lowest is {overall}. Lower is better."
        )


def compare(
    model: Model,
    *,
    order: int | None = None,
    seed: int = 0,
    meter: Meter | None = None,
    forbidden: Forbidden | None = None,
    safe: bool = False,
) -> Comparison:
    """Give the held-out perplexity and a sample sentence for each estimator, up to this order.

    Samples are filtered as in `Model.babble`. One is empty if nothing gets past the filter, and the
    mixture has none.
    """
    highest, meter = model.resolve(order), meter or Meter()
    orders, estimators = range(1, highest + 1), map(Estimator, get_args(Smoothing))
    grid = list(product(orders, (each for each in estimators if each != MIXTURE)))
    meter.start(len(grid) + highest + 1)
    with model.open() as whole:
        state = whole.divisible()
        with state.holding_out(highest) as (counts, test, walk):
            totals = sum(_costs(counts, some, path[:highest], grid) for some, path in walk())
            mixture = Mixture.before_held_out(state, counts, highest)
            mixed = map_together(partial(_mixture_cell, mixture, counts, test.tokens), orders)
        (tokens, known), *bits = np.asarray(totals)
        scores = (2 ** (bits / np.array([tokens, known]))).tolist()
        meter.done += highest + 1
        drafter = Drafter.of(state.corpus.vocabulary, model.tokenization)
        drafter, random = replace(drafter, sentence_limit=_SAMPLE_WORDS), Random(seed)
        content_filter = ContentFilter(safe, forbidden)
        samples = [
            _sample(Generator(state, drafter, n, random, content_filter), estimator)
            for n, estimator in meter.track(grid)
        ]
    cells = [
        Cell(n, estimator.smoothing, overall, known, sample)
        for (n, estimator), (overall, known), sample in zip(grid, scores, samples, strict=True)
    ]
    cells = sorted(cells + mixed, key=lambda cell: cell.order)
    return Comparison(
        cells=cells,
        best=min(cells, key=lambda cell: cell.perplexity),
        best_on_known=min(cells, key=lambda cell: cell.known_perplexity),
        unknown=int(tokens - known),
        tokens=int(tokens),
        seed=seed,
        method=f"untuned: σ = {DEFAULT_SIGMA}, equal λs · {model.tokenization}",
        weights=mixture.weights(highest),
    )


def _costs(
    counts: Counts, tokens: Ids, path: list[NGrams], grid: list[tuple[int, Estimator]]
) -> Floats:
    """Return how many tokens are scored and how many are known, then each cell's bits for both."""
    predicted = np.flatnonzero(tokens != START)
    path = [NGrams(ngrams.contexts[predicted], ngrams.nodes[predicted]) for ngrams in path]
    observed, unknown = ObservedCounts.along(counts, path), np.flatnonzero(is_unknown(counts, path))
    costs = np.empty((1 + len(grid), 2))
    costs[0] = len(predicted), len(predicted) - len(unknown)
    # Highest order first, so that Good-Turing builds its tables once.
    for row, (n, estimator) in reversed(list(enumerate(grid, 1))):
        bits = in_bits(estimate(counts, path[:n], estimator, observed.up_to(n)))
        costs[row, 0], bits[unknown] = bits.sum(), 0
        costs[row, 1] = bits.sum()
    return costs


def _mixture_cell(mixture: Mixture, counts: Counts, tokens: Ids, order: int) -> Cell:
    bits, unknown, _ = mixture.surprisal(counts, tokens, order)
    predicted = tokens != START
    overall, known = (float(2 ** bits[some].mean()) for some in (predicted, predicted & ~unknown))
    return Cell(order, MIXTURE.smoothing, overall, known, "")


def _sample(generator: Generator, estimator: Estimator) -> str:
    try:
        return generator.textbook(estimator).text
    except NothingToSayError:
        return ""
