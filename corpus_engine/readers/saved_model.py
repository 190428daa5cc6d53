"""The file that `smarg train` and `Model.save` write. docs/pipelines.md gives its layout.

Every later release must open it, so the records below may gain optional fields but never change.
The documents are the truth. The snapshot beside them only spares tokenizing them again.
"""

import os
import struct
import zlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Annotated, BinaryIO, NamedTuple, TypeVar

import msgspec
from msgspec import Meta
from msgspec.msgpack import Decoder

from corpus_engine.document import Document, Service
from corpus_engine.errors import EngineError, UnreadableFileError
from corpus_engine.names import is_visible, tidy_name
from corpus_engine.options import Tokenization, TokenKind
from corpus_engine.readers.options import check_lengths, check_limit
from corpus_engine.readers.reading import NO_TEXT, Reading

MAGIC = b"\x89SMARG"
VERSION = 1
#: The `Reading.format` of text that was not read from a file of some other one.
FORMAT = "model"
#: After the magic: the version, and the size and CRC-32 of all the records.
_HEADER, _LENGTH = struct.Struct(">HQI"), struct.Struct(">Q")
_BLOCK, _MOST_NOTES, _LAST_SECOND = 1000, 100, 1 << 40

_Record = TypeVar("_Record")
_Count = Annotated[int, Meta(ge=0, le=1 << 62)]
# A whole number stays one, or else `Reading.digest` would not recognise the text.
_Time = (
    Annotated[int, Meta(ge=-_LAST_SECOND, le=_LAST_SECOND)]
    | Annotated[float, Meta(ge=-_LAST_SECOND, le=_LAST_SECOND)]
)
#: A document's text, author and time.
_Content = tuple[str, str | None, _Time | None]
#: Its ID in the model, and then the fields that no model uses: id, author_id, stamp and service.
Details = tuple[_Count, str | None, str | None, str | None, Service | None]


class _Settings(msgspec.Struct):
    order: int
    tokens: TokenKind
    sentences: bool
    lowercase: bool
    stem: int | None
    next_id: _Count
    #: Whether the model's own names differ from these, in order to tell namesakes apart.
    names_as_written: bool


class _Source(msgspec.Struct):
    """It is followed by two records for each block: the contents, and the details."""

    name: str
    format: str
    is_chat: bool
    skipped: Annotated[dict[str, _Count], Meta(max_length=_MOST_NOTES)]
    notes: Annotated[tuple[str, ...], Meta(max_length=_MOST_NOTES)]
    blocks: _Count


_SETTINGS, _SOURCE = Decoder(_Settings), Decoder(_Source)
# A bounded block neither fills the memory nor holds the GIL for long, whatever the file claims.
_CONTENTS: Decoder[list[_Content]] = Decoder(Annotated[list[_Content], Meta(max_length=_BLOCK)])
_DETAILS: Decoder[list[Details]] = Decoder(Annotated[list[Details], Meta(max_length=_BLOCK)])


class Source(NamedTuple):
    reading: Reading
    #: The ID of each of its documents in the model.
    ids: Sequence[int]


def write(
    file: BinaryIO,
    order: int,
    tokenization: Tokenization,
    next_id: int,
    snapshot: bytes,
    sources: Iterable[Source],
    *,
    names_as_written: bool = False,
) -> None:
    how = (tokenization.kind, tokenization.sentences, tokenization.lowercase, tokenization.stem)
    records = [encoded(_Settings(int(order), *how, next_id, names_as_written)), snapshot]
    records += (record for source in sources for record in _records_of(*source))
    pieces = [piece for record in records for piece in (_LENGTH.pack(len(record)), record)]
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    file.writelines([MAGIC, _HEADER.pack(VERSION, sum(map(len, pieces)), checksum), *pieces])


def encoded(record: object) -> bytes:
    try:
        return msgspec.msgpack.encode(record)
    except UnicodeEncodeError as error:
        raise EngineError(f"{error.object[:100]!a} is not valid Unicode. Rename it.") from None


def details_of(number: int, item: Document) -> Details:
    return number, item.id, item.author_id, item.stamp, item.service


def _records_of(reading: Reading, ids: Sequence[int]) -> Iterator[bytes]:
    starts, notes = range(0, len(ids), _BLOCK), reading.notes[:_MOST_NOTES]
    about = (reading.name, reading.format, reading.is_chat, dict(reading.skipped), notes)
    yield encoded(_Source(*about, len(starts)))
    for at in starts:
        some = reading.documents[at : at + _BLOCK]
        yield encoded([(item.text, item.author, item.time) for item in some])
        yield encoded(list(map(details_of, ids[at : at + _BLOCK], some)))


class SavedModel:
    """A file whose checksum holds. Its documents are decoded only if they are asked for."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        """Read the rest of a file that began with `MAGIC`."""
        self.name = name
        self._body = self._checked_body(file)
        records = self._records()
        saved = self._decoded(next(records, b""), _SETTINGS)
        try:
            how = Tokenization(saved.tokens, saved.sentences, saved.lowercase, saved.stem)
            self.order = how.check_order(saved.order)
        except EngineError:
            raise self._damaged() from None
        self.tokenization, self.next_id, self.snapshot = how, saved.next_id, next(records, b"")
        self.names_as_written = saved.names_as_written

    def formats(self) -> set[str]:
        return {source.format for source, _ in self._blocks() if source.blocks}

    def details(self) -> list[bytes]:
        """Return every block of `Details`, still encoded."""
        return [bytes(details) for _, blocks in self._blocks() for _, details in blocks]

    def sources(self, max_documents: int | None = None) -> Iterator[Source]:
        """Yield the documents exactly as they were saved."""
        total = 0
        for source, blocks in self._blocks():
            documents, ids = list[Document](), list[int]()
            for block in blocks:
                contents = self._decoded(block[0], _CONTENTS)
                if len(details := self._decoded(block[1], _DETAILS)) != len(contents):
                    raise self._damaged()
                check_limit(self.name, total := total + len(details), max_documents, "documents")
                ids += [row[0] for row in details]
                documents += [
                    Document(*(content + row[1:]))
                    for content, row in zip(contents, details, strict=True)
                ]
            about = (Counter(source.skipped), source.is_chat, source.notes)
            yield Source(Reading(source.name, source.format, documents, *about), ids)

    def readings(self, max_documents: int | None = None) -> Iterator[Reading]:
        """Yield them as any reader would, though a program may have saved whatever it liked."""
        tidy = cache(lambda author: author and (tidy_name(author) or None))
        for reading, _ in self.sources(max_documents):
            check_lengths(self.name, (item.text for item in reading.documents))
            kept = [
                item
                if (author := tidy(item.author)) == item.author
                else msgspec.structs.replace(item, author=author)
                for item in reading.documents
                if item.text[:1].isalnum() or is_visible(item.text)
            ]
            yield reading.keeping(kept, NO_TEXT)

    def _checked_body(self, file: BinaryIO) -> memoryview:
        if len(header := file.read(_HEADER.size)) < _HEADER.size:
            raise self._damaged()
        version, size, checksum = _HEADER.unpack(header)
        if version > VERSION:
            problem = f"is a saved model in format {version}, and this Smarg reads up to {VERSION}."
            raise UnreadableFileError(self.name, f"{problem} Upgrade Smarg.")
        if file.seekable():  # then a wrong size shows without reading it all
            start, end = file.tell(), file.seek(0, os.SEEK_END)
            if end - file.seek(start) != size:
                raise self._damaged()
        try:
            body = file.read(size + 1)
        except (MemoryError, OverflowError):
            problem = "is a saved model that is damaged, or too large for this machine's memory."
            raise UnreadableFileError(self.name, problem) from None
        if not version or len(body) != size or zlib.crc32(body) != checksum:
            raise self._damaged()
        return memoryview(body)

    def _records(self) -> Iterator[memoryview]:
        body, end = self._body, 0
        while end < len(body):
            start = end + _LENGTH.size
            if (end := start + int.from_bytes(body[end:start])) > len(body):
                raise self._damaged()
            yield body[start:end]

    def _blocks(self) -> Iterator[tuple[_Source, Iterator[tuple[memoryview, memoryview]]]]:
        """Yield each source, with the contents and details of its blocks."""
        records = islice(self._records(), 2, None)

        def blocks(count: int) -> Iterator[tuple[memoryview, memoryview]]:
            for _ in range(count):
                if len(pair := list(islice(records, 2))) < 2:
                    raise self._damaged()
                yield pair[0], pair[1]

        for record in records:
            source = self._decoded(record, _SOURCE)
            yield source, (rest := blocks(source.blocks))
            deque(rest, 0)

    def _decoded(self, record: bytes | memoryview, decoder: Decoder[_Record]) -> _Record:
        try:
            return decoder.decode(record)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise self._damaged() from None

    def _damaged(self) -> UnreadableFileError:
        cure = "Copy it again, or train it again from its text."
        return UnreadableFileError(
            self.name, f"is a saved model that is damaged or cut short. {cure}"
        )
