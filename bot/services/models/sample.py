"""The documents that attribution learns from, however large the channel."""

import math
from operator import itemgetter

from bot.storage.tables.documents import Page
from corpus_engine.document import Document, newest, size_of

SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 50_000, 6_000_000


#: A document's time and ID, and the document.
_Dated = tuple[float, int, Document]


class Sample:
    """The newest dated documents, and an even spread of the undated ones, each within the limits.

    Undated files are often sorted by author, so their end alone would leave authors out.
    Pages may come in any order.
    """

    def __init__(self, documents: int = SAMPLE_DOCUMENTS, characters: int = _SAMPLE_CHARACTERS):
        self._documents, self._characters = documents, characters
        # Cutting a whole book short leaves room for other authors' books.
        self._longest = characters // 20
        # Oldest first, with some to spare, which move up when newer ones are removed.
        self._dated: list[_Dated] = []
        self._dated_size = 0
        self._undated: dict[int, Document] = {}
        #: The time and ID of the newest one that had to go. Nothing older is wanted after it.
        self._cutoff: tuple[float, int] | None = None
        #: Of the undated, those whose IDs are multiples of this are kept.
        self._stride = 1

    @property
    def is_full(self) -> bool:
        """Whether some dated document has had to go."""
        return self._cutoff is not None

    def earliest(self) -> float:
        """Return the time before which no document is wanted."""
        return self._cutoff[0] if self._cutoff else -math.inf

    def add(self, page: Page) -> None:
        for number, whole in zip(*page, strict=True):
            if not whole.author:
                continue
            document = (
                whole if len(whole.text) <= self._longest else newest([whole], self._longest)[0]
            )
            if document.time is None:
                if number % self._stride == 0:
                    self._undated[number] = document
            elif not self._cutoff or (document.time, number) > self._cutoff:
                self._dated.append((document.time, number, document))
                self._dated_size += len(document.text)
        self._trim_dated()
        while (
            len(self._undated) > self._documents
            or size_of(list(self._undated.values())) > self._characters
        ):
            self._stride *= 2
            self._undated = {n: item for n, item in self._undated.items() if n % self._stride == 0}

    def remove(self, ids: set[int]) -> bool:
        """Return whether it is still what a fresh sample of the rest would be."""
        dated = [item for item in self._dated if item[1] not in ids]
        were_all_dated = len(self._dated) - len(dated) == len(ids)
        self._dated, self._dated_size = dated, size_of(_documents(dated))
        self._undated = {n: item for n, item in self._undated.items() if n not in ids}
        has_enough = (
            not self._cutoff
            or len(dated) >= self._documents
            or self._dated_size >= self._characters
        )
        return has_enough and (were_all_dated or self._stride == 1)

    def chosen(self) -> tuple[dict[int, Document], bool]:
        """Return the documents by ID, and whether any was left out."""
        fitting = len(newest(_documents(self._dated[-self._documents :]), self._characters))
        recent = self._dated[len(self._dated) - fitting :]
        chosen = dict(sorted(self._undated.items())) | {number: item for _, number, item in recent}
        is_partial = self._stride > 1 or self.is_full or fitting < len(self._dated)
        return chosen, is_partial

    def _trim_dated(self) -> None:
        self._dated.sort()
        most, room, gone = _with_spare(self._documents), _with_spare(self._characters), 0
        while len(self._dated) - gone > most or self._dated_size > room:
            time, number, document = self._dated[gone]
            self._cutoff, gone = (time, number), gone + 1
            self._dated_size -= len(document.text)
        del self._dated[:gone]


def _documents(dated: list[_Dated]) -> list[Document]:
    return list(map(itemgetter(2), dated))


def _with_spare(limit: int) -> int:
    return limit + limit // 10
