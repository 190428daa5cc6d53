"""Getting the bytes at a path. It may be a pipe, which can be read only once."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import BinaryIO, NamedTuple

from corpus_engine.errors import EngineError, FileTooLargeError, UnreadableFileError
from corpus_engine.readers.options import STDIN, ReadOptions
from corpus_engine.readers.saved_model import MAGIC, SavedModel

LIBRARY_PREFIX = "library:"
GZIP_MAGIC = b"\x1f\x8b"
PIECE = 1 << 18
_ARCHIVE_MAGIC = (GZIP_MAGIC, b"PK\x03\x04")


class Input(NamedTuple):
    """A file that has been fetched, but not yet parsed."""

    path: Path
    content: bytes | SavedModel


def as_path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise EngineError(f"Give a path as str or Path, not as {type(path).__name__}.")
    return Path(path)


def name_of(path: PurePath) -> str:
    return "stdin" if path == STDIN else str(path)


def is_folder(path: Path) -> bool:
    return path != STDIN and os.path.isdir(path)  # noqa: PTH112 - unlike Path's, it never raises


def is_in_library(path: Path) -> bool:
    return str(path).startswith(LIBRARY_PREFIX)


@contextmanager
def opened(path: PurePath) -> Iterator[BinaryIO]:
    try:
        if path != STDIN:
            with Path(path).open("rb") as file:
                yield file
        elif sys.stdin is None:
            raise UnreadableFileError(name_of(path), "is closed.")
        else:
            yield sys.stdin.buffer
    except OSError as error:
        raise UnreadableFileError(name_of(path), f"cannot be opened: {error.strerror}.") from None


def read_file(path: PurePath, max_bytes: int) -> bytes:
    """Return a file's bytes, or just enough of them to show that it is too large."""
    with opened(path) as file:
        return file.read(max_bytes + 1)


def pieces_of(path: PurePath) -> Iterator[bytes]:
    with opened(path) as file:
        yield from in_pieces(file)


def in_pieces(file: BinaryIO | gzip.GzipFile) -> Iterator[bytes]:
    return iter(partial(file.read, PIECE), b"")


def fetch(path: Path, max_bytes: int) -> Input:
    """A saved model is spared the limit: its text was held to one, and nothing in it expands."""
    with opened(path) as file:
        if (start := file.read(len(MAGIC))) == MAGIC:
            return Input(path, SavedModel(file, name_of(path)))
        data = start + file.read(max(max_bytes + 1 - len(start), 0))
    return Input(path, unpacked(data, name_of(path), max_bytes))


def load_saved(path: Path) -> SavedModel:
    if isinstance(content := fetch(path, ReadOptions.max_bytes).content, SavedModel):
        return content
    raise UnreadableFileError(name_of(path), "is not a saved model. To learn text, use read_paths.")


def unpacked(data: bytes, name: str, max_bytes: int) -> bytes | SavedModel:
    """Undo any gzip, but only just past the limit, and recognise a saved model."""
    if len(data) <= max_bytes and data.startswith(GZIP_MAGIC):
        with gunzipping(io.BytesIO(data), name) as file:
            data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise FileTooLargeError(name, max_bytes)
    rest = io.BytesIO(data)
    return SavedModel(rest, name) if rest.read(len(MAGIC)) == MAGIC else data


@contextmanager
def gunzipping(packed: BinaryIO, name: str) -> Iterator[gzip.GzipFile]:
    try:
        with gzip.GzipFile(fileobj=packed) as file:
            if file.peek(4).startswith(_ARCHIVE_MAGIC):
                raise UnreadableFileError(name, "holds another archive. Unpack it first.")
            yield file
    except (OSError, EOFError, zlib.error):
        raise UnreadableFileError(name, "is a damaged gzip file. Compress it again.") from None


def is_packed(data: bytes) -> bool:
    """Whether a small file may hold a lot."""
    return data.startswith((GZIP_MAGIC, b"PK"))
