"""Slack's JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents import json
from corpus_engine.readers.reading import BOT, SYSTEM
from corpus_engine.readers.text_file import TextFile

_NOTICES = ("channel_", "group_", "pinned_", "unpinned_", "reminder_", "bot_", "tombstone")


def read(file: TextFile) -> Collector | None:
    keys = json.first_keys(file)
    if {"ts", "text"} <= keys and ({"subtype", "bot_id"} & keys or {"type", "user"} <= keys):
        return json.read_messages(file, "slack", _rows)
    return None


def _rows(messages: Iterable[json.Record], skipped: Counter[str]) -> Iterator[list[str]]:
    for message in messages:
        if message.get("bot_id") or message.get("subtype") == "bot_message":
            skipped[BOT] += 1
        elif str(message.get("subtype")).startswith(_NOTICES):
            skipped[SYSTEM] += 1
        else:
            yield [str(message.get(key) or "") for key in ("text", "user", "ts")]
