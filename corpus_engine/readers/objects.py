"""JSON Lines, and JSON that holds a list of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any

import ijson
import msgspec

from corpus_engine.errors import UnreadableFileError, UnsupportedFileError
from corpus_engine.readers import discord, records, telegram
from corpus_engine.readers.file import TextFile
from corpus_engine.readers.reading import BOT, NO_TEXT, Collector, Reading

_OPENING = re.compile(r'(\[\s*)?\{\s*"')
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SURROGATE = re.compile("[\ud800-\udfff]")
_EXAMPLE = 'Write one object a line, like {"author": "Ann", "text": "hello"}.'
_WHOLE_TELEGRAM_ACCOUNT = ("personal_information", "chats.list", "left_chats.list")
_MAX_DEPTH, _KEYS_REMEMBERED = 50, 100

_Record = dict[str, Any]


def read_json(file: TextFile) -> Reading | None:
    if not (_OPENING.match(file.head) or (file.suffix in _SUFFIXES and file.head)):
        return None
    if _is_one_object_a_line(file):
        return _read_records(file, _lines(file), "jsonl")
    try:
        path = _path_of_records(file)
        items: Iterator[_Record] = ijson.items(_Encoded(file), path, multiple_values=True)
        first = next(items)
        items, collector = chain([first], items), Collector(file.name)
        if path == "messages.item" and {"type", "content", "timestamp", "author"} <= first.keys():
            return discord.read_exporter_json(items, collector)
        if path == "messages.item" and {"type", "text", "date", "id"} <= first.keys():
            return telegram.read_messages(items, collector)
        return _read_records(file, items, "json")
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).strip("b'\"").partition("\\n")[0].partition("\n")[0].rstrip(".")
        raise UnreadableFileError(
            file.name, f"is not valid JSON ({cause}). Export it again."
        ) from None
    except (AttributeError, TypeError):
        raise UnreadableFileError(
            file.name, "has a message of the wrong shape. Export it again."
        ) from None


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


class _Encoded:
    """The file as UTF-8, a piece at a time: parsing it whole would hold the GIL too long."""

    def __init__(self, file: TextFile) -> None:
        self._text = file.rewound()

    def read(self, size: int = -1) -> bytes:
        return self._text.read(size).encode()


def _path_of_records(file: TextFile) -> str:
    """Return where the first objects with a text in them are: in a list, or else at the top.

    A message can hold a list of texts too, so the outermost of them wins.
    """
    keys: dict[str, None] = {}
    listed: list[str] = []
    at_the_top = False
    for path, event, value in ijson.parse(_Encoded(file), multiple_values=True):
        if path in _WHOLE_TELEGRAM_ACCOUNT:
            raise telegram.whole_account_error(file.name)
        steps = path.split(".")
        if len(steps) > _MAX_DEPTH or (listed and "item" not in steps[:-1] and event == "end_map"):
            break
        if event == "map_key" and len(keys) < _KEYS_REMEMBERED:
            keys[value] = None
        if event == "map_key" and records.find_columns([value], file).text is not None:
            at_the_top |= not path
            listed += [path] * (steps[-1] == "item")
    if not (listed or at_the_top):
        raise records.missing_column(file, list(keys)) if keys else _no_objects(file)
    return min(listed, key=len, default="")


def _no_objects(file: TextFile) -> UnreadableFileError:
    return UnsupportedFileError(file.name, f"holds no JSON objects. {_EXAMPLE}")


def _read_records(file: TextFile, items: Iterable[_Record], kind: str) -> Reading:
    collector = Collector(file.name)
    getters: dict[tuple[str, ...], itemgetter[Any]] = {}
    for item in items:
        if (getter := getters.get(keys := tuple(item))) is None:
            places = records.find_columns(keys, file)
            getter = getters[keys] = itemgetter(*(-1 if at is None else at for at in places))
        text, author, when, message_id, author_id, bot = getter([*item.values(), ""])
        if type(author) is dict:
            bot, author_id = author.get("bot") or author.get("isBot"), author.get("id")
            author = author.get("username") or author.get("name") or author.get("screen_name")
        if bot and records.is_true(bot):
            collector.skipped[BOT] += 1
        elif type(text) in (dict, list):
            raise UnreadableFileError(file.name, f"has a text that is not a string. {_EXAMPLE}")
        else:
            collector.add(
                *[
                    cell if type(cell) is str else "" if cell is None else str(cell)
                    for cell in (text, author, when, message_id, author_id)
                ]
            )
    headings = list(dict.fromkeys(chain.from_iterable(getters)))
    if collector.skipped[NO_TEXT] and records.find_columns(headings, file).text is None:
        raise records.missing_column(file, headings)
    if discord.kind_of(headings) == discord.PACKAGE:
        return discord.finish(collector, discord.PACKAGE, "json")
    return records.finish(collector, file, headings, kind)
