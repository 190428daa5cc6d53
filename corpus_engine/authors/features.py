"""What attribution counts: n-grams of five views of a text, as 32-bit hashes."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import HASH_MULTIPLIER, Ids, Longs, brief_kernel, kernel, offsets

Keys = NDArray[np.uint32]

# Words are in lower case. Shape turns runs of capitals to A, of other letters to a and of digits
# to 0. Marks are the punctuation alone, and length is the word count, roughly.
CHARACTERS, WORDS, SHAPE, MARKS, LENGTH = range(VIEWS := 5)
_ORDERS = {CHARACTERS: (1, 2, 3, 4, 5), WORDS: (1, 2), SHAPE: (2, 3, 5, 8), MARKS: (2, 3)}
#: A family is a view and an order.
FAMILIES = np.array([(view, n) for view in _ORDERS for n in _ORDERS[view]] + [(LENGTH, 1)])
SINGLE_WORDS = FAMILIES.tolist().index([WORDS, 1])
#: N-grams are weighed by group. Each family is one. Those that open or close a text are taken out
#: of their families, into a group for each view but the last, numbered from these two.
OPENINGS = len(FAMILIES)
CLOSINGS = OPENINGS + LENGTH
GROUPS = CLOSINGS + LENGTH
#: The view of each group.
GROUP_VIEWS = np.array([*FAMILIES[:, 0], *range(LENGTH), *range(LENGTH)])

_TEXTS_A_STEP = 500
_START, _END = 0x110001, 0x110002
#: The shapes of all but marks, each of which is its own.
SMALL, CAPITAL, DIGIT, SPACE = map(ord, "aA0 ")
# Each code point's lower case and shape, filled in when it is first met.
_LOWER, _SHAPES = np.zeros(0x110000, np.int32), np.zeros(0x110000, np.int32)


class HashedNGrams(NamedTuple):
    """Padded texts laid end to end, one column a character. Zero means that nothing ends there."""

    #: For each view, the symbol that ends at each position.
    symbols: Keys
    #: For each family, the n-gram that ends at each position.
    keys: Keys
    shapes: Ids
    bounds: Longs


def hash_ngrams(texts: Sequence[str]) -> HashedNGrams:
    padded = "".join([f" {text} " for text in texts]).encode("utf-32-le", "replace")
    points = np.frombuffer(padded, np.int32)
    if not (shapes := _SHAPES.take(points)).all():
        for point in np.unique(points[shapes == 0]).tolist():
            _LOWER[point], _SHAPES[point] = ord(chr(point).lower()[0]), _shape_of(chr(point))
        shapes = _SHAPES.take(points)
    bounds = offsets(np.fromiter(map(len, texts), np.int64) + 2)
    rows = np.zeros((VIEWS + len(FAMILIES), len(points)), np.uint32)
    _fill_views(rows[:VIEWS], points, _LOWER, shapes, bounds)
    _fill_keys(rows[VIEWS:], rows[:VIEWS], bounds)
    return HashedNGrams(rows[:VIEWS], rows[VIEWS:], shapes, bounds)


def hash_in_steps(texts: Sequence[str]) -> Iterator[HashedNGrams]:
    for start in range(0, len(texts), _TEXTS_A_STEP):
        yield hash_ngrams(texts[start : start + _TEXTS_A_STEP])


def _shape_of(character: str) -> int:
    category = unicodedata.category(character)
    shapes = {"L": SMALL, "M": SMALL, "N": DIGIT}
    return CAPITAL if category == "Lu" else shapes.get(category[0], ord(character) or 1)


@kernel
def _mix(digest: np.uint64, symbol: int) -> np.uint64:
    mixed = (digest ^ np.uint64(symbol)) * HASH_MULTIPLIER
    return mixed ^ (mixed >> np.uint64(32))


@kernel
def _is_alphanumeric(shape: int) -> bool:
    return shape in (SMALL, CAPITAL, DIGIT)


@kernel
def _fill_views(symbols: Keys, points: Ids, lower: Ids, shapes: Ids, bounds: Longs) -> None:
    """Write each view's symbols at the positions where they end, into zeroed rows.

    Each text has a spare position at either end, for its start and end marks. No symbol is 0.
    """
    for text in range(len(bounds) - 1):
        first, last = bounds[text], bounds[text + 1] - 1
        symbols[:LENGTH, first], symbols[:LENGTH, last] = _START, _END
        word, words = HASH_MULTIPLIER, 1
        for at in range(first + 1, last):
            shape, alphanumeric = shapes[at], _is_alphanumeric(shapes[at])
            symbols[CHARACTERS, at] = points[at] + 1
            if not alphanumeric or shapes[at + 1] != shape:
                symbols[SHAPE, at] = shape
            if shape == SPACE:
                words += 1
                continue
            word = _mix(word, lower[points[at]])
            if not (alphanumeric and _is_alphanumeric(shapes[at + 1])):
                symbols[WORDS, at], word = word | np.uint64(1), HASH_MULTIPLIER
            if not alphanumeric:
                symbols[MARKS, at] = shape
        symbols[LENGTH, last] = 1 + int(2 * np.log(words))


@kernel
def _fill_keys(keys: Keys, symbols: Keys, bounds: Longs) -> None:
    """Write the hash of each family's n-grams at the positions where they end, into zeroed rows.

    No n-gram spans two texts, and no key is 0. A view's families must be in rising order.
    """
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


class Features(NamedTuple):
    """One text's distinct n-grams."""

    keys: Keys
    groups: Ids
    #: Where in the padded text each one's first and last symbols end.
    firsts: Ids
    lasts: Ids
    #: The n-grams of the view's next lower order that each starts and ends with, or -1.
    parts: Ids
    #: For each position, the n-gram that is its character, and that of its word or the next.
    covering: Ids


def features_of(text: HashedNGrams, characters: int = max(_ORDERS[CHARACTERS])) -> Features:
    """Runs of more than this many `characters` are left out."""
    return Features(*_distinct(text.symbols, text.keys, FAMILIES, characters))


@brief_kernel
def _distinct(
    symbols: Keys, keys: Keys, families: Longs, characters: int
) -> tuple[Keys, Ids, Ids, Ids, Ids, Ids]:
    """Return the fields of `Features` for one text: each key once, where it first occurs.

    `slots` is a hash table of the keys found. Families come in rising order, so an n-gram's parts
    are always numbered before it is.
    """
    found, end = np.empty(keys.size, np.uint32), keys.shape[1] - 1
    groups, firsts, lasts = np.empty((3, keys.size), np.int32)
    parts, numbers = np.full((keys.size, 2), -1, np.int32), np.empty(keys.shape, np.int32)
    slots, size = np.full(2 * keys.size, -1, np.int32), 0
    for family in range(len(families)):
        view, order = families[family]
        if view == CHARACTERS and order > characters:
            continue
        places = np.flatnonzero(symbols[view])
        for start in range(len(places) - order + 1):
            first, last = places[start], places[start + order - 1]
            key = keys[family, last]
            slot = np.int64(key) * len(slots) >> 32
            while slots[slot] >= 0 and found[slots[slot]] != key:
                slot = (slot + 1) % len(slots)
            if slots[slot] < 0:
                slots[slot], found[size], firsts[size], lasts[size] = size, key, first, last
                edge = OPENINGS if first == 0 else CLOSINGS if last == end else 0
                groups[size] = edge + view if edge and order > 1 else family
                if families[family - 1, 0] == view:
                    shorter = families[family - 1, 1]
                    parts[size, 0] = numbers[family - 1, places[start + shorter - 1]]
                    parts[size, 1] = numbers[family - 1, last]
                size += 1
            numbers[family, last] = slots[slot]
    for at in range(end, 0, -1):
        if not symbols[WORDS, at]:
            numbers[SINGLE_WORDS, at] = numbers[SINGLE_WORDS, at + 1]
    covering = np.stack((numbers[0], numbers[SINGLE_WORDS]))
    return found[:size], groups[:size], firsts[:size], lasts[:size], parts[:size], covering
