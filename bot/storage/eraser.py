"""Blanking what is stale, in small transactions. After a crash it carries on where it stopped."""

from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.documents import BATCH_ROWS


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
        _Child(
            "documents", "source_id", ("text", "author", "time", "message_id", "author_id", "stamp")
        ),
        _Child("authors", "source_id", key="name_id"),
        _Child("names", "source_id", ("name",)),
        _Child("messages", "source_id", key="source_id, id"),
        _Child("source_totals", "source_id", key="source_id"),
    ],
    "snapshots": [_Child("snapshot_chunks", "snapshot_id", ("data",), rows_at_once=1)],
}


class Eraser:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def abandon_unfinished(self) -> None:
        """Give up on whatever the last run was still writing."""
        for table in _CHILDREN:
            await self._database.write(
                f"UPDATE {table} SET state = 'stale' WHERE state = 'loading'"
            )

    async def erase(self, channel_id: int | None = None) -> bool:
        """Blank one channel's stale rows, or all. Return whether the log is clear of them too."""
        owned = "channel_id IS NOT NULL" if channel_id is None else f"channel_id = {channel_id:d}"
        for table, children in _CHILDREN.items():
            stale = f"SELECT id FROM {table} WHERE {owned} AND state = 'stale'"
            for (parent_id,) in await self._database.read(stale):
                for child in children:
                    await self._clear(child, parent_id)
                async with self._database.transaction() as transaction:
                    blanked = _blanked(*_PARENT_COLUMNS[table])
                    await transaction.run(f"UPDATE {table} SET {blanked} WHERE id = ?", parent_id)
                    transaction.mark_blanked()
        return await self._database.empty_log()

    async def _clear(self, child: _Child, parent_id: int) -> None:
        remaining = f"SELECT {child.key} FROM {child.table} WHERE {child.parent_column} = ? LIMIT ?"
        clear = (
            f"UPDATE {child.table} SET {_blanked(child.parent_column, *child.words)}"
            if child.words
            else f"DELETE FROM {child.table}"
        )
        while await self._database.read(remaining, parent_id, 1):
            await self._database.write(
                f"{clear} WHERE ({child.key}) IN ({remaining})", parent_id, child.rows_at_once
            )


def _blanked(*columns: str) -> str:
    return ", ".join(f"{column} = NULL" for column in columns)
