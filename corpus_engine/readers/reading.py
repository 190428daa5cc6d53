"""What every reader returns."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec

from corpus_engine.document import Document, batches, size_of
from corpus_engine.names import tidy_name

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
