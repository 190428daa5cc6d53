"""Class n-grams (Brown et al. 1992): P(class | the classes before) × P(word | class)."""

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.ngrams.classes.clustering import WordClasses
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.mixture.events import Events
from corpus_engine.ngrams.smoothing.kneser_ney import kneser_ney


class ClassNGrams:
    def __init__(self, classes: WordClasses, order: int) -> None:
        self.classes = classes
        self._counts = Counts(order)

    @property
    def nbytes(self) -> int:
        return self.classes.nbytes + self._counts.nbytes

    def update(self, tokens: Ids, sign: int) -> None:
        self._counts.update(self.classes.of(tokens), sign)

    def factors(self, events: Events, order: int, uses: Floats) -> tuple[Floats, Floats]:
        """Return the probability of each word's class, and of the word within it.

        `uses` counts each token in the whole model, so a word that came later has its share too.
        """
        totals = np.bincount(self.classes.of(np.arange(len(uses), dtype=np.int32)), uses)
        by_class = events.mapped(self.classes.of)
        path = by_class.path(self._counts.trie, min(order, self._counts.order))
        of_class = kneser_ney(self._counts, path, int(np.count_nonzero(totals)) or 1)
        return of_class, uses[events.words] / np.maximum(totals[by_class.words], 1)
