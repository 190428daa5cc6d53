"""The text itself.

Rows cross into and out of SQLite as one JSON value a batch. Row by row, the driver would give up
the GIL at each one, and crawl whenever another thread is busy.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from itertools import compress
from typing import NamedTuple

import msgspec

from bot.storage.database import Database, Transaction
from bot.storage.removals import remove
from corpus_engine.document import Document

BATCH_ROWS = 5000


class Page(NamedTuple):
    """Documents, and the IDs of their rows."""

    ids: list[int]
    documents: list[Document]

    def extend(self, more: "Page") -> None:
        self.ids.extend(more.ids)
        self.documents.extend(more.documents)

    def where(self, keep: Callable[[Document], bool]) -> "Page":
        kept = list(map(keep, self.documents))
        return Page(list(compress(self.ids, kept)), list(compress(self.documents, kept)))


_decode_page = msgspec.json.Decoder(Page).decode


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, source_id: int, documents: list[Document]) -> range:
        """Add to a source that is on its way in, and return the rows' IDs.

        Nothing is added once it has been abandoned, when nothing would ever blank it.
        """
        rows = await asyncio.to_thread(msgspec.json.encode, documents)
        async with self._database.transaction() as transaction:
            loading = await transaction.run(
                """SELECT live_source FROM sources JOIN channels ON channels.id = channel_id
                   WHERE sources.id = ? AND state = 'loading'""",
                source_id,
            )
            if not loading:
                return range(0)
            [(live_source,)] = loading
            last = await append(transaction, rows, source_id)
            ids = range(last + 1 - len(documents), last + 1)
            if live_source:
                # The channel's own word on a message wins, however recently it came.
                overtaken = await transaction.run(
                    """SELECT documents.id FROM documents CROSS JOIN messages
                       ON messages.source_id = ? AND messages.id = CAST(message_id AS INTEGER)
                       WHERE documents.id >= ?""",
                    live_source,
                    ids.start,
                )
                await remove(transaction, [document_id for (document_id,) in overtaken])
        return ids

    async def pages(self, source_id: int, after: int = 0) -> AsyncIterator[Page]:
        """Yield a source's documents in order, through short reads."""
        while True:
            [(rows, count)] = await self._database.read(
                """SELECT json_array(json_group_array(id), json_group_array(
                       json_array(text, author, time, message_id, author_id, stamp))), count(*)
                   FROM (SELECT * FROM documents WHERE source_id = ? AND id > ? ORDER BY id LIMIT ?)
                """,
                source_id,
                after,
                BATCH_ROWS,
            )
            if count:
                yield (page := await asyncio.to_thread(_decode_page, rows))
                after = page.ids[-1]
            if count < BATCH_ROWS:
                return


async def append(transaction: Transaction, rows: str | bytes, source_id: int | None = None) -> int:
    """Insert a JSON list of documents, and return the last one's ID.

    With no source given, each has its own after its fields.
    """
    await transaction.run(
        """INSERT INTO documents (source_id, text, author, time, message_id, author_id, stamp)
           SELECT coalesce(?2, value ->> 6), value ->> 0, value ->> 1, value ->> 2, value ->> 3,
                  value ->> 4, value ->> 5
           FROM jsonb_each(CAST(?1 AS TEXT))""",
        rows,
        source_id,
    )
    [(last,)] = await transaction.run("SELECT last_insert_rowid()")
    return int(last)
