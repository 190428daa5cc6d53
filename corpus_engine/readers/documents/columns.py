"""Finding the text, the author and the rest among a table's columns or an object's keys."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from corpus_engine.errors import UnreadableFileError, UnsupportedFileError
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.overlap import is_dated
from corpus_engine.readers.reading import BOT
from corpus_engine.readers.text_file import TextFile

# In order of preference, in lower case and with nothing between words.
_TEXT = "text content contents message body msg messagetext comment tweet fulltext utterance "
_TEXT += "sentence dialogue line review quote"
_AUTHOR = "author authorname username sender sendername from speaker user screenname nickname "
_AUTHOR += "nick character writer name"
_NAMES = [
    names.split()
    for names in (
        _TEXT,
        _AUTHOR,
        "time timestamp datetime date createdat sentat timestampms ts",
        "messageid id",
        "authorid userid senderid",
        "isbot bot",
    )
]
_LISTED = 12


class Columns(NamedTuple):
    """The index of each field among the headings, or None if it is missing."""

    text: int | None
    author: int | None
    time: int | None
    id: int | None
    author_id: int | None
    bot: int | None


def simplified(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def find_columns(headings: Sequence[str], file: TextFile) -> Columns:
    places = {simplified(heading): at for at, heading in reversed(list(enumerate(headings)))}
    chosen = (file.options.text_column, file.options.author_column)
    wanted = [
        [simplified(name)] if name else names for name, names in zip(chosen, _NAMES, strict=False)
    ]
    every = wanted + _NAMES[len(chosen) :]
    return Columns(*(next((places[n] for n in names if n in places), None) for names in every))


def missing_column(
    file: TextFile, headings: Sequence[str], kind: str = "text"
) -> UnreadableFileError:
    named = file.options.text_column if kind == "text" else file.options.author_column
    wanted = f"column called “{named}”" if named else f"column that looks like {kind}"
    found = ", ".join(heading[:30] for heading in headings[:_LISTED] if heading) or "none"
    cure = f"Its columns are: {found}. Rename one to “{kind}”, or use the {kind} column option."
    return (UnreadableFileError if named else UnsupportedFileError)(
        file.name, f"has no {wanted}. {cure}"
    )


def bots_among(cells: Sequence[object]) -> list[str | None]:
    """Return the reason to skip each message whose `bot` is true, or nothing if none is."""
    if not any(cells):
        return []
    return [BOT if str(cell).strip().lower() in ("true", "1", "yes") else None for cell in cells]


def as_table(collector: Collector, file: TextFile, headings: Sequence[str]) -> Collector:
    """Check the rows of a table that no known app wrote, and classify it.

    Dated messages by several people are a chat, whatever program exported them.
    """
    authors = {document.author for document in collector.documents}
    if file.options.author_column and authors == {None}:
        raise missing_column(file, headings, "author")
    texts = [document.text for document in collector.documents[:100]]
    if len(texts) > 1 and all(map(str.isdecimal, texts)) and not file.options.text_column:
        raise missing_column(file, headings)  # such as a `line` that holds line numbers
    collector.service = "table" if any(authors) else None
    collector.is_chat = len(authors) > 1 and is_dated(collector.documents)
    return collector
