"""The views of a text that attribution counts: characters, shape, and a few habits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Ids, Longs, offsets
from corpus_engine.text.stream import END, MARKERS, START

_WORD_COUNT_BUCKETS = np.array([2, 3, 5, 8, 13, 21, 34])
_HABITS = 3


class Sequences(NamedTuple):
    """Values laid end to end, and for each, the index of the text that it came from."""

    values: Ids
    texts: Ids


def owners(lengths: Longs) -> Ids:
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def characters(texts: Sequence[str]) -> Sequences:
    """Return each text's code points, between START and END."""
    padded = "".join([f" {text} " for text in texts]).encode("utf-32-le", "replace")
    values = np.frombuffer(padded, np.int32) + np.int32(MARKERS)
    lengths = np.fromiter(map(len, texts), np.int64) + 2
    bounds = offsets(lengths)
    values[bounds[:-1]], values[bounds[1:] - 1] = START, END
    return Sequences(values, owners(lengths))


def shapes(text: Sequences) -> Sequences:
    """Collapse runs of capitals to A, other letters to a and digits to 0. Keep the rest."""
    glyphs = np.maximum(text.values - np.int32(MARKERS), 0).view("U1")
    values = text.values.copy()
    letters, digits = np.strings.isalpha(glyphs), np.strings.isdigit(glyphs)
    for members, symbol in ((letters, "a"), (np.strings.isupper(glyphs), "A"), (digits, "0")):
        values[members] = ord(symbol) + MARKERS
    kept = ~(letters | digits) | (np.diff(values, prepend=END) != 0)
    return Sequences(values[kept], text.texts[kept])


def habits(texts: Sequence[str], shape: Sequences) -> tuple[Ids, Sequences]:
    """Return which habit each value is, and each text's length, first shape and last shape."""
    lengths = np.searchsorted(_WORD_COUNT_BUCKETS, [len(text.split()) for text in texts], "right")
    first = shape.values[np.flatnonzero(shape.values == START) + 1]
    last = shape.values[np.flatnonzero(shape.values == END) - 1]
    values = np.column_stack((lengths, first, last)).astype(np.int32).ravel()
    kinds = np.tile(np.arange(_HABITS, dtype=np.int32), len(texts))
    return kinds, Sequences(values, owners(np.full(len(texts), _HABITS)))
