"""JSON Lines: one object a line, with `text` and optionally `author`, `time` and `id`."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec

from corpus_engine.document import Document
from corpus_engine.errors import UnreadableFileError
from corpus_engine.names import is_visible
from corpus_engine.readers.reading import Authors, Reading

_EXAMPLE = 'Write one object a line, like {"author": "Ann", "text": "hello"}.'
_LONE_SURROGATE = re.compile(
    r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NAIVE_EPOCH = _EPOCH.replace(tzinfo=None)
# As seconds this is the year 5138, so a larger time is in milliseconds.
_MILLISECONDS_FROM = 1e11


class _Line(msgspec.Struct, gc=False):
    text: str | int | float | None = None
    author: str | int | None = None
    time: object = None
    id: object = None


def read_json_lines(lines: Iterable[str], name: str) -> Reading:
    decode, authors = msgspec.json.Decoder(_Line).decode, Authors()
    documents: list[Document] = []
    skipped: Counter[str] = Counter()
    for number, line in enumerate(lines, 1):
        # Files that were joined end to end keep their byte order marks.
        if not (line := line.strip().removeprefix("\ufeff")):
            continue
        try:
            row = decode(_without_half_emoji(line) if "\\u" in line else line)
        except (msgspec.DecodeError, RecursionError) as error:
            problem = f"cannot be read at line {number:,}: {error}. {_EXAMPLE}"
            raise UnreadableFileError(name, problem) from None
        text = "" if row.text is None else str(row.text).strip()
        if is_visible(text):
            author = None if row.author is None else authors[str(row.author)]
            message_id = None if row.id is None else str(row.id)
            documents.append(Document(text, author, _seconds(row.time), message_id))
        else:
            skipped["no text"] += 1
    if skipped and not documents:
        raise UnreadableFileError(name, f'has no line with a "text". {_EXAMPLE}')
    return Reading(name, "jsonl", documents, skipped)


def _without_half_emoji(line: str) -> str:
    """Drop an escaped surrogate that lost its partner when an exporter cut a message short."""
    return _LONE_SURROGATE.sub(r"\1", line)


def _seconds(time: object) -> float | None:
    """Read an ISO 8601 or Unix time. One that cannot be read never costs its message."""
    try:
        if isinstance(time, str):
            moment = datetime.fromisoformat(time)
            return (moment - (_EPOCH if moment.tzinfo else _NAIVE_EPOCH)).total_seconds()
        if isinstance(time, int | float) and math.isfinite(time):
            return time / 1000 if time > _MILLISECONDS_FROM else float(time)
    except (ValueError, OverflowError):
        pass
    return None
