"""How much better each author's character model predicts a text than everyone's does."""

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.authors.features import Sequences
from corpus_engine.ngrams.counts import Counts
from corpus_engine.ngrams.kneser_ney import Discounts, kneser_ney
from corpus_engine.text.stream import START

_ORDER = 5
_DISCOUNTS = Discounts(0.9, 0.9, 0.9, strength=2.0)
_OWN_WEIGHT = 0.4


class CharacterModels:
    def __init__(self) -> None:
        self._pooled = Counts(_ORDER)
        self._by_author = Counts(_ORDER)

    @property
    def nbytes(self) -> int:
        return self._pooled.nbytes + self._by_author.nbytes

    def update(self, text: Sequences, authors: Ids, sign: int) -> None:
        self._pooled.update(text.values, sign)
        self._by_author.update(text.values, sign, authors[text.texts])

    def weigh(self, text: Sequences, authors: Ids) -> Floats:
        """Return ln(0.4 P_author / P_pooled + 0.6) for each author and character."""
        values = text.values
        pooled = self._predict(self._pooled, values, None)
        own = self._predict(
            self._by_author, np.tile(values, len(authors)), np.repeat(authors, len(values))
        )
        ratios = own.reshape(len(authors), -1) / pooled
        ratios[:, values == START] = 1
        return np.log(_OWN_WEIGHT * ratios + (1 - _OWN_WEIGHT))

    def _predict(self, counts: Counts, values: Ids, authors: Ids | None) -> Floats:
        path = counts.trie.walk(values, _ORDER, authors)
        return kneser_ney(counts, path, self._pooled.vocabulary_size, _DISCOUNTS)
