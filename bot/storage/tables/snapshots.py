"""Saved models, in chunks small enough that writing one never holds up another channel."""

import asyncio
from functools import partial

from bot.storage.database import Database

_CHUNK_BYTES = 1 << 20


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database
        # A snapshot that a power cut loses is simply made again.
        self._write = partial(database.write, durable=False)

    async def load(self, channel_id: int) -> tuple[int, bytes] | None:
        """Return the channel's snapshot and its revision. The bytes may be damaged."""
        chunks = await self._database.read(
            """SELECT revision, snapshot_chunks.id
               FROM snapshots JOIN snapshot_chunks ON snapshot_id = snapshots.id
               WHERE channel_id = ? AND state = 'ready' ORDER BY snapshot_chunks.id""",
            channel_id,
        )
        parts = []
        for _, chunk_id in chunks:
            [(data,)] = await self._database.read(
                "SELECT data FROM snapshot_chunks WHERE id = ?", chunk_id
            )
            parts.append(data or b"")
        return (chunks[0][0], await asyncio.to_thread(b"".join, parts)) if chunks else None

    async def save(self, channel_id: int, revision: int, data: bytes) -> None:
        """Replace the channel's snapshot.

        Every step checks that nothing was forgotten since, so no forgotten word is written back.
        """
        started = await self._write(
            """INSERT INTO snapshots (channel_id, state, revision)
               SELECT id, 'loading', ?2 FROM channels WHERE id = ?1 AND forgot_at <= ?2
               RETURNING id""",
            channel_id,
            revision,
        )
        if not started:
            return
        [(snapshot_id,)] = started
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
            channel_id,
            snapshot_id,
        )
