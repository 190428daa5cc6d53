"""Who wrote a document, and when, as numbers that hold no text."""

import hashlib
import re

from corpus_engine.document import Document, Service
from corpus_engine.identity import discord_id, identity_of
from corpus_engine.names import folded

_DISCORD_EPOCH_MS = 1_420_070_400_000
_TAG = re.compile(r"#\d{4}$")


def who(name: str | None, author_id: str | None = None, service: Service | None = None) -> int:
    """Return an author's Discord ID or, with none, a negative digest of their identity."""
    identity = identity_of(name, author_id, service)
    return identity.member or _digest("\0".join(identity))


def by_username(username: str | None) -> int:
    """Return who someone is in a Discord export that has no IDs."""
    return who(username, service="discord")


def untagged_name(name: str | None) -> int:
    """Return what the tombstones of database format 2 have for a name: no service and no #1234."""
    return _digest(_TAG.sub("", folded(name or "")))


def author_key(author: int) -> str:
    """Return what a model calls an author, who then stays the same one under a new name."""
    return f"<@{author}>"


def snowflake_at(seconds: float) -> int:
    return max(0, round(1000 * seconds) - _DISCORD_EPOCH_MS) << 22


def seconds_at(snowflake: int) -> float:
    return ((snowflake >> 22) + _DISCORD_EPOCH_MS) / 1000


def moment(document: Document) -> int | None:
    """Return when a document was written, as a snowflake."""
    if message_id := discord_id(document.id):
        return message_id
    return None if document.time is None else snowflake_at(document.time)


def _digest(text: str) -> int:
    return -1 - int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])
