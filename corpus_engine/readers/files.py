"""Reading a file, a zip or a folder, in whichever formats they hold."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from corpus_engine.arguments import typed
from corpus_engine.errors import EmptyFileError, FileTooLargeError, UnsupportedFileError
from corpus_engine.readers import containers, saved_model
from corpus_engine.readers.formats import DESCRIPTIONS, FORMATS
from corpus_engine.readers.inputs import (
    LIBRARY_PREFIX,
    Input,
    as_path,
    fetch,
    is_folder,
    is_in_library,
    name_of,
    read_file,
    unpacked,
)
from corpus_engine.readers.options import STDIN, ReadOptions, max_lines
from corpus_engine.readers.reading import Reading, with_unique_names
from corpus_engine.readers.saved_model import SavedModel
from corpus_engine.readers.text_file import Folder, TextFile

_ARPA = re.compile(r"\A(?:.*\n){0,20}?\\data\\ *\nngram +1 *=")


@typed
def read(data: bytes, name: str = "The file", options: ReadOptions = ReadOptions()) -> Reading:
    """Read a file of any supported format, which is recognised by its content."""
    content = unpacked(data, name, options.max_bytes)
    if isinstance(content, SavedModel):
        reading = _as_one(content, options)
    else:
        alone = Folder(PurePath(name), options, lambda _: False, lambda _: data)
        reading = _read(alone, alone.path, name, content)
    return _named([reading], options)[0]


def _as_one(saved: SavedModel, options: ReadOptions) -> Reading:
    """What a saved model says of its own files is left out, since anyone could have written it."""
    most = options.max_documents or max_lines(options.max_bytes)
    documents, formats, is_chat = [], set(), False
    for reading in _readings(saved, most):
        documents += reading.documents
        formats |= {reading.format} if reading.documents else set()
        is_chat |= reading.is_chat
    kind = formats.pop() if len(formats) == 1 else saved_model.FORMAT
    return Reading(saved.name, kind, documents, is_chat=is_chat)


def _readings(saved: SavedModel, max_documents: int | None) -> Iterator[Reading]:
    has_text = False
    for reading in saved.readings(max_documents):
        has_text |= bool(reading.documents)
        is_known = reading.format in DESCRIPTIONS  # a later release may read more formats
        yield reading if is_known else replace(reading, format=saved_model.FORMAT)
    if not has_text:
        raise EmptyFileError(saved.name, {})


def _read(folder: Folder, path: PurePath, name: str, data: bytes) -> Reading:
    options = folder.options
    if not data.startswith(containers.ZIP_MAGIC):
        return read_text(folder.decoded(name, path, data))
    archive, authors = containers.open_zip(data, name, options)

    def load(member: PurePath) -> Reading:
        inside = f"{member} in {name}"
        return read_text(archive.decoded(inside, member, _unsaved(archive.load(member), inside)))

    members = ((author, partial(load, member)) for member, author in authors.items())
    readings = list(containers.read_members(members, name, options))
    return containers.merged(containers.without_attachments(readings), name, "zip")


@typed
def read_paths(
    paths: str | Path | Iterable[str | Path | Input],
    options: ReadOptions = ReadOptions(),
    library: Callable[[str], Reading] | None = None,
) -> list[Reading]:
    """Read files, folders and, given a library, names such as `library:lighthouse`.

    `-` is standard input, and a saved model gives back the readings that it was made from.
    Where there are several files, text with no author is credited to its file or subfolder.
    """
    several = [paths] if isinstance(paths, str | Path) else paths
    items = [item if isinstance(item, Input) else as_path(item) for item in several]
    members = (member for item in items for member in _members(item, options, library))
    if len(items) == 1 and not (isinstance(items[0], Path) and is_folder(items[0])):
        return _named([load() for _, load in members], options)
    name = ", ".join(name_of(item.path if isinstance(item, Input) else item) for item in items)
    readings = list(containers.read_members(members, name, options))
    containers.require_text(readings, name)
    return _named(readings, options)


def _named(readings: list[Reading], options: ReadOptions) -> list[Reading]:
    return readings if options.names_as_written else with_unique_names(readings)


def read_text(file: TextFile) -> Reading:
    if _ARPA.search(file.head):
        raise UnsupportedFileError(
            file.name, "is an ARPA language model. Use the text that it was trained on."
        )
    reading = next(found.reading(item.name) for item in FORMATS if (found := item.read(file)))
    if not reading.size:
        raise EmptyFileError(file.name, reading.skipped)
    return reading


def on_disk(path: Path, options: ReadOptions) -> Folder:
    if path == STDIN:
        return Folder(PurePath(name_of(path)), options, lambda _: False, lambda _: b"")
    # Paths are made whole, because a reader may need a file that lies above what was asked for.
    load = partial(read_file, max_bytes=options.max_bytes)
    return Folder(Path(os.path.realpath(path)), options, os.path.isfile, load)


def _members(
    item: Path | Input, options: ReadOptions, library: Callable[[str], Reading] | None
) -> Iterator[containers.Member]:
    if isinstance(item, Path) and is_folder(item):
        yield from _members_of_folder(item, options)
        return
    # Read at once, so that a file that was asked for by name is never merely skipped.
    if isinstance(item, Path) and library and is_in_library(item):
        name = str(item).removeprefix(LIBRARY_PREFIX)
        named = [(name, library(name))]
    else:
        path, content = item if isinstance(item, Input) else fetch(item, options.max_bytes)
        if isinstance(content, SavedModel):
            named = [(each.name, each) for each in _readings(content, options.max_documents)]
        else:
            folder, name = on_disk(path, options), name_of(path)
            named = [(name, _read(folder, folder.path, name, content))]
            if named[0][1].size > options.max_bytes:
                raise FileTooLargeError(name, options.max_bytes)
    for name, reading in named:
        yield containers.stem(Path(name).name), partial(replace, reading)


def _members_of_folder(path: Path, options: ReadOptions) -> Iterator[containers.Member]:
    folder, characters = on_disk(path, options), 0  # archives hold more than their sizes show

    def load(file: PurePath) -> Reading:
        nonlocal characters
        name, whole = str(path / file), folder.path / file
        content = unpacked(_unsaved(folder.load(whole), name), name, options.max_bytes)
        reading = _read(folder, whole, name, _unsaved(content, name))
        if (characters := characters + reading.size) > options.max_bytes:
            raise FileTooLargeError(str(path), options.max_bytes)
        return reading

    found = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
    authors = containers.default_authors(
        list(islice(found, 10 * containers.MAX_ENTRIES)), str(path)
    )
    if sum((path / file).stat().st_size for file in authors) > options.max_bytes:
        raise FileTooLargeError(str(path), options.max_bytes)
    for file, author in authors.items():
        yield author, partial(load, file)


def _unsaved(content: bytes | SavedModel, name: str) -> bytes:
    """A model that was saved beside its own text would otherwise count all of it twice."""
    if isinstance(content, SavedModel) or content.startswith(saved_model.MAGIC):
        raise UnsupportedFileError(name, "is a saved model, which is read only when it is named.")
    return content
