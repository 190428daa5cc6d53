"""What each channel has been trained on."""

from dataclasses import dataclass

import msgspec

from bot.storage.database import Database


@dataclass(frozen=True)
class Scope:
    """The channel that owns a model."""

    channel_id: int
    guild_id: int | None


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    digest: bytes
    documents: int
    bytes: int
    added_at: int


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def revision(self, channel_id: int) -> int:
        rows = await self._database.read("SELECT revision FROM channels WHERE id = ?", channel_id)
        return rows[0][0] if rows else 0

    async def ready(self, channel_id: int) -> list[Source]:
        """Return the channel's sources, oldest first."""
        rows = await self._database.read(
            """SELECT id, name, digest, documents, bytes, added_at FROM sources
               WHERE channel_id = ? AND state = 'ready' ORDER BY id""",
            channel_id,
        )
        return [Source(*row) for row in rows]

    async def any_ready(self, channel_id: int) -> bool:
        return bool(
            await self._database.read(
                "SELECT 1 FROM sources WHERE channel_id = ? AND state = 'ready' LIMIT 1", channel_id
            )
        )

    async def authors(self, channel_id: int, limit: int = -1) -> list[str]:
        """Return the channel's authors, most active first."""
        [(names,)] = await self._database.read(
            """SELECT json_group_array(name ORDER BY total DESC, name) FROM (
                   SELECT authors.name, sum(authors.documents) AS total
                   FROM sources JOIN authors ON source_id = sources.id
                   WHERE channel_id = ? AND state = 'ready' GROUP BY authors.name LIMIT ?)""",
            channel_id,
            limit,
        )
        return msgspec.json.decode(names, type=list[str])

    async def bytes_held(self, scope: Scope) -> int:
        """Return how much text a server or a DM has, counting what is still on its way in."""
        [(total,)] = await self._database.read(
            """SELECT total(bytes) FROM channels JOIN sources ON channel_id = channels.id
               WHERE (guild_id = ? OR channels.id = ?) AND state != 'stale'""",
            scope.guild_id,
            scope.channel_id,
        )
        return int(total)

    async def scope_of(self, channel_id: int) -> Scope | None:
        rows = await self._database.read(
            "SELECT id, guild_id FROM channels WHERE id = ?", channel_id
        )
        return Scope(*rows[0]) if rows else None

    async def begin(self, scope: Scope, name: str, digest: bytes, documents: int, size: int) -> int:
        """Add a source that nothing reads until it is finished, and return its ID."""
        async with self._database.transaction() as transaction:
            await transaction.run(
                """INSERT INTO channels (id, guild_id) VALUES (?, ?)
                   ON CONFLICT DO UPDATE SET guild_id = excluded.guild_id""",
                scope.channel_id,
                scope.guild_id,
            )
            [(source_id,)] = await transaction.run(
                """INSERT INTO sources (channel_id, state, name, digest, documents, bytes, added_at)
                   VALUES (?, 'loading', ?, ?, ?, ?, unixepoch()) RETURNING id""",
                scope.channel_id,
                name,
                digest,
                documents,
                size,
            )
        return int(source_id)

    async def finish(self, source_id: int, revision: int) -> bool:
        """Make a source count, unless it was abandoned or its channel has left this revision."""
        async with self._database.transaction() as transaction:
            finished = await transaction.run(
                """UPDATE sources SET state = 'ready' WHERE id = ? AND state = 'loading'
                   AND (SELECT revision FROM channels WHERE id = channel_id) = ?
                   RETURNING channel_id""",
                source_id,
                revision,
            )
            for (channel_id,) in finished:
                await transaction.run(_NEXT_REVISION, channel_id)
        return bool(finished)

    async def forget(self, channel_id: int, source_ids: list[int]) -> int:
        """Retire sources, and every snapshot that may hold them. Return how many documents went."""
        async with self._database.transaction() as transaction:
            retired = await transaction.run(
                """UPDATE sources SET state = 'stale'
                   WHERE channel_id = ? AND state IN ('loading', 'ready')
                     AND id IN (SELECT value FROM json_each(?)) RETURNING documents""",
                channel_id,
                msgspec.json.encode(source_ids).decode(),
            )
            await transaction.run(
                "UPDATE snapshots SET state = 'stale' WHERE channel_id = ?", channel_id
            )
            await transaction.run(_NEXT_REVISION, channel_id)
        return sum(documents for (documents,) in retired)


_NEXT_REVISION = "UPDATE channels SET revision = revision + 1 WHERE id = ?"
