"""Telegram Desktop's JSON export of one chat."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.reading import BOT, MEDIA, SYSTEM, Reading

_ATTACHMENTS = {
    "photo",
    "file",
    "media_type",
    "poll",
    "location_information",
    "contact_information",
}


def whole_account_error(name: str) -> UnreadableFileError:
    return UnreadableFileError(
        name,
        "is a whole Telegram account, private chats included. Open the one chat in Telegram "
        "Desktop, choose Export chat history as JSON, and use that result.json.",
    )


def read_messages(messages: Iterable[Mapping[str, Any]], collector: Collector) -> Reading:
    collector.add_rows(_rows(messages, collector.skipped))
    return collector.reading("telegram", "telegram", is_chat=True)


def _rows(messages: Iterable[Mapping[str, Any]], skipped: Counter[str]) -> Iterator[list[str]]:
    for message in messages:
        text = message.get("text") or ""
        if isinstance(text, list):
            text = "".join(part if isinstance(part, str) else part.get("text", "") for part in text)
        if message.get("type") != "message":
            skipped[SYSTEM] += 1
        elif message.get("via_bot"):
            skipped[BOT] += 1
        elif "forwarded_from" in message:
            skipped["forwarded"] += 1
        elif not text and _ATTACHMENTS & message.keys():
            skipped[MEDIA] += 1
        else:
            when = message.get("date_unixtime") or message.get("date")
            found = (message.get("from"), when, message.get("id"), message.get("from_id"))
            yield [text, *(str(value or "") for value in found)]
