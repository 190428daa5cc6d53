"""What each channel has been trained on."""

import time
from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Literal

from msgspec.json import decode

from bot.storage.database import Database, Transaction, as_json
from bot.storage.tables.authors import Credit, credit
from bot.storage.tables.channels import Pool, Scope, mark_forgot, mark_learned, register
from bot.storage.tables.columns import LISTED
from bot.storage.tables.documents import add_to_totals

#: A channel's own messages, an uploaded chat, any other file, pasted text or a library corpus.
Kind = Literal["channel", "chat", "text", "pasted", "library"]
LIVE_NAME = "channel messages"


@dataclass(frozen=True)
class Label:
    """What is known of a source before it is stored."""

    name: str
    digest: bytes
    kind: Kind
    #: Whether a game may show one of its documents.
    quotable: bool
    documents: int
    bytes: int
    #: In seconds since 1970.
    added_at: int
    #: Whether it counts in pooled models. None is a chat that awaits a manager's agreement.
    pooled: bool | None


@dataclass(frozen=True)
class Source(Label):
    id: int
    channel_id: int


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def ready(self, channel_id: int, limit: int = -1) -> list[Source]:
        """Return the channel's sources that hold anything, oldest first."""
        return await self._where(f"{_READY} LIMIT ?", channel_id, limit)

    async def of_pool(self, pool: Pool) -> list[Source]:
        """Return a model's sources, read as one value since a pool can have hundreds."""
        in_json = _FIELDS.replace("digest", "hex(digest)")
        [(rows,)] = await self._database.read(
            f"""SELECT json_group_array(json_array({in_json}) ORDER BY id)
                {_FROM} WHERE channel_id IN (SELECT value FROM json_each(?))
                AND state = 'ready' AND documents AND (pooled OR NOT ?)""",
            as_json(pool.channel_ids),
            pool.is_conversation,
        )
        return [Source(name, bytes.fromhex(digest), *rest) for name, digest, *rest in decode(rows)]

    async def agree_to_pool(self, source_ids: list[int]) -> None:
        async with self._database.transaction() as transaction:
            changed = await transaction.run(
                """UPDATE source_totals SET pooled = 1
                   WHERE pooled IS NULL AND source_id IN (SELECT value FROM json_each(?))
                   RETURNING (SELECT channel_id FROM sources WHERE id = source_id)""",
                as_json(source_ids),
            )
            await mark_learned(transaction, [channel_id for (channel_id,) in changed])

    async def ready_as_of(self, channel_id: int) -> tuple[list[Source], int]:
        """Return what `ready` does, and the newest row anywhere, both as of one instant."""
        rows = await self._database.read(
            f"SELECT (SELECT max(id) FROM documents), {_FIELDS} {_FROM} WHERE {_READY}", channel_id
        )
        return [Source(*row[1:]) for row in rows], rows[0][0] if rows else 0

    async def searchable(
        self, guild_id: int | None, channel_id: int | None, authors: Collection[int] = ()
    ) -> list[Source]:
        """Return the sources in a channel, a server or anywhere, even those still on their way in.

        Given authors, only the sources that hold something by one of them.
        """
        conditions = {
            "channel_id = ?2": channel_id,
            "channel_id IN (SELECT id FROM channels WHERE guild_id = ?1)": guild_id,
            """id IN (SELECT source_id FROM authors
                      WHERE who IN (SELECT value FROM json_each(?3)))""": authors,
        }
        chosen = [condition for condition, given in conditions.items() if given]
        # SQLite refuses a last parameter that the statement does not mention.
        return await self._where(
            " AND ".join([*chosen, "state != 'stale' AND ?3 IS NOT NULL ORDER BY id"]),
            guild_id,
            channel_id,
            as_json(list(authors)),
        )

    async def bytes_held(self, scope: Scope) -> int:
        """Return how much text a server or a DM has, counting what is still on its way in."""
        [(total,)] = await self._database.read(
            f"SELECT total(bytes) {_HELD} AND (guild_id = ? OR channels.id = ?)",
            scope.guild_id,
            scope.channel_id,
        )
        return int(total)

    async def guilds_holding(self, size: int) -> set[int]:
        """Return the servers that have at least this many bytes of text."""
        rows = await self._database.read(
            f"SELECT guild_id {_HELD} GROUP BY guild_id HAVING sum(bytes) >= ?", size
        )
        return {guild_id for (guild_id,) in rows}

    async def begin(self, scope: Scope, label: Label) -> int:
        """Add a source that nothing reads until it is finished, and return its ID."""
        async with self._database.transaction() as transaction:
            await register(transaction, scope)
            return await _insert(transaction, scope.channel_id, "loading", label)

    async def finish(self, source_id: int, known: Collection[int], last_tombstone: int) -> bool:
        """Make a source count, unless it was abandoned or there is news to check it against."""
        async with self._database.transaction() as transaction:
            finished = await transaction.run(
                """UPDATE sources SET state = 'ready' WHERE id = ?1 AND state = 'loading'
                   AND NOT EXISTS (SELECT 1 FROM tombstones WHERE id > ?3)
                   AND NOT EXISTS (
                       SELECT 1 FROM sources AS other JOIN source_totals ON source_id = other.id
                       WHERE other.channel_id = sources.channel_id AND other.state = 'ready'
                         AND kind != 'channel' AND other.id NOT IN (SELECT value FROM json_each(?2))
                   ) RETURNING channel_id""",
                source_id,
                as_json(list(known)),
                last_tombstone,
            )
            await mark_learned(transaction, [channel_id for (channel_id,) in finished])
        return bool(finished)

    async def forget(
        self, channel_id: int, source_ids: list[int], last_row: int | None = None
    ) -> int:
        """Retire sources, and return how many rows they had.

        The channel's own messages past `last_row` stay, in the source that takes over from theirs.
        """
        async with self._database.transaction() as transaction:
            retired = await transaction.run(
                """UPDATE sources SET state = 'stale'
                   WHERE channel_id = ? AND state != 'stale'
                     AND id IN (SELECT value FROM json_each(?))
                   RETURNING (SELECT documents FROM source_totals WHERE source_id = id)""",
                channel_id,
                as_json(source_ids),
            )
            await mark_forgot(transaction, [channel_id])
            live = "SELECT live_source FROM channels WHERE id = ?"
            for (old,) in await transaction.run(live, channel_id):
                if old in source_ids:
                    await transaction.run(
                        "UPDATE channels SET live_source = NULL, missed_from = NULL WHERE id = ?",
                        channel_id,
                    )
                    await open_live_source(transaction, channel_id)
                    [(new,)] = await transaction.run(live, channel_id)
                    if last_row is not None:
                        await _carry_over(transaction, old, new, last_row)
        return sum(documents for (documents,) in retired)

    async def _where(self, condition: str, *parameters: object) -> list[Source]:
        rows = await self._database.read(f"SELECT {_FIELDS} {_FROM} WHERE {condition}", *parameters)
        return [Source(*row) for row in rows]


_FIELDS = ", ".join(field.name for field in fields(Source))
_FROM = "FROM sources JOIN source_totals ON source_id = id"
_READY = "channel_id = ? AND state = 'ready' AND documents ORDER BY id"
_HELD = """FROM channels JOIN sources ON channel_id = channels.id
           JOIN source_totals ON source_id = sources.id WHERE state != 'stale'"""


async def open_live_source(transaction: Transaction, channel_id: int) -> None:
    """Give a channel a source for its own messages, unless it has one."""
    lacks_one = "SELECT 1 FROM channels WHERE id = ? AND live_source IS NULL"
    if await transaction.run(lacks_one, channel_id):
        label = Label(LIVE_NAME, b"", "channel", True, 0, 0, int(time.time()), pooled=True)
        source_id = await _insert(transaction, channel_id, "ready", label)
        await transaction.run(
            "UPDATE channels SET live_source = ? WHERE id = ?", source_id, channel_id
        )


async def _insert(transaction: Transaction, channel_id: int, state: str, label: Label) -> int:
    [(source_id,)] = await transaction.run(
        """INSERT INTO sources (channel_id, state, name, digest, added_at)
           VALUES (?, ?, ?, ?, ?) RETURNING id""",
        *(channel_id, state, label.name, label.digest, label.added_at),
    )
    await transaction.run(
        """INSERT INTO source_totals (source_id, kind, quotable, documents, bytes, pooled)
           VALUES (?, ?, ?, ?, ?, ?)""",
        *(source_id, label.kind, label.quotable, label.documents, label.bytes, label.pooled),
    )
    return int(source_id)


async def _carry_over(transaction: Transaction, old: int, new: int, last_row: int) -> None:
    """Copy a channel's newest messages to another source, since a row may not change its own."""
    later = "FROM documents WHERE source_id = ?1 AND id > ?3"
    members = await transaction.run(
        f"""SELECT ?2, who, name, total FROM (
                SELECT CAST(author_id AS INTEGER) AS member, count(*) AS total {later} GROUP BY 1)
            CROSS JOIN authors ON authors.source_id = ?1 AND who = member
            JOIN names ON names.id = name_id""",
        *(old, new, last_row),
    )
    if not members:
        return
    await credit(transaction, [Credit(*member) for member in members])
    await transaction.run(
        f"""INSERT INTO messages SELECT ?2, id, place_id, version FROM messages
            WHERE source_id = ?1 AND id IN (SELECT CAST(message_id AS INTEGER) {later})""",
        *(old, new, last_row),
    )
    [(newest,)] = await transaction.run("SELECT max(id) FROM documents")
    for statement in (
        f"""INSERT INTO documents (id, source_id, {LISTED})
            SELECT id + ?4, ?2, {LISTED} {later} ORDER BY id""",
        f"""UPDATE duplicates SET original_id = original_id + ?4
            WHERE original_id IN (SELECT id {later})""",
    ):
        await transaction.run(statement, old, new, last_row, newest - last_row)
    await add_to_totals(transaction, newest)
