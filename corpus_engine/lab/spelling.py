"""A character model of a text's words, and the slips of one keystroke that a word could be."""

import math
import unicodedata
from collections import Counter
from functools import partial

import numpy as np

from corpus_engine.arrays import Floats
from corpus_engine.ngrams.classes.sample import sample
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.smoothing.scoring import surprisal
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import KNESER_NEY
from corpus_engine.text.patterns import plain_apostrophes
from corpus_engine.text.stream import MARKERS, TokenStream
from corpus_engine.text.tokenizer import encode
from corpus_engine.text.vocabulary import Vocabulary
from corpus_engine.text.words import BYTES_PER_STRING

_ORDER = 4
# Every deleted message makes it learn again, so it reads only a small sample.
_SAMPLE_SHARE = 0.05
#: Only this many of a word's characters are read.
LONGEST_WORD = 30
_ALPHABET = 64
#: One word in 300 has a letter dropped, added, changed or swapped, each as likely.
_SLIP_BITS = math.log2(300 * 4)


class Spelling:
    """Each distinct word counts once, because a new word is spelled more like the rare ones."""

    def __init__(self, text: TokenStream) -> None:
        used = np.unique(text.tokens[text.tokens >= MARKERS])
        self._words = set(map(_key, text.spellings(used)))
        spelled = sorted(self._words)
        self._letters, self._counts = Vocabulary(), Counts(_ORDER)
        self._counts.update(self._letters.translate(encode(spelled, "chars"), add=True), +1)
        commonest = Counter("".join(spelled).lower()).most_common(_ALPHABET)
        self._alphabet = [letter for letter, _ in commonest if is_word(letter)]

    @classmethod
    def of(cls, state: ModelState) -> "Spelling":
        text = partial(sample, state.corpus.stream, state.occurrences(), _SAMPLE_SHARE)
        return state.derived().get("spelling", lambda: cls(text()))

    @property
    def nbytes(self) -> int:
        return self._counts.nbytes + self._letters.nbytes + len(self._words) * BYTES_PER_STRING

    def bits(self, words: list[str]) -> tuple[Floats, Floats]:
        """Return each word's cost, in all and a letter, as if none of them had been learned."""
        keys = list(map(_key, words))
        text, learned = encode(keys, "chars"), encode(sorted(self._words & set(keys)), "chars")
        with self._counts.without(self._letters.translate(learned, add=False)):
            tokens = self._letters.translate(text, add=False)
            bits = surprisal(self._counts, tokens, _ORDER, KNESER_NEY).bits
        totals = np.diff(np.append(0, np.cumsum(bits))[text.bounds])
        return totals, totals / np.maximum(np.diff(text.bounds) - 1, 1)

    def origins(self, typed: str) -> dict[str, float]:
        """Return each string that one slip turns into this one, and that slip's cost in bits."""
        slip = _SLIP_BITS + math.log2(len(typed))
        wrong_key = slip + math.log2(len(self._alphabet) or 1)
        cuts = [(typed[:at], typed[at:]) for at in range(len(typed) + 1)]
        changed = [
            head + letter + tail[1:] for head, tail in cuts[:-1] for letter in self._alphabet
        ]
        added = [head + tail[1:] for head, tail in cuts[:-1]]
        doubled = [head + tail[1:] for head, tail in cuts[1:] if tail.startswith(head[-1])]
        dropped = [head + letter + tail for head, tail in cuts for letter in self._alphabet]
        swapped = [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2]]
        costs = dict.fromkeys(changed + added, wrong_key)
        return costs | dict.fromkeys(doubled + dropped + swapped, slip)


def is_word(text: str) -> bool:
    """Whether it is all letters, with their marks, and apostrophes."""
    return all(c == "'" or unicodedata.category(c)[0] in "LM" for c in text)


def _key(word: str) -> str:
    return plain_apostrophes(word[:LONGEST_WORD])
