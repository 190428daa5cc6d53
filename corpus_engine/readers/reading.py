"""What every reader returns, and how it gets there."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec

from corpus_engine.document import Document, batches, size_of
from corpus_engine.errors import UnreadableFileError
from corpus_engine.names import folded, is_visible, tidy_name
from corpus_engine.readers.times import seconds

#: In characters. The longest novels fit.
MAX_DOCUMENT_LENGTH = 5_000_000

BOT, SYSTEM, MEDIA, NO_TEXT = "from a bot", "system line", "media placeholder", "no text"


@dataclass(frozen=True)
class Reading:
    """The documents in one file. `skipped` counts what was left out, by reason."""

    name: str
    format: str
    documents: list[Document]
    skipped: Counter[str] = field(default_factory=Counter)
    #: Whether it is an export of a conversation, which its members may not expect to be shared.
    is_chat: bool = False

    @cached_property
    def size(self) -> int:
        """The number of characters."""
        return size_of(self.documents)

    def authors(self) -> Counter[str]:
        return Counter(document.author for document in self.documents if document.author)

    def digest(self) -> bytes:
        """Return a fingerprint of the documents, whatever the file's name or encoding."""
        state = hashlib.sha256()
        for some in batches(self.documents, 1_000_000):
            state.update(msgspec.msgpack.encode(some))
        return state.digest()

    def by(self, author: str | None) -> "Reading":
        """Credit the documents that name no author to this one."""
        if not (author := tidy_name(author or "")):
            return self
        credited = [
            item if item.author else msgspec.structs.replace(item, author=author)
            for item in self.documents
        ]
        return replace(self, documents=credited)

    def keeping(self, documents: list[Document], reason: str) -> "Reading":
        """Return just these documents, counting the others as skipped."""
        dropped = Counter({reason: len(self.documents) - len(documents)})
        return replace(self, documents=documents, skipped=self.skipped + dropped)


class Collector:
    """Gathers one file's documents. A name keeps the case and form that it first had."""

    def __init__(self, name: str) -> None:
        self.documents: list[Document] = []
        self.skipped: Counter[str] = Counter()
        self._name = name
        self._authors: dict[str, str | None] = {}
        self._spellings: dict[str, str] = {}

    def add(
        self,
        text: str,
        author: str = "",
        when: str = "",
        message_id: str = "",
        author_id: str = "",
    ) -> None:
        """A time that cannot be read is kept as written, and never costs the message."""
        text = text.strip().replace("\xa0", " ")
        if not (text[:1].isalnum() or is_visible(text)):
            self.skipped[NO_TEXT] += 1
            return
        if len(text) > MAX_DOCUMENT_LENGTH:
            problem = f"has a document of over {MAX_DOCUMENT_LENGTH:,} characters. Break it up."
            raise UnreadableFileError(self._name, problem)
        if author not in self._authors:
            name = tidy_name(author)
            self._authors[author] = self._spellings.setdefault(folded(name), name) or None
        time = seconds(when) if when else None
        stamp = when if when and time is None else None
        self.documents.append(
            Document(
                text, self._authors[author], time, message_id or None, author_id or None, stamp
            )
        )

    def reading(self, kind: str, *, is_chat: bool = False) -> Reading:
        return Reading(self._name, kind, self.documents, self.skipped, is_chat)
