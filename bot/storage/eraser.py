"""Blanking what is stale, in small transactions. After a crash it carries on where it stopped."""

from typing import NamedTuple

import msgspec

from bot.storage.database import Database, DatabaseError
from bot.storage.errors import is_damage
from bot.storage.retry_queue import RetryQueue
from bot.storage.tables.columns import COLUMNS, blanked
from bot.storage.tables.documents import BATCH_ROWS
from bot.storage.tables.duplicates import detach


class _Child(NamedTuple):
    """A table under a source or a snapshot. One with no `words` can simply lose its rows."""

    table: str
    parent_column: str
    words: tuple[str, ...] = ()
    key: str = "id"
    rows_at_once: int = BATCH_ROWS


_PARENT_COLUMNS = {
    "sources": ("channel_id", "state", "name", "digest", "added_at"),
    "snapshots": ("channel_id", "state", "revision"),
}
_CHILDREN = {
    "sources": [
        _Child("duplicates", "source_id", key="document_id"),
        _Child("documents", "source_id", COLUMNS),
        _Child("authors", "source_id", key="name_id"),
        _Child("names", "source_id", ("name",)),
        _Child("messages", "source_id", key="source_id, id"),
        _Child("source_totals", "source_id", key="source_id"),
    ],
    "snapshots": [
        _Child("snapshot_chunks", "snapshot_id", ("data",), rows_at_once=1),
        _Child("snapshot_channels", "snapshot_id", key="snapshot_id, channel_id"),
    ],
}


class Eraser:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.retries = RetryQueue()

    async def abandon_unfinished(self) -> None:
        """Give up on whatever the last run was still writing."""
        for table in _CHILDREN:
            await self._database.write(
                f"UPDATE {table} SET state = 'stale' WHERE state = 'loading'"
            )

    async def erase(self, channel_id: int | None = None) -> bool:
        """Blank one channel's stale rows, or all. Return whether the log is clear of them too."""
        await self.retries.flush()
        damage = None
        # A pool's snapshot, under a negative ID, may hold any channel's text.
        own = f"(channel_id = {channel_id or 0:d} OR channel_id < 0)"
        owned = "channel_id IS NOT NULL" if channel_id is None else own
        for table in _CHILDREN:
            stale = f"SELECT id FROM {table} WHERE {owned} AND state = 'stale'"
            for (parent_id,) in await self._database.read(stale):
                try:
                    await self._blank(table, parent_id)
                except DatabaseError as error:
                    if not is_damage(error):
                        raise
                    damage = error  # which is no reason to keep the rest
        is_clear = await self._database.empty_log()
        if damage:
            raise damage
        return is_clear

    async def _blank(self, table: str, parent_id: int) -> None:
        for child in _CHILDREN[table]:
            await self._clear(child, parent_id)
        async with self._database.transaction() as transaction:
            blanks = blanked(*_PARENT_COLUMNS[table])
            await transaction.run(f"UPDATE {table} SET {blanks} WHERE id = ?", parent_id)
            transaction.mark_blanked()

    async def _clear(self, child: _Child, parent_id: int) -> None:
        remaining = f"SELECT {child.key} FROM {child.table} WHERE {child.parent_column} = ? LIMIT ?"
        clear = (
            f"UPDATE {child.table} SET {blanked(child.parent_column, *child.words)}"
            if child.words
            else f"DELETE FROM {child.table}"
        )
        while await self._database.read(remaining, parent_id, 1):
            async with self._database.transaction() as transaction:
                some = (parent_id, child.rows_at_once)
                if child.table == "documents":  # whose messages other sources may hold too
                    [(ids,)] = await transaction.run(
                        f"SELECT json_group_array(id) FROM ({remaining})", *some
                    )
                    await detach(transaction, msgspec.json.decode(ids))
                await transaction.run(f"{clear} WHERE ({child.key}) IN ({remaining})", *some)
