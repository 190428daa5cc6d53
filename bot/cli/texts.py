"""The texts to attribute under a path: each file as a whole, or each row of a table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from bot.cli.options import Reader, saved_in
from corpus_engine.document import Document
from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.containers import open_zip
from corpus_engine.readers.files import read
from corpus_engine.readers.formats import DESCRIPTIONS
from corpus_engine.readers.reading import Reading


@dataclass(frozen=True)
class Text:
    file: str
    #: Its place among a table's texts, from 1, or None for a whole file.
    row: int | None
    document: Document


def read_texts(reader: Reader, path: Path) -> tuple[list[Text], dict[str, str]]:
    """Return the texts, and the reason for each file that gave none."""
    texts, skipped = list[Text](), dict[str, str]()
    for reading in _files(reader, path):
        name, documents = reading.name, reading.documents
        _, unit = DESCRIPTIONS.get(reading.format, ("", ""))
        if not documents:
            skipped[name] = ", ".join(reading.skipped)
        elif reader.lines or unit == "message" or len(reading.authors()) > 1:
            texts += (Text(name, row, item) for row, item in enumerate(documents, 1))
        else:
            whole = "\n\n".join(item.text for item in documents)
            texts.append(Text(name, None, Document(whole, documents[0].author)))
    return texts, skipped


def _files(reader: Reader, path: Path) -> Iterator[Reading]:
    """Learning takes a zip as one file and passes over a copy, but each file needs an answer."""
    # Or else a lone subfolder would be taken for a wrapper, and each of its files for an author.
    inside = list(path.glob("[!.]*"))
    is_lone = len(inside) == 1 and inside[0].is_dir() and not any(inside[0].glob("[!.]*/"))
    author = inside[0].name if is_lone else None
    [item] = reader.fetch(path)
    for reading in reader.read(item, author=author):
        file = Path(reading.name)
        if saved_in(item):  # whose files may be long gone
            yield reading
        elif reading.format == "zip" and not reading.is_chat:
            data = file.read_bytes() if isinstance(item, Path) else cast(bytes, item.content)
            yield from _unzipped(reader, file, data)
        elif "repeated file" in reading.skipped:
            yield reader.read(file)[0].named_after(file.parent.name)
        else:
            yield reading


def _unzipped(reader: Reader, file: Path, data: bytes) -> Iterator[Reading]:
    options = reader.options()
    archive, authors = open_zip(data, str(file), options)
    for path, author in authors.items():
        name = str(file / path)
        try:
            yield read(archive.load(path), name, options).named_after(author)
        except UnreadableFileError as error:
            yield Reading(name, "", [], Counter([error.reason]))
