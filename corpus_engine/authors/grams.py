"""What attribution counts: n-grams of five views of a text, as 32-bit hashes."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import HASH_MULTIPLIER, Ids, Longs, kernel, offsets, zeros

Keys = NDArray[np.uint32]

# Words are in lower case. Shape turns runs of capitals to A, of other letters to a and of digits
# to 0. Marks are the punctuation alone, and length is the word count, roughly.
CHARACTERS, WORDS, SHAPE, MARKS, LENGTH = range(VIEWS := 5)
_ORDERS = {CHARACTERS: (1, 2, 3, 4, 5), WORDS: (1, 2), SHAPE: (2, 3, 5, 8), MARKS: (2, 3)}
#: A family is a view and an order.
FAMILIES = np.array([(view, n) for view in _ORDERS for n in _ORDERS[view]] + [(LENGTH, 1)])

_START, _END = 0x110001, 0x110002
_SMALL, _CAPITAL, _DIGIT, _SPACE = map(ord, "aA0 ")
# Each code point's lower case and shape, filled in when it is first met.
_LOWER, _SHAPES = np.zeros(0x110000, np.int32), np.zeros(0x110000, np.int32)


class Grams(NamedTuple):
    """Padded texts laid end to end, one column a character. Zero is a gap."""

    #: For each view, the symbol that ends at each position.
    symbols: Keys
    #: For each family, the n-gram that ends at each position.
    keys: Keys
    bounds: Longs


def grams_of(texts: Sequence[str]) -> Grams:
    padded = "".join([f" {text} " for text in texts]).encode("utf-32-le", "replace")
    points = np.frombuffer(padded, np.int32)
    if not (shapes := _SHAPES.take(points)).all():
        for point in np.unique(points[shapes == 0]).tolist():
            _LOWER[point], _SHAPES[point] = ord(chr(point).lower()[0]), _shape_of(chr(point))
        shapes = _SHAPES.take(points)
    bounds = offsets(np.fromiter(map(len, texts), np.int64) + 2)
    rows = zeros((VIEWS + len(FAMILIES)) * len(points), np.uint32).reshape(-1, len(points))
    _view(rows[:VIEWS], points, _LOWER, shapes, bounds)
    _hash(rows[VIEWS:], rows[:VIEWS], bounds)
    return Grams(rows[:VIEWS], rows[VIEWS:], bounds)


def _shape_of(character: str) -> int:
    category = unicodedata.category(character)
    shapes = {"L": _SMALL, "M": _SMALL, "N": _DIGIT}
    return _CAPITAL if category == "Lu" else shapes.get(category[0], ord(character) or 1)


@kernel
def _mix(digest: np.uint64, symbol: int) -> np.uint64:
    mixed = (digest ^ np.uint64(symbol)) * HASH_MULTIPLIER
    return mixed ^ (mixed >> np.uint64(32))


@kernel
def _is_spelled(shape: int) -> bool:
    return shape in (_SMALL, _CAPITAL, _DIGIT)


@kernel
def _view(symbols: Keys, points: Ids, lower: Ids, shapes: Ids, bounds: Longs) -> None:
    for text in range(len(bounds) - 1):
        first, last = bounds[text], bounds[text + 1] - 1
        symbols[:LENGTH, first], symbols[:LENGTH, last] = _START, _END
        word, words = HASH_MULTIPLIER, 1
        for at in range(first + 1, last):
            shape, spelled = shapes[at], _is_spelled(shapes[at])
            symbols[CHARACTERS, at] = points[at] + 1
            if not spelled or shapes[at + 1] != shape:
                symbols[SHAPE, at] = shape
            if shape == _SPACE:
                words += 1
                continue
            word = _mix(word, lower[points[at]])
            if not (spelled and _is_spelled(shapes[at + 1])):
                symbols[WORDS, at], word = word | np.uint64(1), HASH_MULTIPLIER
            if not spelled:
                symbols[MARKS, at] = shape
        symbols[LENGTH, last] = 1 + int(2 * np.log(words))


@kernel
def _hash(keys: Keys, symbols: Keys, bounds: Longs) -> None:
    longest = np.diff(bounds).max()
    places, digests = np.empty(longest, np.int64), np.empty(longest, np.uint64)
    for text in range(len(bounds) - 1):
        size = reached = 0
        for family in range(len(FAMILIES)):
            view, order = FAMILIES[family]
            if not family or view != FAMILIES[family - 1, 0]:
                size = reached = 0
                for at in range(bounds[text], bounds[text + 1]):
                    places[size], digests[size] = at, _mix(HASH_MULTIPLIER, view)
                    size += symbols[view, at] != 0
            # Each n-gram's hash carries on from that of the shorter one that starts with it.
            for step in range(reached, order):
                for start in range(size - step):
                    digests[start] = _mix(digests[start], symbols[view, places[start + step]])
            reached = order
            for start in range(size - order + 1):
                keys[family, places[start + order - 1]] = digests[start] | np.uint64(1)
