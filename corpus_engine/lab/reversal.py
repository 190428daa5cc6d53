"""A sentence's unsmoothed probability, left to right and right to left."""

import math
from dataclasses import dataclass

import numpy as np

from corpus_engine.ngrams.model import Model
from corpus_engine.options import UNSMOOTHED
from corpus_engine.results import OwnWords
from corpus_engine.text.stream import END, START, label
from corpus_engine.wording import isolated, method, power_of_two

_START, _END = label(START, []), label(END, [])


@dataclass(frozen=True)
class Factor:
    """P(word | context) = count / total. The context is in reading order."""

    word: str
    context: str
    count: int
    total: int

    def __str__(self) -> str:
        given = f" | {isolated(self.context)}" if self.context else ""
        return f"P({isolated(self.word)}{given}) = {self.count}/{self.total}"

    @property
    def absence(self) -> str:
        """Say why a left-to-right factor is 0."""
        words = f"{self.context} {self.word}".removeprefix(_START).removesuffix(_END).strip()
        if self.word == _END:
            return f"no sentence ends with “{isolated(words)}”"
        if self.context.startswith(_START):
            return f"no sentence begins with “{isolated(words)}”"
        return f"“{isolated(words)}” was never seen"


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
    #: Whether the words occur as they stand, if only inside a sentence.
    was_seen: bool = False

    @property
    def conclusion(self) -> str:
        one, other = (power_of_two(way.log2_probability) for way in (self.forwards, self.backwards))
        products = f"The products are {one} and {other}"
        if not (zeros := [factor for factor in self.forwards.factors if not factor.count]):
            return f"{products}: the same counts, in another order."
        because = f"{products}, because {zeros[0]}: {zeros[0].absence}."
        if self.was_seen:
            return (
                f"{because} These words were seen, but not as a whole sentence, which is what is "
                "scored. Give one from its first word to its last mark."
            )
        return f"{because} Try a lower order, or a whole sentence that was seen."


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
        was_seen = all(count(tokens[a + 1 : b]) for a, b in zip(starts, ends, strict=True))
    how = method(order, model.tokenization, UNSMOOTHED)
    return Reversal(_product(forwards), _product(backwards), how, was_seen)


def _product(factors: list[Factor]) -> Direction:
    logs = (math.log2(item.count / item.total) if item.count else -math.inf for item in factors)
    total = math.fsum(logs)
    return Direction(factors, 2**total, total)
