"""Every estimator at every order, side by side."""

from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import get_args

from corpus_engine.ngrams.generation import Generator
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.scoring import surprisal
from corpus_engine.options import DEFAULT_SIGMA, Estimator, Smoothing
from corpus_engine.progress import Meter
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
    method: str

    @property
    def conclusion(self) -> str:
        overall, known = (
            f"{cell.smoothing} at order {cell.order}, with {figure(score)}"
            for cell, score in (
                (self.best, self.best.perplexity),
                (self.best_on_known, self.best_on_known.known_perplexity),
            )
        )
        if not self.unknown:
            return f"On {self.tokens:,} held-out tokens the best is {overall}."
        return (
            f"On the {self.tokens - self.unknown:,} held-out tokens that are known words, the best "
            f"is {known}. With the {self.unknown:,} unknown ones, which each estimator prices in "
            f"its own way, the lowest is {overall}."
        )


def compare(
    model: Model, *, order: int | None = None, seed: int = 0, meter: Meter | None = None
) -> Comparison:
    """Give the held-out perplexity and a sample sentence for each estimator, up to this order."""
    highest, meter = model.resolve(order), meter or Meter()
    grid = list(product(range(1, highest + 1), map(Estimator, get_args(Smoothing))))
    meter.start(2 * len(grid))
    with model.open() as memory:
        with memory.holding_out(highest) as (counts, test):
            predicted, scores = test.tokens != START, []
            for n, estimator in meter.track(grid):
                bits, unknown = surprisal(counts, test.tokens, n, estimator)
                parts = (predicted, predicted & ~unknown)
                scores.append([float(2 ** bits.mean(where=part)) for part in parts])
        drafter, random = replace(model.drafter(memory), sentence_limit=_SAMPLE_WORDS), Random(seed)
        samples = [
            Generator(memory, drafter, n, random).textbook(estimator).text
            for n, estimator in meter.track(grid)
        ]
    cells = [
        Cell(n, estimator.smoothing, overall, known, sample)
        for (n, estimator), (overall, known), sample in zip(grid, scores, samples, strict=True)
    ]
    return Comparison(
        cells=cells,
        best=min(cells, key=lambda cell: cell.perplexity),
        best_on_known=min(cells, key=lambda cell: cell.known_perplexity),
        unknown=int(unknown.sum()),
        tokens=int(predicted.sum()),
        seed=seed,
        method=f"untuned: σ = {DEFAULT_SIGMA}, equal λs · {model.tokenization}",
    )
