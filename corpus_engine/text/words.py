"""A list of strings, kept as UTF-8 in one array so that kernels can read it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import overload

import numpy as np

from corpus_engine.arrays import Bytes, Longs

#: Follows each word. It never occurs in UTF-8.
TERMINATOR = b"\xff"
#: Kernels read eight bytes at a time, so whatever they are given ends with this.
PADDING = bytes(8)
#: Roughly what a short `str` takes, with its place in a set or a dictionary.
BYTES_PER_STRING = 130
# Each slice is one call that holds the GIL.
_SLICE = 20_000
# Decoding a word is slow beside looking it up, and babble reads the common ones again and again.
_REMEMBERED = 4096
_NO_TEXT, _NO_STARTS = np.zeros(len(PADDING), np.uint8), np.zeros(1, np.int64)


class Words(Sequence[str]):
    """Word i starts at `text[starts[i]]`. A Vocabulary appends them, and none ever changes."""

    def __init__(self) -> None:
        self.text: Bytes = _NO_TEXT
        self.starts: Longs = _NO_STARTS
        self.size = 0
        #: The few words that are shown in another spelling than the one that finds them.
        self.respelled: dict[int, str] = {}
        self._recent: dict[int, str] = {}

    def __len__(self) -> int:
        return self.size

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> list[str]: ...

    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self._several(range(self.size)[index])
        return self._recent.get(index) or self._one(range(self.size)[index])

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self[at : at + _SLICE] for at in range(0, self.size, _SLICE))

    @property
    def nbytes(self) -> int:
        return self.text.nbytes + self.starts.nbytes + BYTES_PER_STRING * len(self._recent)

    def between(self, first: int, end: int) -> bytes:
        return self.text[self.starts.item(first) : self.starts.item(end)].tobytes()

    def _one(self, at: int) -> str:
        if len(self._recent) >= _REMEMBERED:
            self._recent.clear()
        data = self.text.data[self.starts.item(at) : self.starts.item(at + 1) - 1]
        word = self._recent[at] = self.respelled.get(at) or str(data, "utf-8", "surrogatepass")
        return word

    def _several(self, at: range) -> list[str]:
        if at.step != 1 or not at:
            return [self[each] for each in at]
        pieces = self.between(at.start, at.stop).split(TERMINATOR)[:-1]
        words = [piece.decode("utf-8", "surrogatepass") for piece in pieces]
        return list(map(self.respelled.get, at, words)) if self.respelled else words


def packed(words: Sequence[str]) -> bytes:
    """Return each word in UTF-8 with its terminator, and then the padding."""
    if type(words) is Words and not words.respelled:
        return words.between(0, words.size) + PADDING
    return TERMINATOR.join([*(word.encode("utf-8", "surrogatepass") for word in words), PADDING])
