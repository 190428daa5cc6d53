"""Zips and folders: many files read as one collection."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import PurePath, PurePosixPath

from corpus_engine.document import Document
from corpus_engine.errors import (
    FileTooLargeError,
    OverLimitError,
    UnreadableFileError,
    UnsupportedFileError,
    UnwantedFileError,
    WholeAccountError,
)
from corpus_engine.readers.chats import discord, telegram
from corpus_engine.readers.options import ReadOptions, check_limit
from corpus_engine.readers.overlap import MessageIndex, is_dated
from corpus_engine.readers.reading import Reading
from corpus_engine.readers.text_file import Folder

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


def open_zip(data: bytes, name: str, options: ReadOptions) -> tuple[Folder, dict[PurePath, str]]:
    """Check every limit, and return the zip with the `default_authors` of its files."""
    if data.count(b"PK\x01\x02") > MAX_ENTRIES:
        raise too_many_files(name)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS:
        raise UnreadableFileError(name, "is a damaged zip file. Zip it again.") from None
    for marker, kind in _OFFICE_FORMATS.items():
        if marker in archive.NameToInfo:
            raise UnsupportedFileError(name, f"is {kind}. Save it as plain text or CSV.")
    entries: dict[PurePath, zipfile.ZipInfo] = {
        PurePosixPath(entry.filename): entry
        for entry in archive.infolist()
        if entry.filename and not entry.is_dir()
    }
    authors = default_authors(list(entries), name)
    if sum(entries[path].file_size for path in authors) > options.max_bytes:
        raise FileTooLargeError(name, options.max_bytes)

    def load(path: PurePath) -> bytes:
        if path.suffix.lower() in _ARCHIVES:
            problem = "is another archive. Unpack it first."
        elif entries[path].flag_bits & 1:
            problem = "has a password. Zip it again without one."
        else:
            try:
                with archive.open(entries[path]) as file:
                    return file.read(options.max_bytes)
            except _ZIP_ERRORS:
                problem = "is damaged. Zip it again."
        raise UnreadableFileError(f"{path} in {name}", problem)

    return Folder(PurePosixPath(), options, authors.__contains__, load), authors


def default_authors(paths: Sequence[PurePath], name: str) -> dict[PurePath, str]:
    """Return the files to read, in order, each with the name of its subfolder or else its own."""
    shown = sorted(p for p in paths if not _IGNORED.search(p.as_posix()))
    if len(shown) > MAX_ENTRIES:
        raise too_many_files(name)
    if discord.is_whole_package(shown):
        raise WholeAccountError(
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
    """Read files that belong together. One that is unreadable or there twice is skipped."""
    earlier, digests, documents = _EarlierFiles(), set(), 0
    for files, (author, load) in enumerate(members, 1):
        check_limit(name, files, options.max_files, "files")
        try:
            reading = load()
        except (OverLimitError, WholeAccountError):
            raise
        except UnreadableFileError as error:
            notes = () if isinstance(error, UnwantedFileError) else (str(error),)
            yield Reading(error.name, "", [], Counter({error.reason: 1}), notes=notes)
            continue
        documents += len(reading.documents)
        check_limit(name, documents, options.max_documents, "documents")
        credited = _credited(reading, options.author, author)
        # A copy under another name is a repeat. With dates, two people may have said the same.
        if (digest := (credited if is_dated(reading.documents) else reading).digest()) in digests:
            yield replace(reading.keeping([], "repeated file"), notes=(), former=None)
        else:
            digests.add(digest)
            # Without dates, overlaps cannot be found.
            yield earlier.new_in(credited) if is_dated(credited.documents) else credited


def _credited(reading: Reading, given: str | None, default: str) -> Reading:
    credited = reading.by(given)
    if former := reading.former:
        credited = replace(credited, former=lambda: _credited(former(), given, default))
    # An app's export is not named after its author.
    return credited if _is_export(reading) else credited.named_after(default)


def _is_export(reading: Reading) -> bool:
    """A log or subtitles are guarded as chats are, but may as well be one person's own."""
    return reading.is_chat and reading.format not in ("log", "subtitles")


class _EarlierFiles:
    """The dated messages so far. They are indexed only once a file could overlap them."""

    def __init__(self) -> None:
        self._index, self._numbers = MessageIndex(), count()
        self._unindexed: list[Document] = []
        self._newest = 0.0

    def new_in(self, reading: Reading) -> Reading:
        """Return what a reading adds, and remember that."""
        # A local stamp may be read differently in each file, so it proves no order.
        times = [0 if item.stamp else item.time or 0 for item in reading.documents]
        if min(times) <= self._newest and (self._unindexed or self._index):
            self._index.add(self._unindexed, self._numbers)
            self._index.rewind()
            self._unindexed.clear()
            new = [item for item in reading.documents if self._index.match(item) is None]
            reading = reading.keeping(new, "in an earlier file")
        self._newest = max(self._newest, max(times))
        self._unindexed += reading.documents
        return reading


def without_attachments(readings: list[Reading]) -> list[Reading]:
    """In an exported chat's zip, every other file is something that was sent in the chat."""
    if not any(reading.format == "whatsapp" for reading in readings):
        return readings
    attachment = Reading("", "", [], Counter({"attached file": 1}))
    return [reading if _is_export(reading) else attachment for reading in readings]


def merged(readings: Sequence[Reading], name: str, kind: str | None = None) -> Reading:
    """Join readings into one, whose format lists theirs unless it is given."""
    require_text(readings, name)
    kind = kind or ", ".join(dict.fromkeys(item.format for item in readings if item.documents))
    documents = [document for reading in readings for document in reading.documents]
    is_chat = any(reading.is_chat for reading in readings)
    former = partial(_former, readings) if any(reading.former for reading in readings) else None
    return Reading(name, kind, documents, _skipped(readings), is_chat, notes_of(readings), former)


def _former(readings: Sequence[Reading]) -> Reading:
    return merged([reading.former() if reading.former else reading for reading in readings], "")


def notes_of(readings: Sequence[Reading]) -> tuple[str, ...]:
    """Return every note. Those about pictures and the like, which surprise nobody, come last."""
    ordered = sorted(readings, key=lambda reading: UnsupportedFileError.reason in reading.skipped)
    return tuple(note for reading in ordered for note in reading.notes)


def require_text(readings: Sequence[Reading], name: str) -> None:
    if not any(reading.documents for reading in readings):
        reasons = ", ".join(f"{reason}: {total:,}" for reason, total in _skipped(readings).items())
        problem = f"holds no text to learn ({reasons or 'no files'})."
        raise UnreadableFileError(name, " ".join([problem, *notes_of(readings)[:1]]))


def _skipped(readings: Sequence[Reading]) -> Counter[str]:
    return sum((reading.skipped for reading in readings), Counter[str]())


def too_many_files(name: str) -> UnreadableFileError:
    return OverLimitError(name, f"holds more than {MAX_ENTRIES:,} files")
