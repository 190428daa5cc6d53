"""Zips and folders: many files read as one collection."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import PurePath, PurePosixPath

from corpus_engine.document import Document
from corpus_engine.errors import (
    FileTooLargeError,
    OverLimitError,
    UnreadableFileError,
    UnsupportedFileError,
)
from corpus_engine.readers.chats import discord, telegram
from corpus_engine.readers.options import ReadOptions, check_limit
from corpus_engine.readers.overlap import MessageIndex, is_dated
from corpus_engine.readers.reading import Reading

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MAX_ENTRIES = 20_000

_IGNORED = re.compile(
    r"(^|/)(\.|__MACOSX|(readme|licen[cs]e)(\.\w+)?$)|\.(css|js|vcf)$", re.IGNORECASE
)
_ARCHIVES = {".zip", ".gz", ".tgz", ".tar", ".7z", ".rar", ".bz2", ".xz"}
# These formats are zips too. Each is told by a file that it always holds.
_OFFICE_FORMATS = {
    "word/document.xml": "a Word file",
    "xl/workbook.xml": "an Excel file",
    "ppt/presentation.xml": "a PowerPoint file",
    "META-INF/container.xml": "an EPUB book",
    "META-INF/manifest.xml": "an OpenDocument file",
}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)

#: A file's author if its text names none, and how to read it.
Member = tuple[str, Callable[[], Reading]]


def unzipped(data: bytes, name: str, max_bytes: int) -> Iterator[tuple[PurePath, str, bytes]]:
    """Check every limit, then yield each file's path, likely author and content."""
    if data.count(b"PK\x01\x02") > MAX_ENTRIES:
        raise too_many_files(name)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        for marker, kind in _OFFICE_FORMATS.items():
            if marker in archive.NameToInfo:
                raise UnsupportedFileError(name, f"is {kind}. Save it as plain text or CSV.")
        files = (entry for entry in archive.infolist() if not entry.is_dir())
        entries = {PurePosixPath(entry.filename): entry for entry in files}
        authors = default_authors(list(entries), name)
        if sum(entries[path].file_size for path in map(PurePosixPath, authors)) > max_bytes:
            raise FileTooLargeError(name, max_bytes)
        for path in authors:
            if path.suffix.lower() in _ARCHIVES:
                raise nested_archive(name, path.name)
            if entries[PurePosixPath(path)].flag_bits & 1:
                raise UnreadableFileError(name, "has a password. Zip it again without one.")
        for path, author in authors.items():
            with archive.open(entries[PurePosixPath(path)]) as file:
                yield path, author, file.read(max_bytes)
    except UnreadableFileError:
        raise
    except _ZIP_ERRORS:
        raise UnreadableFileError(name, "is a damaged zip file. Zip it again.") from None


def default_authors(paths: Sequence[PurePath], name: str) -> dict[PurePath, str]:
    """Return the files to read, in order, each with the name of its subfolder or else its own."""
    shown = sorted(p for p in paths if not _IGNORED.search(p.as_posix()))
    if len(shown) > MAX_ENTRIES:
        raise too_many_files(name)
    if discord.is_whole_package(shown):
        raise UnreadableFileError(
            name,
            "is a whole Discord data package, private messages included. "
            "Use one channel's file from it: messages/c<number>/messages.json.",
        )
    if any(path.name == "export_results.html" for path in shown):
        raise telegram.whole_account_error(name)
    # Zipping a folder puts everything inside one more.
    depth = 0
    while (
        shown
        and len({path.parts[depth] for path in shown}) == 1
        and len(shown[0].parts) > depth + 1
    ):
        depth += 1
    return {
        path: path.parts[depth] if len(path.parts) > depth + 1 else stem(path.name)
        for path in shown
    }


def stem(name: str) -> str:
    return PurePath(name.removesuffix(".gz")).stem


def read_members(members: Iterator[Member], name: str, options: ReadOptions) -> Iterator[Reading]:
    """Read files that belong together. What is not text, or is there twice, is skipped."""
    earlier, numbers, digests, documents = MessageIndex(), count(), set(), 0
    latest: list[Document] = []
    for files, (author, load) in enumerate(members, 1):
        check_limit(name, files, options.max_files, "files")
        try:
            reading = load()
        except UnsupportedFileError as error:
            yield Reading(error.name, "", [], Counter({error.reason: 1}))
            continue
        documents += len(reading.documents)
        check_limit(name, documents, options.max_documents, "documents")
        credited = reading.by(options.author)
        if not reading.is_chat:  # a chat's file is not named after its author
            credited = credited.named_after(author)
        # A copy under another name is a repeat. With dates, two people may have said the same.
        if (digest := (credited if is_dated(reading.documents) else reading).digest()) in digests:
            yield reading.keeping([], "repeated file")
        else:
            digests.add(digest)
            if is_dated(credited.documents):  # without dates, overlaps cannot be found
                earlier.add(latest, numbers)  # put off until needed: most zips hold one chat
                credited = _new_in(credited, earlier)
                latest = credited.documents
            yield credited


def _new_in(reading: Reading, earlier: MessageIndex) -> Reading:
    if not earlier:
        return reading
    earlier.rewind()
    new = [document for document in reading.documents if earlier.match(document) is None]
    return reading.keeping(new, "in an earlier file")


def without_attachments(readings: list[Reading]) -> list[Reading]:
    """In an exported chat's zip, every other file is something that was sent in the chat."""
    if not any(reading.format == "whatsapp" for reading in readings):
        return readings
    attachment = Reading("", "", [], Counter({"attached file": 1}))
    return [reading if reading.is_chat else attachment for reading in readings]


def merged(readings: Sequence[Reading], name: str, kind: str | None = None) -> Reading:
    """Join readings into one, whose format lists theirs unless it is given."""
    require_text(readings, name)
    kind = kind or ", ".join(dict.fromkeys(item.format for item in readings if item.documents))
    documents = [document for reading in readings for document in reading.documents]
    is_chat = any(reading.is_chat for reading in readings)
    return Reading(name, kind, documents, _skipped(readings), is_chat)


def require_text(readings: Sequence[Reading], name: str) -> None:
    if not any(reading.documents for reading in readings):
        reasons = ", ".join(f"{reason}: {total:,}" for reason, total in _skipped(readings).items())
        raise UnreadableFileError(name, f"holds no text to learn ({reasons or 'no files'}).")


def _skipped(readings: Sequence[Reading]) -> Counter[str]:
    return sum((reading.skipped for reading in readings), Counter[str]())


def too_many_files(name: str) -> UnreadableFileError:
    return OverLimitError(name, f"holds more than {MAX_ENTRIES:,} files")


def nested_archive(name: str, inner: str) -> UnreadableFileError:
    return UnreadableFileError(name, f"holds another archive, {inner}. Unpack that one first.")
