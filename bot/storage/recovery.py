"""Carrying over into a restored database what was erased, or opted out of, after its backup.

Rows of words keep their IDs and are blanked, never deleted. So a blank row in the database that
is being replaced says exactly what to take out of any backup of it.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgspec

from bot.storage.database import Database, DatabaseError
from bot.storage.tables.messages import DELETED

_IDS_A_SECOND = 1_000_000

_CARRIED_OVER = (
    "REPLACE INTO guilds SELECT * FROM old.guilds",
    """UPDATE channels SET learning = channels.learning AND later.learning,
           ngram_order = later.ngram_order, reply_chance = later.reply_chance, share = later.share
       FROM old.channels AS later WHERE later.id = channels.id""",
    "DELETE FROM links",
    "INSERT INTO links SELECT * FROM old.links",
    "INSERT INTO scores SELECT * FROM old.scores",
    "UPDATE snapshots SET state = 'stale' WHERE state IS NOT NULL",
)
_ROUND_TABLES = ("rounds", "picks", "asked")
_CARRIED_OVER_BY_ID = (
    *(f"INSERT INTO {table} SELECT * FROM old.{table}" for table in _ROUND_TABLES),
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

    async def withdraw_consents(self) -> None:
        """Scores go too, since only the database being replaced can tell which were erased."""
        for table in ("joined", "scores", *_ROUND_TABLES):
            await self._database.write(f"DELETE FROM {table}")
        await self._database.write("UPDATE links SET accepted = 0")
        # The run may have been cancelled since, or its messages forgotten.
        await self._database.write(
            "UPDATE history_jobs SET job = json_remove(job, '$.backfill_until')"
        )

    @asynccontextmanager
    async def beside(self, old: Path, key: str | None) -> AsyncIterator[bool]:
        """Take the settings of the database being replaced. Tell whether this is a copy of it."""
        write = self._database.write
        await write("ATTACH ? AS old KEY ?", str(old), key or "")
        try:
            for statement in _CARRIED_OVER:
                await write(statement)
            yield bool(await write("SELECT 1 FROM lineage NATURAL JOIN old.lineage"))
        finally:
            with suppress(DatabaseError):  # damage has already cost the connection
                await write("DETACH old")

    async def forgotten_sources(self) -> list[tuple[int, int]]:
        """Return each one's channel and ID."""
        return await self._database.write(
            """SELECT channel_id, id FROM main.sources WHERE state = 'ready' AND id IN (
                   SELECT id FROM old.sources WHERE coalesce(state, 'stale') = 'stale')"""
        )

    async def blanked_since(self) -> list[int]:
        [(ids,)] = await self._database.write(
            """SELECT json_group_array(id) FROM main.documents WHERE source_id IS NOT NULL
               AND id IN (SELECT id FROM old.documents WHERE source_id IS NULL)"""
        )
        return msgspec.json.decode(ids, type=list[int])

    async def keep_erasures(self) -> None:
        for statement in _CARRIED_OVER_BY_ID:
            await self._database.write(statement)

    async def skip_ids(self) -> None:
        """Go on from IDs that the clock gives, which no replaced database can have reached."""
        for table in ("documents", "sources"):
            await self._database.write(
                f"""INSERT INTO {table} (id)
                    SELECT max(coalesce(max(id), 0) + 1, unixepoch() * ?) FROM {table}""",
                _IDS_A_SECOND,
            )
