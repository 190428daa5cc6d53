"""Reading a file, a zip or a folder, in whichever formats they hold."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from corpus_engine.errors import EmptyFileError, FileTooLargeError, UnsupportedFileError
from corpus_engine.readers import containers
from corpus_engine.readers.decoding import gunzipped, read_file
from corpus_engine.readers.formats import FORMATS
from corpus_engine.readers.options import ReadOptions
from corpus_engine.readers.reading import Reading, with_unique_names
from corpus_engine.readers.text_file import Folder, TextFile

LIBRARY_PREFIX = "library:"
_ARPA = re.compile(r"\A(?:.*\n){0,20}?\\data\\ *\nngram +1 *=")


def read(data: bytes, name: str = "The file", options: ReadOptions = ReadOptions()) -> Reading:
    """Read a file of any supported format, which is recognised by its content."""
    alone = Folder(PurePath(name), options, lambda _: False, lambda _: data)
    [reading] = _named([_read(alone, alone.path, name)], options)
    return reading


def _read(folder: Folder, path: PurePath, name: str) -> Reading:
    data, options = folder.load(path), folder.options
    if len(data) > options.max_bytes:
        raise FileTooLargeError(name, options.max_bytes)
    if not data.startswith(containers.ZIP_MAGIC):
        return _read_text(TextFile(name, path, gunzipped(data, name, options.max_bytes), folder))
    archive, authors = containers.open_zip(data, name, options)

    def load(member: PurePath) -> Reading:
        return _read_text(TextFile(f"{member} in {name}", member, archive.load(member), archive))

    members = ((author, partial(load, member)) for member, author in authors.items())
    readings = list(containers.read_members(members, name, options))
    return containers.merged(containers.without_attachments(readings), name, "zip")


def read_paths(
    paths: Iterable[str | Path],
    options: ReadOptions = ReadOptions(),
    library: Callable[[str], Reading] | None = None,
) -> list[Reading]:
    """Read files, folders and, given a library, names such as `library:lighthouse`.

    Where there are several files, text with no author is credited to its file or subfolder.
    """
    paths = [Path(path) for path in paths]
    if len(paths) == 1 and not paths[0].is_dir():
        return _named([load() for _, load in _members(paths[0], options, library)], options)
    members = (member for path in paths for member in _members(path, options, library))
    name = ", ".join(map(str, paths))
    readings = list(containers.read_members(members, name, options))
    containers.require_text(readings, name)
    return _named(readings, options)


def _named(readings: list[Reading], options: ReadOptions) -> list[Reading]:
    return readings if options.names_as_written else with_unique_names(readings)


def _read_text(file: TextFile) -> Reading:
    if _ARPA.search(file.head):
        raise UnsupportedFileError(
            file.name, "is an ARPA language model. Use the text that it was trained on."
        )
    reading = next(found.reading(item.name) for item in FORMATS if (found := item.read(file)))
    if not reading.size:
        raise EmptyFileError(file.name, reading.skipped)
    return reading


def _members(
    path: Path, options: ReadOptions, library: Callable[[str], Reading] | None
) -> Iterator[containers.Member]:
    characters = 0  # a folder's archives hold more than their sizes show
    # Paths are made whole, because a reader may need a file that lies above what was asked for.
    on_disk = Folder(
        path.resolve(), options, os.path.isfile, partial(read_file, max_bytes=options.max_bytes)
    )

    def load(file: Path) -> Reading:
        nonlocal characters
        reading = _read(on_disk, on_disk.path / file.relative_to(path), str(file))
        if (characters := characters + reading.size) > options.max_bytes:
            raise FileTooLargeError(str(path), options.max_bytes)
        return reading

    if path.is_dir():
        found = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        inside = list(islice(found, 10 * containers.MAX_ENTRIES))
        authors = containers.default_authors(inside, str(path))
        if sum((path / file).stat().st_size for file in authors) > options.max_bytes:
            raise FileTooLargeError(str(path), options.max_bytes)
        for file, author in authors.items():
            yield author, partial(load, path / file)
    else:
        # Read at once, so that a file that was asked for by name is never merely skipped.
        name = str(path).removeprefix(LIBRARY_PREFIX)
        reading = library(name) if library and name != str(path) else load(path)
        yield containers.stem(Path(name).name), lambda: reading
