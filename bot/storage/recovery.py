"""Carrying over into a restored database what was erased, or opted out of, after its backup.

Rows of words keep their IDs and are blanked, never deleted. So a blank row in the database that
is being replaced says exactly what to take out of any backup of it.
"""

from pathlib import Path

import msgspec

from bot.storage.database import Database
from bot.storage.messages import DELETED
from bot.storage.removals import remove

_REMOVED_AT_ONCE = 5000
_IDS_A_SECOND = 1_000_000

_CARRIED_OVER = (
    "REPLACE INTO guilds SELECT * FROM old.guilds",
    "UPDATE channels SET learning = 0 WHERE id IN (SELECT id FROM old.channels WHERE NOT learning)",
    "UPDATE snapshots SET state = 'stale' WHERE state IS NOT NULL",
)
_CARRIED_OVER_BY_ID = (
    f"""REPLACE INTO messages SELECT * FROM old.messages WHERE version = {DELETED}
        AND source_id IN (SELECT live_source FROM channels)""",
    # For a newer backup, should that be restored next.
    """INSERT INTO documents (id) SELECT id FROM old.documents
       WHERE source_id IS NULL AND id > (SELECT coalesce(max(id), 0) FROM main.documents)""",
    """INSERT INTO sources (id) SELECT id FROM old.sources WHERE coalesce(state, 'stale') = 'stale'
       AND id > (SELECT coalesce(max(id), 0) FROM main.sources)""",
)


class Recovery:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def attach(self, old: Path, key: str | None) -> bool:
        """Open the database that is being replaced, and return whether this is a copy of it."""
        await self._database.write("ATTACH ? AS old KEY ?", str(old), key or "")
        for statement in _CARRIED_OVER:
            await self._database.write(statement)
        return bool(await self._database.write("SELECT 1 FROM lineage NATURAL JOIN old.lineage"))

    async def forgotten_sources(self) -> list[tuple[int, int]]:
        """Return each one's channel and ID."""
        return await self._database.write(
            """SELECT channel_id, id FROM main.sources WHERE state = 'ready' AND id IN (
                   SELECT id FROM old.sources WHERE coalesce(state, 'stale') = 'stale')"""
        )

    async def remove_erased(self) -> int:
        """Remove the documents that have been blanked since, and return how many."""
        [(listed,)] = await self._database.write(
            """SELECT json_group_array(id) FROM main.documents WHERE source_id IS NOT NULL
               AND id IN (SELECT id FROM old.documents WHERE source_id IS NULL)"""
        )
        ids, removed = msgspec.json.decode(listed), 0
        for start in range(0, len(ids), _REMOVED_AT_ONCE):
            async with self._database.transaction() as transaction:
                removed += await remove(transaction, ids[start : start + _REMOVED_AT_ONCE])
        for statement in _CARRIED_OVER_BY_ID:
            await self._database.write(statement)
        return removed

    async def joined(self) -> list[tuple[int, int]]:
        return await self._database.write("SELECT guild_id, user_id FROM old.joined")

    async def detach(self) -> None:
        await self._database.write("DETACH old")

    async def skip_ids(self) -> None:
        """Go on from IDs that the clock gives, which no replaced database can have reached."""
        for table in ("documents", "sources"):
            await self._database.write(
                f"""INSERT INTO {table} (id)
                    SELECT max(coalesce(max(id), 0) + 1, unixepoch() * ?) FROM {table}""",
                _IDS_A_SECOND,
            )
