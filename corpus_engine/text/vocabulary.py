"""Words to token numbers."""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import count, islice, repeat

import numpy as np

from corpus_engine.arrays import Ids, histogram, looked_up
from corpus_engine.text.patterns import plain_apostrophes
from corpus_engine.text.stream import MARKERS, UNKNOWN, TokenStream

BYTES_PER_WORD = 140
_MARKER_NUMBERS = np.arange(MARKERS, dtype=np.int32)
# Each slice is one call that holds the GIL.
_SLICE = 20_000


class Vocabulary:
    """Numbers words from MARKERS upwards, in order of first appearance."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._numbers: defaultdict[str, int] = defaultdict(count(MARKERS).__next__)

    def __len__(self) -> int:
        return MARKERS + len(self.words)

    @property
    def nbytes(self) -> int:
        return len(self.words) * BYTES_PER_WORD

    def numbers(self, words: Sequence[str], *, add: bool) -> Ids:
        """Number these words. A new one is added, or else is UNKNOWN."""
        known = self._numbers
        numbers = np.empty(len(words), np.int32)
        for start in range(0, len(words), _SLICE):
            some = words[start : start + _SLICE]
            found = map(known.__getitem__, some) if add else map(known.get, some, repeat(UNKNOWN))
            numbers[start : start + _SLICE] = np.fromiter(found, np.int32, len(some))
            new = list(islice(reversed(known), len(known) - len(self.words)))
            self.words += reversed(new)
        return numbers

    def known_among(self, words: Set[str]) -> dict[str, int]:
        return {word: self._numbers[word] for word in self._numbers.keys() & words}

    def translate(self, stream: TokenStream, *, add: bool, out: Ids | None = None) -> Ids:
        """Return a stream's tokens in this vocabulary's numbers."""
        numbers = np.concatenate((_MARKER_NUMBERS, self._numbers_in(stream, add=add)))
        return looked_up(numbers, stream.tokens, out=out)

    def _numbers_in(self, stream: TokenStream, *, add: bool) -> Ids:
        return self.numbers(stream.words, add=add)


class ChatVocabulary(Vocabulary):
    """Gives "don’t" and "don't" one number, and the spelling of the text that first brought it."""

    def numbers(self, words: Sequence[str], *, add: bool) -> Ids:
        keys = [word if word.isascii() else plain_apostrophes(word) for word in words]
        return super().numbers(keys, add=add)

    def _numbers_in(self, stream: TokenStream, *, add: bool) -> Ids:
        known, words = len(self), stream.words
        numbers = self.numbers(words, add=add)
        new = np.flatnonzero(numbers >= known)
        places = zip(new.tolist(), (numbers[new] - MARKERS).tolist(), strict=True)
        if curly := [(at, place) for at, place in places if words[at] != self.words[place]]:
            # Where that text has both spellings, the commoner one is kept.
            uses = histogram(stream.tokens, MARKERS + len(words))[MARKERS:]
            totals = np.bincount(numbers[new] - MARKERS, uses[new])
            for at, place in curly:
                if 2 * uses[at] > totals[place]:
                    self.words[place] = words[at]
        return numbers
