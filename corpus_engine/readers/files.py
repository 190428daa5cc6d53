"""Reading a file, a zip or a folder, in whichever formats they hold."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from corpus_engine.errors import EmptyFileError, FileTooLargeError
from corpus_engine.readers import containers
from corpus_engine.readers.decoding import gunzipped, open_text, read_file
from corpus_engine.readers.formats import FORMATS
from corpus_engine.readers.options import ReadOptions
from corpus_engine.readers.reading import Reading, with_unique_names
from corpus_engine.readers.text_file import TextFile

LIBRARY_PREFIX = "library:"


def read(data: bytes, name: str = "The file", options: ReadOptions = ReadOptions()) -> Reading:
    """Read a file of any supported format, which is recognised by its content."""
    [reading] = _named([_read(data, name, options)], options)
    return reading


def _read(data: bytes, name: str, options: ReadOptions) -> Reading:
    if len(data) > options.max_bytes:
        raise FileTooLargeError(name, options.max_bytes)
    if data.startswith(containers.ZIP_MAGIC):
        members = (
            (author, partial(_read_text, content, f"{path} in {name}", path.name, options))
            for path, author, content in containers.unzipped(data, name, options.max_bytes)
        )
        readings = list(containers.read_members(members, name, options))
        return containers.merged(containers.without_attachments(readings), name, "zip")
    return _read_text(gunzipped(data, name, options.max_bytes), name, name, options)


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


def _read_text(data: bytes, name: str, path: str, options: ReadOptions) -> Reading:
    file = TextFile(name, path, open_text(data, name, options), options)
    reading = next(found.reading(item.name) for item in FORMATS if (found := item.read(file)))
    if not reading.size:
        raise EmptyFileError(name, reading.skipped)
    return reading


def _members(
    path: Path, options: ReadOptions, library: Callable[[str], Reading] | None
) -> Iterator[containers.Member]:
    characters = 0  # a folder's archives hold more than their sizes show

    def load(file: Path) -> Reading:
        nonlocal characters
        reading = _read(read_file(file, options.max_bytes), str(file), options)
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
