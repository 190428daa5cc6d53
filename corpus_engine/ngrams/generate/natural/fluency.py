"""An n-gram model over word classes, which tells a grammatical join from a broken one.

A model over words cannot: every candidate sentence is made of n-grams that it has seen.
"""

import numpy as np

from corpus_engine.arrays import Floats, Ids, histogram
from corpus_engine.ngrams.classes.clustering import cluster
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.index.search import Likeness
from corpus_engine.ngrams.smoothing.scoring import surprisal
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import KNESER_NEY
from corpus_engine.text.stream import MARKERS, TokenStream

_CLASSES, _ORDER = 100, 4
# The class model of a text this small takes a few hundredths of a second.
_QUICK_TOKENS = 20_000
#: For while there is no class model: every word is like every other.
NO_CLASSES = Likeness(np.arange(MARKERS, dtype=np.int32), np.eye(MARKERS))


class ClassModel:
    def __init__(self, sample: TokenStream) -> None:
        self.classes = cluster(sample, _CLASSES)
        self._counts = Counts(_ORDER)
        classes = self.classes.of(sample.tokens)
        self.likeness = Likeness(self.classes.table, _alike(classes))
        self._counts.update(classes, +1)

    @property
    def nbytes(self) -> int:
        return self.classes.nbytes + self.likeness.alike.nbytes + self._counts.nbytes

    def bits(self, sentences: Ids) -> Floats:
        """Return how surprising each token's class is."""
        return surprisal(self._counts, self.classes.of(sentences), _ORDER, KNESER_NEY)[0]


def class_model(state: ModelState, *, wait: bool) -> ClassModel | None:
    """Return the state's class model. A missing one is made if that is quick, or on `wait`."""
    derived = state.derived()
    if ClassModel in derived or wait or state.corpus.live_size <= _QUICK_TOKENS:
        return derived.get(ClassModel, lambda: ClassModel(state.sample()))
    return None


def _alike(text: Ids) -> Floats:
    """Return how much each two classes' neighbours overlap (the Bhattacharyya coefficient)."""
    size = MARKERS + _CLASSES
    pairs = histogram(text[:-1] * size + text[1:], size * size).reshape(size, size)
    neighbours = np.hstack((pairs, pairs.T))
    roots = np.sqrt(neighbours / np.maximum(neighbours.sum(axis=1, keepdims=True), 1))
    # Not `@`, after which BLAS would keep another core spinning for longer than all this takes.
    alike: Floats = np.einsum("ik,jk->ij", roots, roots)
    return alike
