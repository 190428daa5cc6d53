"""Finding the text, the author and the rest among a table's columns or an object's keys."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from corpus_engine.document import Document
from corpus_engine.errors import UnreadableFileError, UnsupportedFileError
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.overlap import is_conversation
from corpus_engine.readers.reading import BOT, Reading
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
# With none of those headings for the author, one of this form is taken.
_SPEAKER = re.compile(
    r"(?:from|message|msg|post|comment|tweet)?"
    r"(?:speaker|interlocutor|participant|talker|author|sender|poster|commenter|user|member|person"
    r"|actor|character|writer|from|who|(?:posted|sent|said|written|spoken|created)by|(?=display)"
    r"|autor|auteur|autore|sprecher|absender|locuteur|hablante|автор|отправитель|作者|発言者|話者"
    r"|发言人|说话人|화자|작성자)"
    r"(?:id|label|tag|code|handle|login|nick|(?:display|screen|full|user|nick)?name)?"
)
_LISTED, _LONGEST_NAME = 12, 40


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
    found = Columns(*(next((places[n] for n in names if n in places), None) for names in every))
    if found.author is None and not file.options.author_column:
        speakers = [
            name for name in places if _SPEAKER.fullmatch(name) and places[name] != found.text
        ]
        best = min(speakers, key=lambda name: (name.endswith("id"), places[name]), default="")
        return found._replace(author=places[best]) if best else found
    return found


def speaker_notes(file: TextFile, rows: Sequence[Mapping[str, object]]) -> tuple[str, ...]:
    """Where the first rows have no author, name any column whose few short values recur."""
    headings = list(rows[0])
    found = find_columns(headings, file)
    if found.author is not None or file.options.author:
        return ()
    likely = []
    for heading in (heading for at, heading in enumerate(headings) if at not in found):
        cells = [row.get(heading) for row in rows]
        values = [cell for cell in cells if type(cell) in (str, int) and cell != ""]
        if 1 < len(set(values)) <= 2 * len(values) / 3:
            likely += [f"“{heading[:30]}”"] * all(len(str(v)) <= _LONGEST_NAME for v in values)
    advice = (
        f"If {' or '.join(likely[:3])} holds the speaker, name it with the author_column option."
    )
    return (f"{file.name} was read with no authors. {advice}",) if likely else ()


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
    """Check the rows of a table that no known app wrote, and classify it."""
    has_authors = collector.has_authors
    if file.options.author_column and collector.documents and not has_authors:
        raise missing_column(file, headings, "author")
    texts = [document.text for document in collector.documents[:100]]
    if len(texts) > 1 and all(map(str.isdecimal, texts)) and not file.options.text_column:
        raise missing_column(file, headings)  # such as a `line` that holds line numbers
    if (
        has_authors
        and not file.options.author_column
        and {*_AUTHOR.split()}.isdisjoint(map(simplified, headings))
    ):
        collector.former = partial(_without_authors, collector.documents)
    collector.service = "table" if has_authors else None
    collector.is_chat = is_conversation(collector.documents)
    return collector


def _without_authors(documents: list[Document]) -> Reading:
    return Reading("", "csv", [replace(item, author=None, service=None) for item in documents])
