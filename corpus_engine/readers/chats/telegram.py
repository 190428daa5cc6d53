"""Telegram Desktop's JSON export of one chat."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from corpus_engine.errors import WholeAccountError
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents import json
from corpus_engine.readers.reading import BOT, MEDIA, SYSTEM
from corpus_engine.readers.text_file import TextFile

_KEYS = {"type", "text", "date", "id"}
_WHOLE_ACCOUNT = re.compile(
    r'"about": ?"Here is the data you requested|"personal_information": ?\{'
    r'|"(?:chats|contacts|frequent_contacts)": ?\{\s*+"(?:about|list)"'
)
_ATTACHMENTS = {
    "photo",
    "file",
    "media_type",
    "poll",
    "location_information",
    "contact_information",
}


def whole_account_error(name: str) -> WholeAccountError:
    return WholeAccountError(
        name,
        "is a whole Telegram account, private chats included. Open the one chat in Telegram "
        "Desktop, choose Export chat history as JSON, and use that result.json.",
    )


def read(file: TextFile) -> Collector | None:
    if not json.is_one_object(file):
        return None
    if _WHOLE_ACCOUNT.search(file.head):
        raise whole_account_error(file.name)
    return json.read_messages(file, "telegram", _rows) if json.first_keys(file) >= _KEYS else None


def _rows(messages: Iterable[json.Record], skipped: Counter[str]) -> Iterator[list[str]]:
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
