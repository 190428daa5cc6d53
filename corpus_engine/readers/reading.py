"""What every reader returns."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec

from corpus_engine.document import Document, Service, batches, size_of
from corpus_engine.identity import bylines, mentioned_id, renamed, unique_names
from corpus_engine.names import tidy_name

BOT, SYSTEM, MEDIA, NO_TEXT = "from a bot", "system line", "media placeholder", "no text"
_TABLES = ("csv", "tsv", "json", "jsonl")


@dataclass(frozen=True)
class Reading:
    """The documents in one file. `skipped` counts what was left out, by reason."""

    name: str
    format: str
    documents: list[Document]
    skipped: Counter[str] = field(default_factory=Counter)
    #: Whether it is an export of a conversation, which its members may not expect to be shared.
    is_chat: bool = False
    #: Sentences for the user, such as which file of a zip could not be read.
    notes: tuple[str, ...] = ()
    #: Reads the file as it was read before its format was known, to recognise a source from then.
    former: "Callable[[], Reading] | None" = field(default=None, compare=False, repr=False)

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
            # Stored sources are recognised by their digests, so these fields may never change.
            fields = [(d.text, d.author, d.time, d.id, d.author_id, d.stamp) for d in some]
            state.update(msgspec.msgpack.encode(fields))
        return state.digest()

    def by(self, author: str | None) -> "Reading":
        """Credit the documents that name no author to a name, or to a member by their mention."""
        member = mentioned_id(author)
        service: Service | None = "table" if self.format in _TABLES else None
        return self._credited(author, str(member) if member else None, service)

    def named_after(self, file: str) -> "Reading":
        """Credit them to a file's or a folder's name, which says nothing of what they are."""
        return self._credited(file)

    def keeping(self, documents: list[Document], reason: str) -> "Reading":
        """Return just these documents, counting the others as skipped."""
        dropped = Counter({reason: len(self.documents) - len(documents)})
        return replace(self, documents=documents, skipped=self.skipped + dropped)

    def _credited(
        self, author: str | None, author_id: str | None = None, service: Service | None = None
    ) -> "Reading":
        if not (author := tidy_name(author or "")):
            return self
        credited = [
            item
            if item.author
            else msgspec.structs.replace(
                item,
                author=author,
                author_id=item.author_id or author_id,
                service=item.service or service,
            )
            for item in self.documents
        ]
        return replace(self, documents=credited)


def with_unique_names(readings: list[Reading]) -> list[Reading]:
    """Give each author one name, and different authors different ones, across all of these."""
    authored = (item.documents for item in readings if any(each.author for each in item.documents))
    names = unique_names(byline for documents in authored for byline in bylines(documents))
    if not names:
        return readings
    return [replace(item, documents=renamed(item.documents, names)) for item in readings]
