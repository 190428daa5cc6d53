"""Blanking what is stale, in small transactions. After a crash it carries on where it stopped."""

from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.documents import BATCH_ROWS


class _Child(NamedTuple):
    table: str
    parent_column: str
    columns: tuple[str, ...]
    rows_at_once: int


_PARENT_COLUMNS = {
    "sources": ("channel_id", "state", "name", "digest", "documents", "bytes", "added_at"),
    "snapshots": ("channel_id", "state", "revision"),
}
_CHILDREN = {
    "sources": [
        _Child(
            "documents",
            "source_id",
            ("text", "author", "time", "message_id", "author_id", "stamp"),
            BATCH_ROWS,
        ),
        _Child("authors", "source_id", ("name", "documents"), BATCH_ROWS),
    ],
    "snapshots": [_Child("snapshot_chunks", "snapshot_id", ("data",), 1)],
}


class Eraser:
    def __init__(self, database: Database) -> None:
        self._database = database
        # The last run may have stopped between blanking and emptying the log.
        self._blanked, self._flushed = 1, 0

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
                    await self._blank_children(child, parent_id)
                await self._database.write(
                    f"UPDATE {table} SET {_blanked(*_PARENT_COLUMNS[table])} WHERE id = ?",
                    parent_id,
                )
                self._blanked += 1
        if channel_id is None and self._blanked == self._flushed:
            return True
        blanked = self._blanked
        if emptied := await self._database.empty_log():
            self._flushed = blanked
        return emptied

    async def _blank_children(self, child: _Child, parent_id: int) -> None:
        remaining = f"SELECT id FROM {child.table} WHERE {child.parent_column} = ? LIMIT ?"
        while await self._database.read(remaining, parent_id, 1):
            await self._database.write(
                f"""UPDATE {child.table} SET {_blanked(child.parent_column, *child.columns)}
                    WHERE id IN ({remaining})""",
                parent_id,
                child.rows_at_once,
            )


def _blanked(*columns: str) -> str:
    return ", ".join(f"{column} = NULL" for column in columns)
