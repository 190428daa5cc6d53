"""What each channel has been trained on."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from bot.storage.channels import Scope, mark_forgot, mark_learned, register
from bot.storage.database import Database, Transaction, as_json

#: A channel's own messages, a chat that may be from Discord, any other chat, or not a chat.
Kind = Literal["channel", "discord", "chat", "text"]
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


@dataclass(frozen=True)
class Source(Label):
    id: int
    channel_id: int
    added_at: int


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def ready(self, channel_id: int, limit: int = -1) -> list[Source]:
        """Return the channel's sources that hold anything, oldest first."""
        return await self._where(
            "channel_id = ? AND state = 'ready' AND documents ORDER BY id LIMIT ?",
            channel_id,
            limit,
        )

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

    async def forget(self, channel_id: int, source_ids: list[int]) -> int:
        """Retire sources, and return how many documents went."""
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
            if await transaction.run(
                """UPDATE channels SET live_source = NULL, missed_from = NULL
                   WHERE id = ? AND live_source IN (SELECT value FROM json_each(?)) RETURNING id""",
                channel_id,
                as_json(source_ids),
            ):
                await open_live_source(transaction, channel_id)
        return sum(documents for (documents,) in retired)

    async def _where(self, condition: str, *parameters: object) -> list[Source]:
        rows = await self._database.read(
            f"""SELECT name, digest, kind, quotable, documents, bytes, id, channel_id, added_at
                FROM sources JOIN source_totals ON source_id = id WHERE {condition}""",
            *parameters,
        )
        return [Source(*row) for row in rows]


_HELD = """FROM channels JOIN sources ON channel_id = channels.id
           JOIN source_totals ON source_id = sources.id WHERE state != 'stale'"""


async def open_live_source(transaction: Transaction, channel_id: int) -> None:
    """Give a channel a source for its own messages, unless it has one."""
    lacks_one = "SELECT 1 FROM channels WHERE id = ? AND live_source IS NULL"
    if await transaction.run(lacks_one, channel_id):
        label = Label(LIVE_NAME, b"", "channel", True, 0, 0)
        source_id = await _insert(transaction, channel_id, "ready", label)
        await transaction.run(
            "UPDATE channels SET live_source = ? WHERE id = ?", source_id, channel_id
        )


async def _insert(transaction: Transaction, channel_id: int, state: str, label: Label) -> int:
    [(source_id,)] = await transaction.run(
        """INSERT INTO sources (channel_id, state, name, digest, added_at)
           VALUES (?, ?, ?, ?, unixepoch()) RETURNING id""",
        *(channel_id, state, label.name, label.digest),
    )
    await transaction.run(
        "INSERT INTO source_totals VALUES (?, ?, ?, ?, ?)",
        *(source_id, label.kind, label.quotable, label.documents, label.bytes),
    )
    return int(source_id)
