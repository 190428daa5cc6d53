"""Choosing the reader for a file, and finding the files under a path."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from corpus_engine.errors import EmptyFileError, UnreadableFileError
from corpus_engine.readers.decoding import open_text, read_file
from corpus_engine.readers.json_lines import read_json_lines
from corpus_engine.readers.plain import read_plain
from corpus_engine.readers.reading import Reading

MAX_FILE_BYTES = 100_000_000

_JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
# Text files whose markup would be learned as if it were language.
_MARKUP_SUFFIXES = {".csv", ".htm", ".html", ".rtf", ".tsv", ".xml"}


def read(
    data: bytes, name: str = "The file", *, lines: bool = False, max_bytes: int = MAX_FILE_BYTES
) -> Reading:
    """Read plain text or JSON Lines, in any encoding, gzipped or not."""
    text = open_text(data, name, max_bytes)
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    is_json = suffix in _JSON_SUFFIXES or _JSON_OPENING.match(text.read(1000))
    text.seek(0)
    if suffix in _MARKUP_SUFFIXES and not (is_json or lines):
        problem = f"is {suffix[1:].upper()}, which Smarg cannot read. Use plain text or JSON Lines."
        raise UnreadableFileError(name, problem)
    reading = read_json_lines(text, name) if is_json else read_plain(text, name, lines=lines)
    if not reading.size:
        raise EmptyFileError(name)
    return reading


def read_paths(paths: Iterable[str | Path], *, lines: bool = False) -> list[Reading]:
    """Read files and folders. A repeated file is read once.

    Where there are several files, text with no author is credited to its file or subfolder.
    """
    files = [found for path in paths for found in _files_under(Path(path))]
    readings: list[Reading] = []
    seen: set[bytes] = set()
    for path, author in files:
        try:
            reading = read(read_file(path, MAX_FILE_BYTES), str(path), lines=lines)
        except EmptyFileError:
            if len(files) == 1:
                raise
            reading = Reading(str(path), "lines", [], Counter({"empty file": 1}))
        if len(files) > 1 and reading.documents:
            if (digest := reading.digest()) in seen:
                repeats = Counter({"repeated file": len(reading.documents)})
                reading = replace(reading, documents=[], skipped=repeats)
            seen.add(digest)
            reading = reading.by(author)
        readings.append(reading)
    return readings


def _files_under(path: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file with the name of its likely author."""
    if not path.is_dir():
        yield path, _stem(path.name)
        return
    inside = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
    visible = [file for file in inside if not any(part.startswith(".") for part in file.parts)]
    if not visible:
        raise UnreadableFileError(str(path), "has no files in it. Choose another folder.")
    for file in visible:
        yield path / file, file.parts[0] if len(file.parts) > 1 else _stem(file.name)


def _stem(name: str) -> str:
    return PurePath(name.removesuffix(".gz")).stem
