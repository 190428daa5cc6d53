"""Saved models, in chunks small enough that writing one never holds up another channel."""

import asyncio
import hashlib
from functools import partial

from bot.storage.database import Database, as_json
from bot.storage.tables.channels import Pool, State

_CHUNK_BYTES = 1 << 20
# Every change of permissions can make a new pool, and nothing else would retire the old ones.
_OVERLAPPING_POOLS_KEPT = 4


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database
        # A snapshot that a power cut loses is simply made again.
        self._write = partial(database.write, durable=False)

    async def load(self, pool: Pool) -> bytes | None:
        """Return a model's snapshot. The bytes may be damaged."""
        chunks = await self._database.read(
            """SELECT snapshot_chunks.id
               FROM snapshots JOIN snapshot_chunks ON snapshot_id = snapshots.id
               WHERE channel_id = ? AND state = 'ready' ORDER BY snapshot_chunks.id""",
            _owner(pool),
        )
        parts = []
        for (chunk_id,) in chunks:
            [(data,)] = await self._database.read(
                "SELECT data FROM snapshot_chunks WHERE id = ?", chunk_id
            )
            parts.append(data or b"")
        return await asyncio.to_thread(b"".join, parts) if chunks else None

    async def save(self, pool: Pool, state: State, data: bytes) -> None:
        """Replace a model's snapshot.

        Every step checks that nothing was forgotten since, so no forgotten word is written back.
        """
        channel_ids = as_json(pool.channel_ids)
        async with self._database.transaction(durable=False) as transaction:
            started = await transaction.run(
                """INSERT INTO snapshots (channel_id, state) SELECT ?, 'loading' WHERE ? = (
                       SELECT sum(forgot_at) FROM channels JOIN json_each(?) ON channels.id = value)
                   RETURNING id""",
                *(_owner(pool), state.forgettings, channel_ids),
            )
            if not started:
                return
            [(snapshot_id,)] = started
            await transaction.run(
                "INSERT INTO snapshot_channels SELECT ?, value FROM json_each(?)",
                snapshot_id,
                channel_ids,
            )
        for start in range(0, len(data), _CHUNK_BYTES):
            await self._write(
                """INSERT INTO snapshot_chunks (snapshot_id, data)
                   SELECT id, ? FROM snapshots WHERE id = ? AND state = 'loading'""",
                data[start : start + _CHUNK_BYTES],
                snapshot_id,
            )
        await self._write(
            """UPDATE snapshots SET state = iif(id = ?2 AND state = 'loading', 'ready', 'stale')
               WHERE channel_id = ?1""",
            _owner(pool),
            snapshot_id,
        )
        if pool.is_conversation:
            await self._write(
                """UPDATE snapshots SET state = 'stale' WHERE id IN (
                       SELECT id FROM snapshots WHERE channel_id < 0 AND state = 'ready' AND id IN (
                           SELECT snapshot_id FROM snapshot_channels
                           WHERE channel_id IN (SELECT value FROM json_each(?)))
                       ORDER BY id DESC LIMIT -1 OFFSET ?)""",
                channel_ids,
                _OVERLAPPING_POOLS_KEPT,
            )


def _owner(pool: Pool) -> int:
    if not pool.is_conversation:
        return pool.channel_ids[0]
    return -1 - int.from_bytes(hashlib.sha256(as_json(pool.channel_ids).encode()).digest()[:7])
