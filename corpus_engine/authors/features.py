"""The distinct n-grams of a text whose author is wanted, and the group that each is weighed in."""

from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Ids, Longs, brief_kernel
from corpus_engine.authors.grams import FAMILIES, LENGTH, Keys, grams_of

# The n-grams that open or close a text are weighed apart from their families, by view.
OPENINGS = len(FAMILIES)
CLOSINGS = OPENINGS + LENGTH
GROUPS = CLOSINGS + LENGTH
#: The view of each group.
GROUP_VIEWS = np.array([*FAMILIES[:, 0], *range(LENGTH), *range(LENGTH)])


class Features(NamedTuple):
    """One text's distinct n-grams."""

    keys: Keys
    groups: Ids
    #: Where in the padded text each one's first and last symbols end.
    firsts: Ids
    lasts: Ids
    #: The n-grams of the view's next lower order that each starts and ends with, or -1.
    parts: Ids


def features_of(text: str) -> Features:
    symbols, keys, _ = grams_of([text])
    return Features(*_distinct(symbols, keys, FAMILIES))


@brief_kernel
def _distinct(symbols: Keys, keys: Keys, families: Longs) -> tuple[Keys, Ids, Ids, Ids, Ids]:
    found, end = np.empty(keys.size, np.uint32), keys.shape[1] - 1
    groups, firsts, lasts = np.empty((3, keys.size), np.int32)
    parts, numbers = np.full((keys.size, 2), -1, np.int32), np.empty(keys.shape, np.int32)
    slots, size = np.full(2 * keys.size, -1, np.int32), 0
    for family in range(len(families)):
        view, order = families[family]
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
    return found[:size], groups[:size], firsts[:size], lasts[:size], parts[:size]
