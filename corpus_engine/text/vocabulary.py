"""Words to token numbers."""

import secrets
from collections.abc import Collection, Sequence

import numpy as np

from corpus_engine.arrays import ABSENT, Bytes, Flags, Ids, histogram, kernel
from corpus_engine.text.patterns import with_plain_apostrophes
from corpus_engine.text.stream import MARKERS, UNKNOWN, TokenStream
from corpus_engine.text.word_table import find_words, number_words
from corpus_engine.text.words import TERMINATOR, Words, packed

_IS_TERMINATOR = np.arange(256) == ord(TERMINATOR)
# Nobody who does not know it can write words that all want the same slot.
_SEED = 1 << 61 | secrets.randbits(61)
_NO_SLOTS, _NO_DIGESTS = np.full(1, ABSENT, np.int32), np.zeros(0, np.int64)


class Vocabulary:
    """Numbers words from MARKERS upwards, in order of first appearance."""

    def __init__(self) -> None:
        self.words = Words()
        self._slots: Ids = _NO_SLOTS
        self._digests = _NO_DIGESTS

    def __len__(self) -> int:
        return MARKERS + self.words.size

    @property
    def nbytes(self) -> int:
        return self._slots.nbytes + self._digests.nbytes + self.words.nbytes

    def read(self, data: bytes, is_delimiter: Flags) -> tuple[Ids, Bytes]:
        """Add the words in padded data. Return each one's place, and the byte that ends it."""
        words = self.words
        table = self._slots, self._digests, words.text, words.starts, words.size
        result = number_words(data, is_delimiter, True, _SEED, *table)
        self._slots, self._digests, words.text, words.starts, words.size = result[2:]
        return result[:2]

    def places(self, words: Sequence[str], *, add: bool) -> Ids:
        """Return the place of each of these in `words`. A new one is added, or else is ABSENT."""
        keys, known = self._keys(words), self.words
        if add:
            return self.read(keys, _IS_TERMINATOR)[0]
        return find_words(
            keys, _IS_TERMINATOR, _SEED, self._slots, self._digests, known.text, known.starts
        )

    def numbers(self, words: Sequence[str], *, add: bool) -> Ids:
        """Number these words. A new one is added, or else is UNKNOWN."""
        return self.places(words, add=add) + MARKERS

    def known_among(self, words: Collection[str]) -> dict[str, int]:
        numbered = zip(words, self.numbers(list(words), add=False).tolist(), strict=True)
        return {word: number for word, number in numbered if number != UNKNOWN}

    def translate(self, stream: TokenStream, *, add: bool, out: Ids | None = None) -> Ids:
        """Return a stream's tokens in this vocabulary's numbers."""
        out = np.empty(len(stream.tokens), np.int32) if out is None else out
        _translate(out, stream.tokens, self._places_in(stream, add=add))
        return out

    def _places_in(self, stream: TokenStream, *, add: bool) -> Ids:
        return self.places(stream.words, add=add)

    def _keys(self, words: Sequence[str]) -> bytes:
        return packed(words)


class ChatVocabulary(Vocabulary):
    """Gives "don’t" and "don't" one number, and the spelling of the text that first brought it."""

    def _keys(self, words: Sequence[str]) -> bytes:
        return with_plain_apostrophes(packed(words))

    def _places_in(self, stream: TokenStream, *, add: bool) -> Ids:
        known, places = self.words.size, self.places(stream.words, add=add)
        if self.words.size > known:
            self._respell(stream, places, known)
        return places

    def _respell(self, stream: TokenStream, places: Ids, known: int) -> None:
        """Show new words as this text has them. Where it has both spellings, take the commoner."""
        if (data := packed(stream.words)).isascii():
            return
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(TERMINATOR))
        # A plain apostrophe takes fewer bytes.
        plain_lengths = self.words.starts[places + 1] - self.words.starts[places]
        is_curly = (places >= known) & (np.diff(ends, prepend=-1) > plain_lengths)
        uses = histogram(stream.tokens, MARKERS + len(places))[MARKERS:]
        totals = np.bincount(np.maximum(places - known + 1, 0), uses)
        for at in np.flatnonzero(is_curly).tolist():
            if 2 * uses[at] > totals[places[at] - known + 1]:
                self.words.respelled[int(places[at])] = stream.words[at]


@kernel
def _translate(out: Ids, tokens: Ids, places: Ids) -> None:
    """ABSENT is one below the first place, as UNKNOWN is one below the first word."""
    for at, token in enumerate(tokens):
        place = places[np.uint64(max(token - MARKERS, 0))]
        out[at] = token if token < MARKERS else place + MARKERS
