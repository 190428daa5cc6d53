"""JSON Lines, and JSON that holds a list of objects."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, compress
from operator import not_
from typing import Any

import ijson
import msgspec

from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.chats import discord, telegram
from corpus_engine.readers.chats import slack as apps
from corpus_engine.readers.collector import Collector, groups
from corpus_engine.readers.documents import columns as records
from corpus_engine.readers.documents.json_feed import JsonFeed
from corpus_engine.readers.reading import NO_TEXT, Reading
from corpus_engine.readers.text_file import TextFile

_OPENING = re.compile(r'(\[\s*)?\{\s*"')
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SURROGATE = re.compile("[\ud800-\udfff]")
_EXAMPLE = 'Write one object a line, like {"author": "Ann", "text": "hello"}.'
_WHOLE_TELEGRAM_ACCOUNT = re.compile(r'"personal_information": ?\{')

_Record = dict[str, Any]


def read_json(file: TextFile) -> Reading | None:
    if not (_OPENING.match(file.head) or (file.suffix in _SUFFIXES and file.head)):
        return None
    if _is_one_object_a_line(file):
        return _read_records(file, _lines(file), "jsonl")
    try:
        return _read_export(file) or _read_records(file, _nested_records(file), "json")
    except (ijson.JSONError, UnicodeError, RecursionError) as error:
        cause = str(error).strip("b'\"").partition("\\n")[0].partition("\n")[0].rstrip(".")
        problem = f"is not valid JSON ({cause})"
    except (AttributeError, TypeError):
        problem = "has a message of the wrong shape"
    raise UnreadableFileError(file.name, f"{problem}. Export it again.")


def _read_export(file: TextFile) -> Reading | None:
    """Stream the `messages` of DiscordChatExporter or Telegram, if those are what it holds."""
    if _WHOLE_TELEGRAM_ACCOUNT.search(file.head):
        raise telegram.whole_account_error(file.name)
    messages = ijson.items(JsonFeed(file.rewound()), "messages.item", multiple_values=True)
    first: Any = next(messages, None) if file.head.startswith("{") else None
    keys = first.keys() if isinstance(first, dict) else set()
    if {"type", "content", "timestamp", "author"} <= keys:
        return discord.read_exporter_json(chain([first], messages), Collector(file))
    if {"type", "text", "date", "id"} <= keys:
        return telegram.read_messages(chain([first], messages), Collector(file))
    return None


def _is_one_object_a_line(file: TextFile) -> bool:
    """One line alone may as well be a whole export with no white space."""
    first, _, rest = file.head.partition("\n")
    if file.suffix in (".jsonl", ".ndjson") and not first.startswith("[") and first != "{":
        return True
    is_whole = first.rstrip().endswith("}") and first.startswith("{")
    return is_whole and (bool(rest.strip()) or not re.search(r"\[\s*\{", first))


def _lines(file: TextFile) -> Iterator[_Record]:
    decode = msgspec.json.Decoder(dict).decode
    for number, line in enumerate(file.rewound(), 1):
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


def _nested_records(file: TextFile) -> Iterator[_Record]:
    """Yield the outermost objects that have a text, from every list in the file."""

    @cache
    def has_text(keys: tuple[str, ...]) -> bool:
        return records.find_columns(keys, file).text is not None

    def within(value: object, *, is_listed: bool) -> list[_Record]:
        if isinstance(value, list):
            return [record for item in value for record in within(item, is_listed=True)]
        if not isinstance(value, dict):
            return []
        if is_listed and has_text(tuple(value)):
            return [value]
        if isinstance(chats := value.get("chats"), dict) and "list" in chats:
            raise telegram.whole_account_error(file.name)
        inner = [record for item in value.values() for record in within(item, is_listed=False)]
        return inner or [value] * (is_listed or has_text(tuple(value)))

    is_list = file.head.startswith("[")
    for value in ijson.items(JsonFeed(file.rewound()), "item" * is_list, multiple_values=True):
        yield from within(value, is_listed=is_list)


def _read_records(file: TextFile, items: Iterable[_Record], kind: str) -> Reading:
    collector = Collector(file)
    seen: dict[str, None] = {}

    @lru_cache(maxsize=1024)
    def fields(keys: tuple[str, ...]) -> list[str | None]:
        seen.update(dict.fromkeys(keys))
        return [None if at is None else keys[at] for at in records.find_columns(keys, file)]

    for some in groups(items):
        texts, authors, whens, ids, author_ids, bots = (
            list(map(dict.get, some, keys)) if any(keys) else [None] * len(some)
            for keys in zip(*map(fields, map(tuple, some)), strict=True)
        )
        for at, author in [(at, cell) for at, cell in enumerate(authors) if type(cell) is dict]:
            bots[at], author_ids[at] = author.get("bot") or author.get("isBot"), author.get("id")
            authors[at] = author.get("username") or author.get("name") or author.get("screen_name")
        reasons = (
            [*map(apps.slack_reason, some)] if apps.is_slack(seen) else records.bots_among(bots)
        )
        said = compress(texts, map(not_, reasons)) if reasons else texts
        if not {dict, list}.isdisjoint(map(type, said)):
            raise UnreadableFileError(file.name, f"has a text that is not a string. {_EXAMPLE}")
        columns = [_strings(texts)] + [
            _strings(cells) if cells.count(None) < len(some) else []
            for cells in (authors, whens, ids, author_ids)
        ]
        if apps.is_messenger(seen):
            columns[:2] = map(apps.mended, columns[:2])
        collector.add(*columns, reasons=reasons)
    headings = list(seen)
    if collector.skipped[NO_TEXT] and records.find_columns(headings, file).text is None:
        raise records.missing_column(file, headings)
    if discord.kind_of(headings) == discord.PACKAGE:
        return discord.finish(collector, discord.PACKAGE, "json")
    return records.finish(collector, file, headings, kind)


def _strings(cells: Sequence[object]) -> list[str]:
    return [cell if type(cell) is str else "" if cell is None else str(cell) for cell in cells]
