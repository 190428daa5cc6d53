"""Turning a reader's cells into documents.

It works a column at a time, because Python's cost for each message would be most of an import.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress, islice, repeat
from operator import itemgetter, not_
from typing import Self, TypeVar

from msgspec.structs import force_setattr

from corpus_engine.document import Document, Service
from corpus_engine.identity import APPS
from corpus_engine.names import folded, is_visible, tidy_name
from corpus_engine.readers.options import check_lengths, check_limit
from corpus_engine.readers.reading import NO_TEXT, Reading
from corpus_engine.readers.text_file import TextFile
from corpus_engine.readers.timestamps import local_times, seconds

# Few enough to stay in the processor's cache, and never to hold the GIL for long.
_GROUP = 500
# A stream's documents are passed on this many at a time, or sooner if they are long.
_STREAMED_DOCUMENTS, _STREAMED_CHARACTERS = 20_000, 2_000_000
_STREAMED_NAMES = 100_000

_Item = TypeVar("_Item")
#: One field of several messages, or empty if the format lacks it.
Column = Sequence[str]


def groups(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    """Yield the items a few hundred at a time."""
    rest = iter(items)
    return iter(lambda: list(islice(rest, _GROUP)), [])


class Collector:
    """Gathers one file's documents. In a table, a name keeps the case that it first had."""

    def __init__(
        self, file: TextFile, service: Service | None = None, *, is_chat: bool = False
    ) -> None:
        self.documents: list[Document] = []
        self.skipped: Counter[str] = Counter()
        self.service, self.is_chat = service, is_chat
        self.notes: tuple[str, ...] = ()
        self.former: Callable[[], Reading] | None = None
        self._file, self._characters = file, 0
        self._name, self._max_documents = file.name, file.options.max_documents
        #: The times in a local format, in order.
        self._stamps: dict[str, str] = {}
        spellings: dict[str, str] = {}
        self._spellings = spellings

        @cache
        def spelled(author: str) -> str | None:
            tidy = tidy_name(author)
            is_typed = self.service not in APPS  # an app writes one person's name one way
            return (spellings.setdefault(folded(tidy), tidy) if is_typed else tidy) or None

        self._spelled = spelled

    def add(self, texts: Column, *others: Column, reasons: Sequence[str | None] = ()) -> None:
        """Add the messages that have no reason to be skipped.

        The other columns are the authors, times, message IDs and author IDs, in that order.
        """
        texts = [text.strip().replace("\xa0", " ") for text in texts]
        if not (all(texts) and "".join(map(itemgetter(0), texts)).isprintable()):
            reasons = [
                reason or (None if text[:1].isalnum() or is_visible(text) else NO_TEXT)
                for text, reason in zip(texts, reasons or repeat(None), strict=False)
            ]
        columns = [texts, *others]
        if any(reasons):
            self.skipped.update(filter(None, reasons))
            kept = list(map(not_, reasons))
            columns = [list(compress(column, kept)) for column in columns]
        self._keep(*columns)

    def add_rows(self, rows: Iterable[Sequence[str]]) -> None:
        for some in groups(rows):
            self.add(*zip(*some, strict=True))

    def add_texts(self, texts: Iterable[str]) -> Self:
        for some in groups(texts):
            self.add(some)
        return self

    def sort_by_time(self) -> None:
        self.documents.sort(key=lambda document: document.time or 0)

    def reading(self, format_name: str) -> Reading:
        """Finish the documents. They are frozen, but safe to change until they are returned."""
        times = local_times(self._stamps)
        for document in self.documents if times else ():
            force_setattr(document, "time", times.get(document.stamp or "", document.time))
        if self.documents and self.documents[0].service != self.service:  # it was set late
            for document in self.documents:
                force_setattr(document, "service", self.service)
        details = (self.skipped, self.is_chat, self.notes, self.former)
        return Reading(self._name, format_name, self.documents, *details)

    @property
    def has_authors(self) -> bool:
        return any(self._spellings) or any(document.author for document in self.documents)

    def _pass_on(self) -> None:
        """Hand a stream's documents over. It is done before adding more, so some always stay."""
        is_full = (
            len(self.documents) >= _STREAMED_DOCUMENTS or self._characters >= _STREAMED_CHARACTERS
        )
        if self._file.consume and is_full:
            self._file.consume(self.documents)
            self.documents, self._stamps, self._characters = [], {}, 0
            if len(self._spellings) > _STREAMED_NAMES:
                self._spelled.cache_clear()
                self._spellings.clear()

    def _keep(
        self,
        texts: Column,
        authors: Column = (),
        whens: Column = (),
        ids: Column = (),
        author_ids: Column = (),
    ) -> None:
        """A time that cannot be read is kept as written, and never costs the message."""
        check_lengths(self._name, texts)
        if texts:
            self._pass_on()
        check_limit(self._name, len(self.documents) + len(texts), self._max_documents, "documents")
        times = {when: seconds(when) for when in dict.fromkeys(whens) if when}
        stamps = {when: when for when, time in times.items() if time is None}
        self._stamps |= stamps
        self._characters += sum(map(len, texts)) if self._file.consume else 0
        self.documents += map(
            Document,
            texts,
            map(self._spelled, authors) if authors else repeat(None),
            map(times.get, whens) if len(times) > len(stamps) else repeat(None),
            [cell or None for cell in ids] or repeat(None),
            [cell or None for cell in author_ids] or repeat(None),
            map(stamps.get, whens) if stamps else repeat(None),
            repeat(self.service),
        )
