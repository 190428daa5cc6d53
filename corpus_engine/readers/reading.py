"""What every reader returns."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace

import msgspec

from corpus_engine.document import Document, batches

MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Reading:
    """The documents in one file. `skipped` counts what was left out, by reason."""

    name: str
    format: str
    documents: list[Document]
    skipped: Counter[str] = field(default_factory=Counter)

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
        if not (author := author_name(author or "")):
            return self
        credited = [
            item if item.author else msgspec.structs.replace(item, author=author)
            for item in self.documents
        ]
        return replace(self, documents=credited)


def author_name(typed: str) -> str | None:
    return " ".join(typed.split())[:MAX_NAME_LENGTH] or None


def is_visible(stripped: str) -> bool:
    """Whether a text holds more than control and zero-width characters."""
    return any(map(str.isprintable, stripped))
