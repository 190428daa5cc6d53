"""Who wrote a document, and when, as numbers that hold no text."""

import hashlib
import re

from corpus_engine.document import Document
from corpus_engine.names import folded

_DISCORD_EPOCH_MS = 1_420_070_400_000
_DISCRIMINATOR = re.compile(r"#\d{4}$")
_SNOWFLAKE = re.compile(r"[1-9][0-9]{16,17}|[1-8][0-9]{18}")


def discord_id(written: str | None) -> int | None:
    """Shorter IDs, such as Telegram's, are some other service's."""
    return int(written) if written and _SNOWFLAKE.fullmatch(written) else None


def who(name: str | None, author_id: str | None = None) -> int:
    """Return an author's Discord ID or, with none, a negative digest of their name."""
    if user_id := discord_id(author_id):
        return user_id
    digest = hashlib.sha256(_DISCRIMINATOR.sub("", folded(name or "")).encode()).digest()
    return -1 - int.from_bytes(digest[:7])


def author_key(name: str, author: int) -> str:
    """Return what a model calls an author. A member stays the same one under a new name."""
    return f"<@{author}>" if author > 0 else name


def snowflake_at(seconds: float) -> int:
    return max(0, round(1000 * seconds) - _DISCORD_EPOCH_MS) << 22


def moment(document: Document) -> int | None:
    """Return when a document was written, as a snowflake."""
    if message_id := discord_id(document.id):
        return message_id
    return None if document.time is None else snowflake_at(document.time)
