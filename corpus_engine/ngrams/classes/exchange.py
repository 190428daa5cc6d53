"""The exchange algorithm (Kneser and Ney 1993), which clusters words by their neighbours.

Each word in turn moves to the class that makes the text likeliest under a class bigram model. With
f(n) = n log n, that log likelihood is a constant, plus the sum of f over the counts of the pairs
of classes, less twice its sum over the counts of the classes.
"""

from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, histogram, kernel, offsets
from corpus_engine.ngrams.counts.pairs import PairIndex
from corpus_engine.text.stream import MARKERS

_MOST_PASSES = 10
# Clustering stops once a pass moves no more than this share of the words.
_SETTLED = 0.02


class _Neighbours(NamedTuple):
    """The words on one side of word w are `words[starts[w]:starts[w + 1]]`, with their `counts`."""

    starts: Longs
    words: Ids
    counts: Longs


def exchange(tokens: Ids, words: int, size: int) -> Ids:
    """Return a class for each token number below `words`. Markers are classes of their own.

    Words should be numbered commonest first. The `size` classes are numbered from MARKERS.
    """
    pairs = PairIndex()
    counts = histogram(pairs.numbers(tokens[:-1], tokens[1:], add=True), 0)
    lefts, rights = pairs.pairs()
    # The commonest words each found a class, and all the others start in the last.
    classes = np.minimum(np.arange(words, dtype=np.int32), MARKERS + size - 1)
    bigrams = np.zeros((MARKERS + size, MARKERS + size), np.int32)
    np.add.at(bigrams, (classes[lefts], classes[rights]), counts)
    after, before = (
        _neighbours(*sides, counts, words) for sides in ((lefts, rights), (rights, lefts))
    )
    f = np.arange(2 * len(tokens) + 1.0)
    f[1:] *= np.log(f[1:])
    for _ in range(_MOST_PASSES):
        if _move_words(classes, bigrams, bigrams.T.copy(), after, before, f) <= _SETTLED * words:
            break
    return classes


def _neighbours(own: Ids, others: Ids, counts: Longs, words: int) -> _Neighbours:
    starts = offsets(histogram(own, words))
    order = _counting_sort(own, starts[:-1].copy())
    return _Neighbours(starts, others[order], counts[order])


@kernel
def _counting_sort(keys: Ids, places: Longs) -> Longs:
    """Return the order that sorts the keys, given where each one's run starts."""
    order = np.empty(len(keys), np.int64)
    for at, key in enumerate(keys):
        order[places[key]] = at
        places[key] += 1
    return order


@kernel
def _move_words(
    classes: Ids, bigrams: Ids, transposed: Ids, after: _Neighbours, before: _Neighbours, f: Floats
) -> int:
    """Give each word its best class, keeping both tables of class pairs true. Count the moves."""
    size, moved = len(bigrams), 0
    totals, gains = bigrams.sum(axis=1), np.empty(size)
    following, preceding = np.empty(size, np.int64), np.empty(size, np.int64)
    for word in range(MARKERS, len(classes)):
        doubled = _count_by_class(following, after, word, classes)
        _count_by_class(preceding, before, word, classes)
        old, uses = classes[word], following.sum() + doubled
        _shift(bigrams, transposed, old, following, preceding, doubled, -1)
        totals[old] -= uses
        for new in range(size):
            # A class's pair with itself gains from both sides at once, not from each in turn.
            own, right, left = bigrams[new, new], following[new], preceding[new]
            gains[new] = f[own + right + left + doubled] - f[own + right] - f[own + left] + f[own]
            gains[new] -= 2 * (f[totals[new] + uses] - f[totals[new]])
        _add_gains(gains, transposed, following, f)
        _add_gains(gains, bigrams, preceding, f)
        best = MARKERS + int(gains[MARKERS:].argmax())
        _shift(bigrams, transposed, best, following, preceding, doubled, +1)
        totals[best] += uses
        classes[word], moved = best, moved + (best != old)
    return moved


@kernel
def _count_by_class(totals: Longs, side: _Neighbours, word: int, classes: Ids) -> int:
    """Count a word's other neighbours by class, and return how often it is its own neighbour."""
    totals[:], doubled = 0, 0
    for at in range(side.starts[word], side.starts[word + 1]):
        if side.words[at] == word:
            doubled = side.counts[at]
        else:
            totals[classes[side.words[at]]] += side.counts[at]
    return doubled


@kernel
def _shift(
    bigrams: Ids,
    transposed: Ids,
    own: int,
    following: Longs,
    preceding: Longs,
    doubled: int,
    sign: int,
) -> None:
    """Add (+1) or take away (-1) the pairs of a word in class `own`."""
    for other in range(len(bigrams)):
        right = sign * (following[other] + doubled * (other == own))
        left = sign * preceding[other]
        if right or left:
            bigrams[own, other] += right
            transposed[other, own] += right
            bigrams[other, own] += left
            transposed[own, other] += left


@kernel
def _add_gains(gains: Floats, table: Ids, neighbours: Longs, f: Floats) -> None:
    """Add what each class would gain from these neighbours. `table` has a row a neighbour."""
    for other, count in enumerate(neighbours):
        if count:
            for new in range(len(gains)):
                held = table[other, new]
                gains[new] += f[np.uint64(held + count)] - f[np.uint64(held)]
