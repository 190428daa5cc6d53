"""Reading a file of any size in constant memory, with the ordinary readers.

They go back to the start of a file while they work out its format, so that much is kept. One that
can stream then takes its `last_pass`, and nothing more is kept. Any other keeps all that it reads,
and so meets the usual limits.
"""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from corpus_engine.document import Document
from corpus_engine.errors import FileTooLargeError, OverLimitError, UnreadableFileError
from corpus_engine.readers import files
from corpus_engine.readers.containers import ZIP_MAGIC
from corpus_engine.readers.decoding import as_utf8, count_lines
from corpus_engine.readers.inputs import (
    GZIP_MAGIC,
    PIECE,
    Input,
    gunzipping,
    in_pieces,
    is_folder,
    is_in_library,
    name_of,
    pieces_of,
    unpacked,
)
from corpus_engine.readers.options import (
    MAX_DOCUMENT_LENGTH,
    MB,
    ReadOptions,
    check_limit,
    max_lines,
)
from corpus_engine.readers.reading import Reading
from corpus_engine.readers.saved_model import MAGIC, SavedModel
from corpus_engine.readers.text_file import TextFile

#: A file that ends within this many bytes is read whole, and so is nearly every book.
LOOKAHEAD = 4 * MB
# Enough to tell a file's format by, however low the limit is set.
_LEAST_KEPT = 8 * MB
# JSON may spell one character in six bytes.
_LONGEST_LINE = 6 * MAX_DOCUMENT_LENGTH
_WHAT_STREAMS = "Only a file of plain text, JSON Lines or CSV can be streamed past that limit."


def stream(
    path: Path,
    options: ReadOptions,
    consume: Callable[[list[Document]], None],
    library: Callable[[str], Reading] | None = None,
) -> list[Reading]:
    """Pass a path's documents to `consume`, some at a time. Return its readings for their notes.

    What only the whole file can settle may be left unset: a table's `service`, and local times.
    """
    try:
        is_several = is_folder(path) or (library and is_in_library(path))
        found = path if is_several else _start(path, options)
        if isinstance(found, Path | Input):
            readings = files.read_paths([found], options, library)
        else:
            readings = [files.read_text(_StreamedFile(path, found, options, consume))]
    except OverLimitError as error:
        raise UnreadableFileError(error.name, f"{error.excess}. {_WHAT_STREAMS}") from None
    for reading in readings:
        consume(reading.documents)
    return readings


def _start(path: Path, options: ReadOptions) -> Input | Iterator[bytes]:
    """Return the whole of a file that is small or is not text, and the pieces of any other."""
    name, pieces = name_of(path), pieces_of(path)
    first = next(pieces, b"")
    if is_gzipped := first.startswith(GZIP_MAGIC):
        pieces = _gunzipped(chain([first], pieces), name)
        first = next(pieces, b"")
    file = _as_file(chain([first], pieces))
    if first.startswith(MAGIC) and not is_gzipped:
        file.read(len(MAGIC))
        return Input(path, SavedModel(file, name))
    if first.startswith((MAGIC, *ZIP_MAGIC)):
        return Input(path, unpacked(file.read(options.max_bytes + 1), name, options.max_bytes))
    head = file.read(LOOKAHEAD + 1)
    is_small = len(head) <= min(LOOKAHEAD, options.max_bytes)
    if is_small and count_lines(head) <= max_lines(options.max_bytes):
        return Input(path, head)
    return in_pieces(_as_file(chain([head], in_pieces(file))))


def _gunzipped(pieces: Iterable[bytes], name: str) -> Iterator[bytes]:
    with gunzipping(_as_file(pieces), name) as file:
        yield from in_pieces(file)


class _StreamedFile(TextFile):
    def __init__(
        self,
        path: Path,
        pieces: Iterator[bytes],
        options: ReadOptions,
        consume: Callable[[list[Document]], None],
    ) -> None:
        self._pieces, self._consume = as_utf8(pieces, name_of(path)), consume
        self._kept: list[bytes] = []
        folder = files.on_disk(path, options)
        super().__init__(name_of(path), folder.path, self.rewound(), folder)

    @property
    def closing(self) -> list[str]:
        return []

    def rewound(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(_as_file(self._replayed()), "utf-8")

    def last_pass(self) -> io.TextIOWrapper:
        self.consume, pieces, self._kept = self._consume, chain(self._kept, self._pieces), []
        return io.TextIOWrapper(_as_file(self._in_bounded_lines(pieces)), "utf-8")

    def _replayed(self) -> Iterator[bytes]:
        size = lines = 0
        for at in count():
            if at == len(self._kept):
                self._kept += islice(self._pieces, 1)
            if at == len(self._kept):
                return
            piece = self._kept[at]
            size, lines = size + len(piece), lines + count_lines(piece)
            if size > max(self.options.max_bytes, _LEAST_KEPT):
                raise FileTooLargeError(self.name, self.options.max_bytes)
            check_limit(self.name, lines, max_lines(self.options.max_bytes), "lines")
            yield piece

    def _in_bounded_lines(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        unbroken = 0
        for piece in pieces:
            unbroken = 0 if b"\n" in piece or b"\r" in piece else unbroken + len(piece)
            if unbroken > _LONGEST_LINE:
                problem = f"has a line of over {_LONGEST_LINE // MB} MB. Break it up."
                raise UnreadableFileError(self.name, problem)
            yield piece


def _as_file(pieces: Iterable[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Joined(pieces), PIECE)


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces, self._piece = filter(None, pieces), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._piece or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(piece))
        buffer[:size], self._piece = piece[:size], piece[size:]
        return size
