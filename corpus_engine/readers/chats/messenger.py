"""Messenger's and Instagram's JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents import json
from corpus_engine.readers.text_file import TextFile


def read(file: TextFile) -> Collector | None:
    is_export = {"sender_name", "timestamp_ms"} <= json.first_keys(file)
    return json.read_messages(file, "messenger", _rows) if is_export else None


def _rows(messages: Iterable[json.Record], _: Counter[str]) -> Iterator[list[str]]:
    for message in messages:
        cells = (message.get(key) for key in ("content", "sender_name", "timestamp_ms"))
        yield [_decoded(str(cell or "")) for cell in cells]


def _decoded(text: str) -> str:
    """The export writes each byte of UTF-8 as a character of its own."""
    try:
        return text if text.isascii() else text.encode("latin-1").decode()
    except UnicodeError:
        return text
