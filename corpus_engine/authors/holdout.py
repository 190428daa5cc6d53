"""Choosing the documents to test on, in a way that owes nothing to their order."""

from collections.abc import Sequence
from heapq import merge
from typing import TypeVar
from zlib import crc32

from corpus_engine.document import Document, size_of

_FIFTH, _FEW = 5, 20
# Sorting holds the GIL, so this many are sorted at a time.
_SLICE = 10_000

_Item = TypeVar("_Item")


def split(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Hold out the newest fifth of the dated documents, and a fifth of the undated by checksum.

    Undated files are often sorted by author, so their end would not do. Both parts come sorted.
    """
    ordered = shuffled(documents)
    dated = [document for document in ordered if document.time is not None]
    cut = len(dated) * (_FIFTH - 1) // _FIFTH
    train: list[Document] = []
    test: list[Document] = []
    for document in ordered:
        if document.time is None:
            (train if _checksum(document) % _FIFTH else test).append(document)
    return train + dated[:cut], test + dated[cut:]


def sample(documents: list[Document], most: int, characters: int) -> list[Document]:
    """Thin documents evenly until they are within both limits, or only a few are left."""
    some = thinned(documents, most)
    return thinned(documents, max(_FEW, len(some) * characters // max(size_of(some), characters)))


def thinned(items: Sequence[_Item], most: int) -> list[_Item]:
    """Return at most this many items, evenly spaced."""
    kept = min(len(items), most)
    return [items[index * len(items) // kept] for index in range(kept)]


def shuffled(documents: Sequence[Document]) -> list[Document]:
    """Sort by time, and at one time as if at random, so that any run is a fair sample."""
    parts = (documents[start : start + _SLICE] for start in range(0, len(documents), _SLICE))
    return list(merge(*(sorted(part, key=_place) for part in parts), key=_place))


def _place(document: Document) -> tuple[float, int, str, str]:
    return document.time or 0, _checksum(document), document.text, document.author or ""


def _checksum(document: Document) -> int:
    return crc32(document.text.encode(errors="replace"))
