"""What is fitted to the documents held, for long texts: an SVM, and Delta's word profiles."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.authors.delta import DELTA_WORDS, Profiles
from corpus_engine.authors.features import SINGLE_WORDS, HashedNGrams, Keys, hash_in_steps
from corpus_engine.authors.holdout import shuffled
from corpus_engine.authors.long.svm import LinearSVM
from corpus_engine.authors.store import passages_of, pieces_of
from corpus_engine.document import Document

#: The rows of `Layer.inputs`.
MARGIN, DELTA, COSINE_DELTA = range(LAYER_INPUTS := 3)

MAX_AUTHORS = 128

_ROW_CHARACTERS = 500
# Keeps the list of words from being empty. No key is 0.
_NO_WORD = np.zeros(1, np.uint32)


class Layer:
    """It covers the authors who wrote most, and owes nothing to the order of their documents."""

    def __init__(self, documents: Sequence[Document]) -> None:
        texts = _texts_by_author(documents)
        names = sorted(texts, key=lambda name: (-len(texts[name]), name))[:MAX_AUTHORS]
        self._numbers = {name: number for number, name in enumerate(names)}
        cut = [pieces_of(texts[name], _ROW_CHARACTERS) for name in names]
        authors = np.repeat(np.arange(len(cut), dtype=np.int32), list(map(len, cut)))
        self._svm = LinearSVM([row for rows in cut for row in rows], authors)
        words = [np.concatenate(list(map(_words_in, hash_in_steps(rows)))) for rows in cut]
        keys, totals = np.unique(np.concatenate([_NO_WORD, *words]), return_counts=True)
        commonest = np.argsort(-totals, kind="stable")[: max(DELTA_WORDS.values())]
        self._ranks, self._words = np.argsort(commonest), keys[np.sort(commonest)]
        rates = np.array([self._rates(some) for some in words])
        self._profiles = [Profiles(rates, method) for method in DELTA_WORDS]

    @property
    def nbytes(self) -> int:
        return self._svm.nbytes + sum(profiles.nbytes for profiles in self._profiles)

    def inputs(self, text: HashedNGrams, names: list[str]) -> Floats:
        """Return each author's figures less the mean, or zeros for one who is not covered."""
        rates = self._rates(_words_in(text))
        found = np.array([self._svm.margins(text), *(p.distances(rates) for p in self._profiles)])
        found -= found.mean(axis=1, keepdims=True)
        numbers = self._numbers_of(names)
        return np.where(numbers >= 0, found[:, numbers], 0)

    def terms(self, text: HashedNGrams, names: list[str], slopes: Floats) -> Floats:
        """Split these authors' margins times their slopes by n-gram family and position."""
        numbers, everyone = self._numbers_of(names), np.zeros(len(self._numbers))
        everyone[numbers[numbers >= 0]] = slopes[numbers >= 0]
        return self._svm.terms(text, everyone)

    def _numbers_of(self, names: list[str]) -> Ids:
        return np.array([self._numbers.get(name, -1) for name in names], np.int32)

    def _rates(self, words: Keys) -> Floats:
        """Return the relative frequencies of the commonest words, in order of rank."""
        places = np.searchsorted(self._words, words).clip(max=len(self._words) - 1)
        ranks = self._ranks[places[self._words[places] == words]]
        return np.bincount(ranks, minlength=len(self._words)) / max(len(words), 1)


def _texts_by_author(documents: Sequence[Document]) -> dict[str, str]:
    """Run each author's documents together, by time and then as if at random."""
    own = defaultdict[str, list[str]](list)
    for document in shuffled(documents):
        own[document.author or ""] += passages_of(document.text)
    return {name: " ".join(passages) for name, passages in own.items()}


def _words_in(texts: HashedNGrams) -> Keys:
    """Return the words and marks, less those that stand for each text's start and end."""
    words: Keys = np.delete(texts.keys[SINGLE_WORDS], [texts.bounds[:-1], texts.bounds[1:] - 1])
    return words.compress(words != 0)
