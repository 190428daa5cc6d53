"""Members who have joined, and whose earlier messages are still to be looked for."""

from typing import NamedTuple

from bot.storage.database import Database, as_json
from bot.storage.tables.channels import Scope

_HAS_A_RUN = "SELECT channel_id FROM history_jobs WHERE job ->> 'backfill_until'"
_IN_BATCH = """WHERE channel_id = ?1 AND user_id IN (SELECT value FROM json_each(?2))
               AND place_id = ?3 AND before IS ?4"""


class Batch(NamedTuple):
    """Members who are looked for in one pass, and how far that has got."""

    channel_id: int
    user_ids: list[int]
    place_id: int
    before: int | None


class Backfills:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, guild_id: int, user_id: int) -> int:
        """Queue a member in each of a server's channels whose history has been read. Count them."""
        queued = await self._database.write(
            f"""REPLACE INTO backfills (channel_id, user_id)
                SELECT id, ? FROM channels WHERE guild_id = ? AND id IN ({_HAS_A_RUN})
                RETURNING channel_id""",
            user_id,
            guild_id,
        )
        return len(queued)

    async def waiting(self) -> list[Scope]:
        rows = await self._database.read(
            """SELECT id, guild_id, parent_id FROM channels
               WHERE id IN (SELECT channel_id FROM backfills)"""
        )
        return [Scope(*row) for row in rows]

    async def next_batch(self, channel_id: int) -> Batch | None:
        """Return the pass that is under way, or else everyone who is waiting."""
        rows = await self._database.read(
            """SELECT user_id, place_id, before FROM backfills WHERE channel_id = ?
               ORDER BY place_id DESC, before""",
            channel_id,
        )
        if not rows:
            return None
        position = rows[0][1:]
        return Batch(channel_id, [row[0] for row in rows if row[1:] == position], *position)

    async def advance(self, batch: Batch, place_id: int, before: int) -> Batch:
        """A member who has left and joined again meanwhile is no longer in the batch."""
        await self._change(
            f"UPDATE backfills SET place_id = ?5, before = ?6 {_IN_BATCH}", batch, place_id, before
        )
        return batch._replace(place_id=place_id, before=before)

    async def finish(self, batch: Batch) -> None:
        await self._change(f"DELETE FROM backfills {_IN_BATCH}", batch)

    async def clear(self, channel_id: int) -> None:
        await self._database.write("DELETE FROM backfills WHERE channel_id = ?", channel_id)

    async def _change(self, statement: str, batch: Batch, *more: int) -> None:
        known = (batch.channel_id, as_json(batch.user_ids), batch.place_id, batch.before)
        await self._database.write(statement, *known, *more)
