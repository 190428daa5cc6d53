"""A sentence's unsmoothed probability, left to right and right to left."""

import math
from dataclasses import dataclass

import numpy as np

from corpus_engine.ngrams.model import Model
from corpus_engine.options import UNSMOOTHED
from corpus_engine.results import OwnWords
from corpus_engine.text.stream import END, START
from corpus_engine.wording import method, power_of_two


@dataclass(frozen=True)
class Factor:
    """P(word | context) = count / total. The context is in reading order."""

    word: str
    context: str
    count: int
    total: int

    def __str__(self) -> str:
        given = f" | {self.context}" if self.context else ""
        return f"P({self.word}{given}) = {self.count}/{self.total}"


@dataclass(frozen=True)
class Direction:
    factors: list[Factor]
    probability: float
    log2_probability: float


@dataclass(frozen=True)
class Reversal:
    forwards: Direction
    backwards: Direction
    method: OwnWords

    @property
    def conclusion(self) -> str:
        one, other = (power_of_two(way.log2_probability) for way in (self.forwards, self.backwards))
        products = f"The products are {one} and {other}"
        if zero := next((factor for factor in self.forwards.factors if not factor.count), None):
            return f"{products}, because {zero}. Try a lower order, or a sentence that was seen."
        return f"{products}: the same counts, in another order."


def reverse(model: Model, text: str, *, order: int | None = None) -> Reversal:
    """Multiply out both directions. Further markers at either end would only add factors of 1."""
    order, stream = model.resolve(order), model.encode_query(text)
    forwards: list[Factor] = []
    backwards: list[Factor] = []
    with model.open() as state:
        tokens = state.corpus.vocabulary.translate(stream, add=False).tolist()
        count = state.occurrences().count
        everything = state.corpus.live_size - count([START])

        def factor(place: int, first: int, last: int) -> Factor:
            """Predict the token at one end of tokens[first:last + 1] from the others."""
            context = [at for at in range(first, last + 1) if at != place]
            total = count([tokens[at] for at in context]) if context else everything
            spelled = " ".join(map(stream.label, context))
            return Factor(stream.label(place), spelled, count(tokens[first : last + 1]), total)

        starts, ends = (np.flatnonzero(stream.tokens == mark).tolist() for mark in (START, END))
        for start, end in zip(starts, ends, strict=True):
            places = range(start + 1, end + 1)
            forwards += [factor(at, max(start, at - order + 1), at) for at in places]
            places = range(end - 1, start - 1, -1)
            backwards[:0] = [factor(at, at, min(end, at + order - 1)) for at in places]
    how = method(order, model.tokenization, UNSMOOTHED)
    return Reversal(_product(forwards), _product(backwards), how)


def _product(factors: list[Factor]) -> Direction:
    logs = (math.log2(item.count / item.total) if item.count else -math.inf for item in factors)
    total = math.fsum(logs)
    return Direction(factors, 2**total, total)
