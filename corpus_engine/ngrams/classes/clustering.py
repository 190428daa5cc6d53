"""Sorting a text's words into classes."""

from dataclasses import dataclass

import numpy as np

from corpus_engine.arrays import Ids, Longs, histogram, looked_up
from corpus_engine.ngrams.classes.exchange import exchange
from corpus_engine.ngrams.counts.pairs import PairIndex
from corpus_engine.text.stream import MARKERS, UNKNOWN, TokenStream
from corpus_engine.text.vocabulary import Vocabulary

# A word needs this many uses, and a place among this many commonest, to be clustered by itself.
_FEWEST_USES, _MOST_WORDS = 3, 15_000


@dataclass(frozen=True)
class WordClasses:
    """`size` classes, numbered from MARKERS as words are. In a small text, some are empty."""

    size: int
    #: By token. The last entry is for UNKNOWN and every other word that the text lacked.
    table: Ids

    @property
    def nbytes(self) -> int:
        return self.table.nbytes

    def of(self, tokens: Ids) -> Ids:
        """Return each token's class. START and END stay as they are, so `Counts` can take it."""
        return self.table.take(tokens, mode="clip")


def cluster(text: TokenStream, size: int) -> WordClasses:
    """Cluster the words of whole sentences. How they happen to be numbered makes no difference.

    Rare words have too few neighbours to go by, so those that look alike move together.
    """
    in_order, words, ranked, common = _ranked(text)
    shapes = list(map(_shape, text.spellings(words[ranked[common:]])))
    units = np.arange(len(words), dtype=np.int32)
    units[ranked[:common]] = MARKERS + np.arange(common)
    units[ranked[common:]] = common + Vocabulary().numbers(shapes, add=True)
    classes = exchange(looked_up(units, in_order), int(units.max()) + 1, size)[units]
    # An unseen word is most like the rare ones.
    unseen = MARKERS + np.bincount(classes[ranked[common:]] - MARKERS, minlength=1).argmax()
    table = np.full(words.max() + 2, unseen, np.int32)
    table[words], table[UNKNOWN] = classes, unseen
    return WordClasses(size, table)


def clustered_words(text: TokenStream) -> Ids:
    """Return the words that `cluster` places one by one, commonest first."""
    _, words, ranked, common = _ranked(text)
    return words[ranked[:common]]


def _ranked(text: TokenStream) -> tuple[Ids, Ids, Longs, int]:
    """Renumber the tokens as they first appear, and rank the words by their uses.

    Returns the text, each new number's old one, the ranking, and how many are common enough.
    """
    index = PairIndex()
    tokens = np.concatenate((np.arange(MARKERS, dtype=np.int32), text.tokens))
    in_order = index.numbers(np.zeros_like(tokens), tokens, add=True)[MARKERS:]
    words, uses = index.pairs()[1], histogram(in_order, MARKERS)
    ranked = MARKERS + np.argsort(-uses[MARKERS:], kind="stable")
    common = min(int(np.count_nonzero(uses[ranked] >= _FEWEST_USES)), _MOST_WORDS)
    return in_order, words, ranked, common


def _shape(word: str) -> str:
    """Return what hints at a word's part of speech in many languages: its capital or its ending."""
    if not word.isalpha():
        return "0" if word[0].isdigit() else "a-" if word[0].isalpha() else "-"
    return "A" if word[0].isupper() else word[-2:]
