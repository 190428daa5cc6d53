"""Skip n-grams (Rosenfeld 1994), whose context leaves out a word that may not matter."""

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.ngrams.counts.counts import sentence_slices
from corpus_engine.ngrams.counts.pairs import PairIndex
from corpus_engine.ngrams.counts.table import CountTable
from corpus_engine.ngrams.counts.trie import NGrams
from corpus_engine.ngrams.mixture.events import Events
from corpus_engine.ngrams.smoothing.kneser_ney import interpolate


class SkipNGrams:
    """The context is the tokens at these `distances` before the word."""

    def __init__(self, distances: tuple[int, ...]) -> None:
        #: The order of the n-grams that it skips within.
        self.order = max(distances) + 1
        self._contexts = {distance: PairIndex() for distance in distances}
        self._nodes, self._table = PairIndex(), CountTable()

    @property
    def nbytes(self) -> int:
        return self._table.nbytes + sum(i.nbytes for i in (*self._contexts.values(), self._nodes))

    def update(self, tokens: Ids, sign: int) -> None:
        for part in sentence_slices(tokens):
            ngrams = self._ngrams(Events.of(tokens[part]), add=sign > 0)
            self._table.reserve(int(ngrams.contexts.max()) + 1, len(self._nodes))
            self._table.add(ngrams, np.arange(len(ngrams.nodes)), sign)

    def probabilities(self, events: Events, lower: Floats) -> Floats:
        """Discount the counts as Kneser-Ney does, and share what that frees as `lower` does."""
        probabilities = lower.copy()
        interpolate(probabilities, self._table, self._ngrams(events, add=False))
        return probabilities

    def _ngrams(self, events: Events, *, add: bool) -> NGrams:
        contexts = np.zeros_like(events.words)
        for distance, index in self._contexts.items():
            contexts = index.numbers(contexts, events.before(distance), add=add)
        return NGrams(contexts, self._nodes.numbers(contexts, events.words, add=add))
