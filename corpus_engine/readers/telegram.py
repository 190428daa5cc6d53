"""Telegram Desktop's JSON export of one chat."""

from collections.abc import Iterable, Mapping
from typing import Any

from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.reading import BOT, MEDIA, SYSTEM, Collector, Reading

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
    for message in messages:
        text = message.get("text") or ""
        if isinstance(text, list):
            text = "".join(part if isinstance(part, str) else part.get("text", "") for part in text)
        if message.get("type") != "message":
            collector.skipped[SYSTEM] += 1
        elif message.get("via_bot"):
            collector.skipped[BOT] += 1
        elif "forwarded_from" in message:
            collector.skipped["forwarded"] += 1
        elif not text and _ATTACHMENTS & message.keys():
            collector.skipped[MEDIA] += 1
        else:
            when = message.get("date_unixtime") or message.get("date")
            found = (message.get("from"), when, message.get("id"), message.get("from_id"))
            collector.add(text, *(str(value or "") for value in found))
    return collector.reading("telegram", is_chat=True)
