"""Telling which messages of an export are already known from another."""

from collections import Counter
from collections.abc import Iterable

from corpus_engine.document import Document
from corpus_engine.readers.reading import Reading
from corpus_engine.readers.stamps import essence

# Shorter IDs, such as Telegram's, start again in every chat.
_DISCORD_ID_LENGTH = 17


class Overlap:
    """A message is known by its Discord ID, or by its author, time and text.

    The same words in the same minute are counted, so only as many as were known are dropped.
    """

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._contents: Counter[int] = Counter()

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if document.id and len(document.id) >= _DISCORD_ID_LENGTH and document.id.isdecimal():
                self._ids.add(document.id)
            self._contents[_content(document)] += 1

    def new_in(self, reading: Reading, reason: str) -> Reading:
        """Return what a dated reading adds. With no times, a repeat cannot be told from a copy."""
        if not (self._contents and is_dated(reading.documents)):
            return reading
        matched: Counter[int] = Counter()
        new = []
        for document in reading.documents:
            key = _content(document)
            if matched[key] < self._contents[key]:
                matched[key] += 1
            elif document.id not in self._ids:
                new.append(document)
        return reading.keeping(new, reason)


def is_dated(documents: Iterable[Document]) -> bool:
    return any(document.time or document.stamp for document in documents)


def _content(document: Document) -> int:
    # Discord dropped the #1234 from every name in 2023.
    author = (document.author or "").partition("#")[0].casefold()
    return hash((author, document.time, document.stamp and essence(document.stamp), document.text))
