"""JSON Lines, and JSON that holds lists of objects.

ijson parses in pieces, so it never holds the GIL for long.
"""

import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from itertools import accumulate, compress
from operator import not_
from typing import Any, TextIO

import ijson
import msgspec

from corpus_engine.document import Service
from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.collector import Collector, groups
from corpus_engine.readers.documents import columns
from corpus_engine.readers.reading import NO_TEXT
from corpus_engine.readers.text_file import BLOCK, TextFile, once_per_file

_OPENING = re.compile(r'(\[\s*)?\{\s*"')
_LATE_OPENING = re.compile(r'[^{\[\n].*+\n(?:\{ *+".*+(?<=\})\n){2}')
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SURROGATE = re.compile("[\ud800-\udfff]")
_EXAMPLE = 'Write one object a line, like {"author": "Ann", "text": "hello"}.'
# The first message of an export ends within this many characters.
_FIRST_MESSAGE = 1 << 18
_SMALL_PIECE = 1 << 10
# ijson keeps the path to every open level, so its memory is quadratic in the depth.
_MAX_DEPTH = 100
# ijson goes over a string again with each piece of it, so a long one is fed in long pieces.
_LONG_PIECE = 1 << 20
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_IRRELEVANT = bytes(set(range(256)) - set(b'[{]}"'))

Record = dict[str, Any]
#: Turns an app's messages into rows for `Collector.add_rows`, and counts those that it skips.
Rows = Callable[[Iterable[Record], Counter[str]], Iterable[Sequence[str]]]


def read(file: TextFile) -> Collector | None:
    if not is_json(file):
        return None
    collector, headings = read_records(file)
    return columns.as_table(collector, file, headings)


def read_lines(file: TextFile) -> Collector | None:
    return read(file) if is_json(file) and _is_one_object_a_line(file) else None


def read_messages(file: TextFile, service: Service, rows: Rows) -> Collector:
    """Read the export of an app whose messages have keys of their own."""
    collector = Collector(file, service, is_chat=True)
    with _explained_errors(file):
        collector.add_rows(rows(_objects(file), collector.skipped))
    return collector


def checked_objects(file: TextFile) -> Iterator[Any]:
    """Stream what `read_messages` would, raising UnreadableFileError at any damage."""
    with _explained_errors(file):
        yield from _objects(file)


def is_json(file: TextFile) -> bool:
    is_named = file.suffix in _SUFFIXES and file.head
    return bool(_OPENING.match(file.head) or is_named or _has_a_stray_first_line(file))


def _has_a_stray_first_line(file: TextFile) -> bool:
    """A pipe has no name to show that this is damaged JSON Lines, and not plain text."""
    return not (file.suffix or file.options.lines) and bool(_LATE_OPENING.match(file.head))


def is_one_object(file: TextFile) -> bool:
    return file.head.startswith("{") and not _is_one_object_a_line(file)


def _objects(file: TextFile, start: str | None = None) -> Iterator[Record]:
    """Stream each line, each item of a list, or each of one object's `messages`.

    Given the `start` of the file, it parses only that, and in small steps.
    """
    if _is_one_object_a_line(file):
        return _lines(file, file.rewound())
    path = "messages.item" if is_one_object(file) else "item"
    return _items(io.StringIO(start), path, _SMALL_PIECE) if start else _items(file.rewound(), path)


@once_per_file
def first_keys(file: TextFile) -> set[str]:
    """Return the keys of the first of `_objects`, by which an app is recognised."""
    # Damage is left for whichever reader takes the file to report.
    with suppress(ijson.JSONError, UnicodeError, RecursionError, UnreadableFileError):
        if is_json(file):
            first = next(_objects(file, file.rewound().read(_FIRST_MESSAGE)), None)
            return set(first) if isinstance(first, dict) else set()
    return set()


@contextmanager
def _explained_errors(file: TextFile) -> Iterator[None]:
    try:
        yield
    except (ijson.JSONError, UnicodeError, RecursionError) as error:
        cause = str(error).strip("b'\"").partition("\\n")[0].partition("\n")[0].rstrip(".")
        problem = f"is not valid JSON ({cause})"
    except (AttributeError, TypeError):
        problem = "has a message of the wrong shape"
    else:
        return
    raise UnreadableFileError(file.name, f"{problem}. Export it again.")


def _items(text: TextIO, path: str, piece: int = BLOCK) -> Iterator[Any]:
    items: Iterator[Any] = ijson.items(
        _DepthLimited(text), path, multiple_values=True, buf_size=piece
    )
    return items


def _is_one_object_a_line(file: TextFile) -> bool:
    """One line alone may as well be a whole export with no white space."""
    first, _, rest = file.head.partition("\n")
    if file.suffix in (".jsonl", ".ndjson") and not first.startswith("[") and first != "{":
        return True
    if _has_a_stray_first_line(file):
        return True
    is_whole = first.rstrip().endswith("}") and first.startswith("{")
    return is_whole and (bool(rest.strip()) or not re.search(r"\[\s*\{", first))


def _lines(file: TextFile, text: TextIO) -> Iterator[Record]:
    decode = msgspec.json.Decoder(dict).decode
    for number, line in enumerate(text, 1):
        try:
            yield decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            # Files that were joined end to end keep their byte order marks.
            if line := line.strip().removeprefix("\ufeff"):
                try:
                    yield decode(
                        _SURROGATE.sub("", json.dumps(json.loads(line), ensure_ascii=False))
                    )
                except (ValueError, RecursionError):
                    problem = f"cannot be read at line {number:,}: {error}. {_EXAMPLE}"
                    raise UnreadableFileError(file.name, problem) from None


def _nested_records(file: TextFile) -> Iterator[Record]:
    """Yield the outermost objects that have a text, from every list in the file."""

    @cache
    def has_text(keys: tuple[str, ...]) -> bool:
        return columns.find_columns(keys, file).text is not None

    def within(value: object, *, is_listed: bool) -> list[Record]:
        if isinstance(value, list):
            return [record for item in value for record in within(item, is_listed=True)]
        if not isinstance(value, dict):
            return []
        if is_listed and has_text(tuple(value)):
            return [value]
        inner = [record for item in value.values() for record in within(item, is_listed=False)]
        return inner or [value] * (is_listed or has_text(tuple(value)))

    is_list = file.head.startswith("[")
    for value in _items(file.rewound(), "item" * is_list):
        yield from within(value, is_listed=is_list)


def read_records(file: TextFile, service: Service | None = None) -> tuple[Collector, list[str]]:
    """Read objects as the rows of a table, and return its headings too."""
    collector = Collector(file, service)
    seen: dict[str, None] = {}

    @lru_cache(maxsize=1024)
    def fields(keys: tuple[str, ...]) -> list[str | None]:
        seen.update(dict.fromkeys(keys))
        return [None if at is None else keys[at] for at in columns.find_columns(keys, file)]

    if _is_one_object_a_line(file):
        records = _lines(file, file.rewound() if service else file.last_pass())
    else:
        records = _nested_records(file)
    with _explained_errors(file):
        for some in groups(records):
            if not (service or collector.documents or collector.skipped):
                collector.notes = columns.speaker_notes(file, some)
            cells = (
                list(map(dict.get, some, keys)) if any(keys) else [None] * len(some)
                for keys in zip(*map(fields, map(tuple, some)), strict=True)
            )
            _add_cells(collector, file, *cells)
    headings = list(seen)
    if collector.skipped[NO_TEXT] and columns.find_columns(headings, file).text is None:
        raise columns.missing_column(file, headings)
    return collector, headings


def _add_cells(collector: Collector, file: TextFile, *cells: list[Any]) -> None:
    texts, authors, whens, ids, author_ids, bots = cells
    for at, author in [(at, cell) for at, cell in enumerate(authors) if type(cell) is dict]:
        bots[at], author_ids[at] = author.get("bot") or author.get("isBot"), author.get("id")
        authors[at] = author.get("username") or author.get("name") or author.get("screen_name")
    reasons = columns.bots_among(bots)
    said = compress(texts, map(not_, reasons)) if reasons else texts
    if not {dict, list}.isdisjoint(map(type, said)):
        raise UnreadableFileError(file.name, f"has a text that is not a string. {_EXAMPLE}")
    others = (
        _strings(column) if column.count(None) < len(texts) else []
        for column in (authors, whens, ids, author_ids)
    )
    collector.add(_strings(texts), *others, reasons=reasons)


def _strings(cells: Sequence[object]) -> list[str]:
    return [cell if type(cell) is str else "" if cell is None else str(cell) for cell in cells]


class _DepthLimited:
    """Hands a text to ijson as UTF-8, and raises RecursionError if it is nested too deeply."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._depth = self._in_string = 0
        self._in_long_value = False

    def read(self, size: int) -> bytes:
        text = self._text.read(_LONG_PIECE if self._in_long_value else size)
        while text.endswith("\\") and (more := self._text.read(1)):
            text += more
        piece = text.encode()
        parts = re.sub(rb"\\.", b"", piece).translate(None, _IRRELEVANT).split(b'"')
        brackets = b"".join(parts[self._in_string :: 2])
        depths = list(accumulate(map(_STEPS.__getitem__, brackets), initial=self._depth))
        if max(depths) > _MAX_DEPTH:
            raise RecursionError("it is nested too deeply")
        self._depth, self._in_string = depths[-1], (self._in_string + len(parts) - 1) % 2
        self._in_long_value = bool(piece) and parts == [b""]
        return piece
