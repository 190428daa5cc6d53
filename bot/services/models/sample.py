"""The documents that attribution learns from, however large the channel."""

from typing import NamedTuple

from bot.storage.tables.documents import Page
from corpus_engine.document import Document, newest, size_of

SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 50_000, 6_000_000


class _Dated(NamedTuple):
    time: float
    id: int
    document: Document


class Sample:
    """The newest dated documents, and an even spread of the undated ones, each within the limits.

    Undated files are often sorted by author, so their end alone would leave authors out.
    """

    def __init__(self, documents: int = SAMPLE_DOCUMENTS, characters: int = _SAMPLE_CHARACTERS):
        self._documents, self._characters = documents, characters
        # With some to spare, which move up when newer ones are removed.
        self._dated: list[_Dated] = []
        self._undated = Page([], [])
        #: The time and ID of the newest one that had to go. Nothing older is wanted after it.
        self._cutoff: tuple[float, int] | None = None
        self._undated_seen, self._stride = 0, 1

    def add(self, page: Page) -> None:
        undated = []
        for number, whole in zip(*page, strict=True):
            if not whole.author:
                continue
            document = self._shortened(whole)
            if document.time is None:
                undated.append((number, document))
            elif not self._cutoff or (document.time, number) > self._cutoff:
                self._dated.append(_Dated(document.time, number, document))
        self._dated.sort()
        recent = [item.document for item in self._dated[-_with_spare(self._documents) :]]
        if len(self._dated) > (kept := len(newest(recent, _with_spare(self._characters)))):
            self._cutoff = self._dated[-kept - 1][:2]
            del self._dated[:-kept]
        for number, document in undated[-self._undated_seen % self._stride :: self._stride]:
            self._undated.extend(Page([number], [document]))
        self._undated_seen += len(undated)
        while (
            len(self._undated.ids) > self._documents
            or size_of(self._undated.documents) > self._characters
        ):
            self._undated = Page(self._undated.ids[::2], self._undated.documents[::2])
            self._stride *= 2

    def remove(self, ids: set[int]) -> bool:
        """Return whether it is still what a fresh sample of the rest would be."""
        dated = [item for item in self._dated if item.id not in ids]
        undated = [pair for pair in zip(*self._undated, strict=True) if pair[0] not in ids]
        were_all_dated = len(self._dated) - len(dated) == len(ids)
        self._dated = dated
        self._undated = Page([pair[0] for pair in undated], [pair[1] for pair in undated])
        has_enough = (
            not self._cutoff
            or len(dated) >= self._documents
            or size_of([item.document for item in dated]) >= self._characters
        )
        if self._stride == 1:
            self._undated_seen = len(undated)
        return has_enough and (were_all_dated or self._stride == 1)

    def chosen(self) -> tuple[dict[int, Document], bool]:
        """Return the documents by ID, and whether any was left out."""
        recent = self._dated[-self._documents :]
        fitting = newest([item.document for item in recent], self._characters)
        chosen = dict(zip(*self._undated, strict=True))
        chosen |= {item.id: item.document for item in recent[len(recent) - len(fitting) :]}
        is_partial = self._stride > 1 or bool(self._cutoff) or len(fitting) < len(self._dated)
        return chosen, is_partial

    def _shortened(self, document: Document) -> Document:
        """Cutting a whole book short leaves room for other authors' books."""
        limit = self._characters // 20
        return document if len(document.text) <= limit else newest([document], limit)[0]


def _with_spare(limit: int) -> int:
    return limit + limit // 10
