"""A channel's own messages: which are learned, and at which edit."""

from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from bot.storage.database import Database, Transaction, as_json
from bot.storage.tables.authors import Credit, credit
from bot.storage.tables.channels import mark_learned
from bot.storage.tables.documents import BATCH_ROWS, add_to_totals, append
from bot.storage.tables.duplicates import make_originals
from bot.storage.tables.removals import remove_messages, remove_rows, withdraw_from_models
from corpus_engine.document import Document

#: The version of a deleted message, which no edit can pass.
DELETED = 1e15


class Known(NamedTuple):
    """What is held of a message. One that has never been heard or read has no version."""

    version: float | None
    #: An upload can hold a message more than once.
    document_ids: tuple[int, ...]
    text: str | None
    #: Whether one of them is among the channel's own messages.
    is_learned: bool


class Learned(NamedTuple):
    channel_id: int
    source_id: int
    document: Document
    display_name: str
    renames: bool
    #: An uploaded row of the same message.
    original: int | None = None


@dataclass
class Changes:
    removed: list[int] = field(default_factory=list)
    learned: list[Learned] = field(default_factory=list)
    #: Rows for the `messages` table.
    versions: list[tuple[int, int, int, float]] = field(default_factory=list)
    #: The newest message in each channel.
    heard: dict[int, int] = field(default_factory=dict)


_HELD = """FROM documents JOIN sources ON sources.id = documents.source_id
           WHERE CAST(message_id AS INTEGER) = value ->> 1 AND length(message_id) >= 17
             AND +channel_id = value ->> 0 AND state != 'stale'"""
_LEARNED_BEFORE = """FROM messages CROSS JOIN documents
    ON CAST(message_id AS INTEGER) = +messages.id AND length(message_id) >= 17
    AND +documents.source_id = messages.source_id
    WHERE messages.source_id = ? AND messages.id < ?"""


class Messages:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def known(self, messages: list[tuple[int, int]]) -> list[Known]:
        """Look up messages, each given as its model's channel and its own ID."""
        [(rows,)] = await self._database.read(
            f"""SELECT json_group_array(json_array(
                    (SELECT version FROM channels JOIN messages ON source_id = live_source
                              WHERE channels.id = value ->> 0 AND messages.id = value ->> 1),
                    json((SELECT json_group_array(documents.id) {_HELD})),
                    (SELECT text {_HELD} ORDER BY documents.id DESC),
                    EXISTS (SELECT 1 {_HELD} AND +source_id =
                            (SELECT live_source FROM channels WHERE id = value ->> 0))))
                FROM jsonb_each(?)""",
            as_json(messages),
        )
        return msgspec.json.decode(rows, type=list[Known], strict=False)

    async def before(
        self, source_id: int, place_id: int, upper: int, lower: int, limit: int = -1
    ) -> list[int]:
        """Return the IDs between two others that are not known to be deleted, newest first."""
        return await self._ids(
            """WHERE source_id = ? AND place_id = ? AND id < ? AND id >= ? AND version < ?
               ORDER BY id DESC LIMIT ?""",
            *(source_id, place_id, upper, lower, DELETED, limit),
        )

    async def changed(self, source_id: int) -> list[int]:
        """Return the IDs of the messages that were edited or deleted."""
        return await self._ids(
            "INDEXED BY messages_changed WHERE source_id = ? AND version > 0", source_id
        )

    async def edited_since(self, source_id: int, time: float) -> dict[str, float]:
        """Return when each message that has been edited since a time last was, by its ID."""
        [(edits,)] = await self._database.read(
            """SELECT json_group_object(CAST(id AS TEXT), version)
               FROM messages INDEXED BY messages_changed
               WHERE source_id = ? AND version > 0 AND version >= ? AND version < ?""",
            *(source_id, time, DELETED),
        )
        return msgspec.json.decode(edits, type=dict[str, float])

    async def places(self, source_id: int) -> list[int]:
        """Return the channel and the threads that messages came from."""
        rows = await self._database.read(
            """WITH RECURSIVE places (id) AS (
                   SELECT 0 UNION ALL
                   SELECT (SELECT min(place_id) FROM messages
                           WHERE source_id = ?1 AND place_id > places.id)
                   FROM places WHERE id IS NOT NULL)
               SELECT id FROM places WHERE id AND EXISTS (
                   SELECT 1 FROM messages WHERE source_id = ?1 AND place_id = places.id
                   AND version < ?2)""",
            source_id,
            DELETED,
        )
        return [place_id for (place_id,) in rows]

    async def count_before(self, source_id: int, cutoff: int) -> int:
        """Count the learned messages before a snowflake, through short reads."""
        total = 0
        while cutoff:
            [(some, cutoff)] = await self._database.read(
                f"""SELECT count(*), min(id) FROM (
                    SELECT messages.id {_LEARNED_BEFORE} ORDER BY messages.id DESC LIMIT ?)""",
                *(source_id, cutoff, BATCH_ROWS),
            )
            total += some
        return total

    async def expire(self, source_id: int, cutoff: int, limit: int) -> int:
        """Remove some of the messages before a snowflake, and return how many. Uploads stay."""
        rows = await self._database.read(
            f"SELECT documents.id {_LEARNED_BEFORE} LIMIT ?", source_id, cutoff, limit
        )
        if not rows:
            return 0
        async with self._database.transaction() as transaction:
            await remove_rows(transaction, [document_id for (document_id,) in rows])
        return len(rows)

    async def _ids(self, condition: str, *parameters: object) -> list[int]:
        [(ids,)] = await self._database.read(
            f"SELECT json_group_array(id) FROM (SELECT id FROM messages {condition})",
            *parameters,
        )
        return msgspec.json.decode(ids, type=list[int])


async def apply(transaction: Transaction, changes: Changes) -> None:
    await remove_messages(transaction, changes.removed)
    if changes.learned:
        await _learn(transaction, changes.learned)
    await transaction.run(
        """INSERT OR REPLACE INTO messages
           SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM jsonb_each(?)""",
        as_json(changes.versions),
    )
    await transaction.run(
        """UPDATE channels SET heard = max(heard, value ->> 1)
           FROM jsonb_each(?) WHERE channels.id = value ->> 0""",
        as_json(list(changes.heard.items())),
    )


async def _learn(transaction: Transaction, learned: list[Learned]) -> None:
    rows = as_json([item.document for item in learned])
    ids = await append(transaction, rows, [item.source_id for item in learned])
    await add_to_totals(transaction, ids.start - 1)
    pairs = zip(ids, (item.original for item in learned), strict=True)
    if uploaded := [(row, original) for row, original in pairs if original]:
        await withdraw_from_models(transaction, await make_originals(transaction, uploaded))
    members: dict[tuple[int, int], Credit] = {}
    for item in learned:
        member = (item.source_id, int(item.document.author_id or 0))
        more = 1 + (members[member].documents if member in members else 0)
        members[member] = Credit(*member, item.display_name, more, renames=item.renames)
    await credit(transaction, list(members.values()))
    await mark_learned(transaction, [item.channel_id for item in learned])
