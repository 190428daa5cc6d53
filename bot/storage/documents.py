"""The text itself.

Rows cross into and out of SQLite as one JSON value a batch. Row by row, the driver would give up
the GIL at each one, and crawl whenever another thread is busy.
"""

import asyncio
from collections.abc import AsyncIterator

import msgspec

from bot.storage.database import Database
from corpus_engine.document import Document

BATCH_ROWS = 5000
_decode_documents = msgspec.json.Decoder(list[Document]).decode


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, source_id: int, documents: list[Document]) -> None:
        await self._insert(
            """INSERT INTO documents (source_id, text, author, time, message_id, author_id, stamp)
               SELECT ?1, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4,
                      value ->> 5""",
            source_id,
            documents,
        )

    async def add_authors(self, source_id: int, totals: list[tuple[str, int]]) -> None:
        await self._insert(
            "INSERT INTO authors (source_id, name, documents) SELECT ?1, value ->> 0, value ->> 1",
            source_id,
            totals,
        )

    async def pages(self, source_id: int) -> AsyncIterator[list[Document]]:
        """Yield a source's documents in order, through short reads."""
        last_id = 0
        while True:
            [(page, last_id)] = await self._database.read(
                """SELECT json_group_array(
                       json_array(text, author, time, message_id, author_id, stamp)), max(id)
                   FROM (SELECT * FROM documents WHERE source_id = ? AND id > ? ORDER BY id LIMIT ?)
                """,
                source_id,
                last_id,
                BATCH_ROWS,
            )
            if last_id is None:
                return
            yield await asyncio.to_thread(_decode_documents, page)

    async def _insert(self, insert: str, source_id: int, rows: object) -> None:
        """Insert rows unless their source was abandoned, when nothing would ever blank them."""
        await self._database.write(
            f"""{insert} FROM jsonb_each(CAST(?2 AS TEXT))
                WHERE (SELECT state FROM sources WHERE id = ?1) = 'loading'""",
            source_id,
            await asyncio.to_thread(msgspec.json.encode, rows),
        )
