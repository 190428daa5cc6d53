"""The quirks of other chat apps whose JSON is otherwise read like any list of messages."""

from collections.abc import Collection, Sequence
from typing import Any

from corpus_engine.document import Service
from corpus_engine.readers.reading import BOT, SYSTEM

_SLACK_NOTICES = ("channel_", "group_", "pinned_", "unpinned_", "reminder_", "bot_", "tombstone")


def service_of(keys: Collection[str]) -> Service | None:
    return "slack" if is_slack(keys) else "messenger" if is_messenger(keys) else None


def is_slack(keys: Collection[str]) -> bool:
    return "ts" in keys and ("subtype" in keys or "bot_id" in keys or {"type", "user"} <= set(keys))


def slack_reason(message: dict[str, Any]) -> str | None:
    """Return why a message is to be skipped, if it is."""
    if message.get("bot_id") or message.get("subtype") == "bot_message":
        return BOT
    return SYSTEM if str(message.get("subtype")).startswith(_SLACK_NOTICES) else None


def is_messenger(keys: Collection[str]) -> bool:
    return "sender_name" in keys and "timestamp_ms" in keys


def mended(cells: Sequence[str]) -> list[str]:
    """Messenger and Instagram write each byte of UTF-8 as a character of its own."""
    return [cell if cell.isascii() else _as_utf8(cell) for cell in cells]


def _as_utf8(text: str) -> str:
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text
