"""The text itself.

Rows cross into and out of SQLite as one JSON value a batch. Row by row, the driver would give up
the GIL at each one, and crawl whenever another thread is busy.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import compress, pairwise, repeat
from operator import attrgetter, is_not
from typing import NamedTuple

import msgspec

from bot.storage.database import Database, Transaction, as_json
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

    async def add(self, source_id: int, parts: list[list[Document]]) -> AsyncIterator[range]:
        """Add to a source that is on its way in, and yield the IDs of each part's rows.

        A part is one transaction, during which the next is encoded.
        """
        loop = asyncio.get_running_loop()
        encodings = (loop.run_in_executor(None, _encoded, part) for part in [*parts, []])
        for current, _ in pairwise(encodings):
            yield await self._add(source_id, *await current)

    async def _add(self, source_id: int, total: int, rows: bytes, filled: list[bool]) -> range:
        """Nothing is added once it has been abandoned, when nothing would ever blank it."""
        async with self._database.transaction(durable=False) as transaction:
            loading = await transaction.run(
                """SELECT live_source FROM sources JOIN channels ON channels.id = channel_id
                   WHERE sources.id = ? AND state = 'loading'""",
                source_id,
            )
            if not loading:
                return range(0)
            [(live_source,)] = loading
            last = await append(transaction, rows, source_id, filled)
            ids = range(last + 1 - total, last + 1)
            if live_source:
                # The channel's own word on a message wins, however recently it came.
                overtaken = await transaction.run(
                    """SELECT documents.id FROM documents CROSS JOIN messages
                       ON messages.source_id = ? AND messages.id = CAST(message_id AS INTEGER)
                       WHERE documents.id >= ? AND (version > 0 OR EXISTS (
                           SELECT 1 FROM documents AS heard WHERE length(heard.message_id) >= 17
                           AND CAST(heard.message_id AS INTEGER) = +messages.id
                           AND +heard.source_id = messages.source_id))""",
                    live_source,
                    ids.start,
                )
                await remove(transaction, [document_id for (document_id,) in overtaken])
        return ids

    async def pages(self, source_id: int, after: int = 0) -> AsyncIterator[Page]:
        """Yield a source's documents in order, through short reads."""
        while True:
            page = await self._page(
                "SELECT * FROM documents WHERE source_id = ? AND id > ? ORDER BY id LIMIT ?",
                *(source_id, after, BATCH_ROWS),
            )
            if page.ids:
                after = page.ids[-1]
                yield page
            if len(page.ids) < BATCH_ROWS:
                return

    async def at(self, source_id: int, places: list[float]) -> Page:
        """Return the documents that are about so far through a source, from 0 to 1."""
        return await self._page(
            """WITH span (low, high) AS MATERIALIZED (
                   SELECT (SELECT min(id) FROM documents WHERE source_id = ?1),
                          (SELECT max(id) FROM documents WHERE source_id = ?1))
               SELECT * FROM documents WHERE length(text) < 20000 AND id IN (
                   SELECT (SELECT min(id) FROM documents WHERE source_id = ?1
                           AND id >= low + CAST(value * (high - low + 1) AS INTEGER))
                   FROM span, json_each(?2))""",
            source_id,
            as_json(places),
        )

    async def holds(self, document_id: int) -> bool:
        return bool(
            await self._database.read(
                """SELECT 1 FROM documents JOIN sources ON sources.id = source_id
                   WHERE documents.id = ? AND state = 'ready'""",
                document_id,
            )
        )

    async def _page(self, query: str, *parameters: object) -> Page:
        [(rows,)] = await self._database.read(
            f"""SELECT json_array(json_group_array(id), json_group_array(
                    json_array(text, author, time, message_id, author_id, stamp)))
                FROM ({query})""",
            *parameters,
        )
        return await asyncio.to_thread(_decode_page, rows)


def _encoded(documents: list[Document]) -> tuple[int, bytes, list[bool]]:
    """Also tell which fields any of them has, since SQLite is slow to extract even a null."""
    columns = (map(attrgetter(field), documents) for field in Document.__struct_fields__)
    filled = [any(map(is_not, column, repeat(None))) for column in columns]
    return len(documents), msgspec.json.encode(documents), filled


async def append(
    transaction: Transaction,
    rows: str | bytes,
    source_id: int | None = None,
    filled: Sequence[bool] = (True,) * len(Document.__struct_fields__),
) -> int:
    """Insert a JSON list of documents, and return the last one's ID.

    With no source given, each has its own after its fields.
    """
    values = ", ".join(f"value ->> {at}" if wanted else "NULL" for at, wanted in enumerate(filled))
    await transaction.run(
        f"""INSERT INTO documents (source_id, text, author, time, message_id, author_id, stamp)
            SELECT coalesce(?2, value ->> 6), {values} FROM jsonb_each(CAST(?1 AS TEXT))""",
        rows,
        source_id,
    )
    [(last,)] = await transaction.run("SELECT last_insert_rowid()")
    return int(last)
