"""The text itself.

Rows cross into and out of SQLite as one JSON value a batch. Row by row, the driver would give up
the GIL at each one, and crawl whenever another thread is busy.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from itertools import accumulate, compress, pairwise, repeat
from operator import attrgetter, is_not
from typing import NamedTuple

import msgspec

from bot.storage.database import Database, Transaction, as_json
from bot.storage.tables.channels import Pool
from bot.storage.tables.columns import COLUMNS, LISTED, SERVICE
from bot.storage.tables.duplicates import mark_duplicates
from bot.storage.tables.removals import remove_rows
from corpus_engine.document import Document

BATCH_ROWS = 5000
_ROWS_SEARCHED = 10_000
_A_FEW_ROWS = 100
_IS_ORIGINAL = "NOT EXISTS (SELECT 1 FROM duplicates WHERE document_id = documents.id)"
_FIELDS = ", ".join(SERVICE if column == "service" else column for column in COLUMNS)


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

    async def add(
        self, source_id: int, parts: list[list[Document]], originals: Mapping[int, int]
    ) -> AsyncIterator[range]:
        """Add to a source that is on its way in, and yield the IDs of each part's rows.

        A part is one transaction, during which the next is encoded. `originals` has the rows that
        some of the documents duplicate, by their places in the whole source.
        """
        loop = asyncio.get_running_loop()
        starts = accumulate(map(len, parts), initial=0)
        encodings = (
            loop.run_in_executor(None, _encoded, part, start, originals)
            for part, start in zip([*parts, []], starts, strict=True)
        )
        for current, _ in pairwise(encodings):
            yield await self._add(source_id, await current)

    async def _add(self, source_id: int, part: "_Encoded") -> range:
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
            ids = await append(transaction, part.rows, [source_id], part.filled)
            if live_source:
                await _follow_the_channel(transaction, live_source, ids)
            await mark_duplicates(transaction, [(ids[at], row) for at, row in part.originals])
        return ids

    async def pages(
        self, source_id: int, after: int = 0, *, duplicates: bool = False
    ) -> AsyncIterator[Page]:
        """Yield a source's documents in order, through short reads."""
        while True:
            page, after, total = await self._page(
                "SELECT * FROM documents WHERE source_id = ?1 AND id > ?2 ORDER BY id LIMIT ?3",
                *(source_id, after, BATCH_ROWS),
                duplicates=duplicates,
            )
            if page.ids:
                yield page
            if total < BATCH_ROWS:
                return

    async def pages_with(self, word: str, source_id: int, after: int) -> AsyncIterator[Page]:
        """Yield the rows that may hold a word, duplicates too. SQLite can only rule out ASCII."""
        while True:
            [(last,)] = await self._database.read(
                """SELECT max(id) FROM (SELECT id FROM documents
                   WHERE source_id = ? AND id > ? ORDER BY id LIMIT ?)""",
                *(source_id, after, _ROWS_SEARCHED),
            )
            if last is None:
                return
            page, _, _ = await self._page(
                """SELECT * FROM documents WHERE source_id = ? AND id > ? AND id <= ?
                   AND (text LIKE ? OR length(text) < octet_length(text)) ORDER BY id""",
                *(source_id, after, last, f"%{word}%"),
                duplicates=True,
            )
            yield page
            after = last

    async def pages_backwards(
        self, source_id: int, after: int, since: Callable[[], float]
    ) -> AsyncIterator[Page]:
        """Yield a source's pages, the last first. Documents dated before `since` may be left out.

        Each is read while the caller is busy with the one before.
        """

        def read(before: int) -> asyncio.Task[tuple[Page, int, int]]:
            query = """SELECT * FROM documents WHERE source_id = ?1 AND id > ?2 AND id < ?3
                       ORDER BY id DESC LIMIT ?4"""
            parameters = source_id, after, before, BATCH_ROWS, since()
            is_recent = "(time IS NULL OR time >= ?5)"
            return asyncio.create_task(self._page(query, *parameters, where=is_recent, edge="min"))

        upcoming, total = read(await self.last_id() + 1), BATCH_ROWS
        try:
            while total == BATCH_ROWS:
                page, first, total = await upcoming
                if total == BATCH_ROWS:
                    upcoming = read(first)
                if page.ids:
                    yield page
        finally:
            upcoming.cancel()

    async def few_after(self, read_to: Mapping[int, int]) -> dict[int, Page]:
        """Given the last row read of some sources, return the rest of each that has just a few."""
        [(pages,)] = await self._database.read(
            f"""WITH read (source_id, last) AS MATERIALIZED (
                    SELECT CAST(key AS INTEGER), value FROM json_each(?) WHERE NOT EXISTS (
                        SELECT 1 FROM documents WHERE source_id = CAST(key AS INTEGER)
                        AND documents.id > value LIMIT 1 OFFSET {_A_FEW_ROWS}))
                SELECT json_group_object(CAST(source_id AS TEXT), json(page)) FROM (
                    SELECT source_id, json_array(
                        json_group_array(id ORDER BY id),
                        json_group_array(json_array({_FIELDS}) ORDER BY id)) AS page
                    FROM read CROSS JOIN documents USING (source_id)
                    CROSS JOIN source_totals USING (source_id)
                    WHERE id > last AND {_IS_ORIGINAL} GROUP BY source_id)""",
            as_json(read_to),
        )
        return msgspec.json.decode(pages, type=dict[int, Page])

    async def last_id(self) -> int:
        """Return the newest row. Whatever is stored later has a higher ID."""
        [(last,)] = await self._database.read("SELECT coalesce(max(id), 0) FROM documents")
        return int(last)

    async def count_after(self, source_ids: list[int], last_row: int) -> int:
        """Count the originals that some sources have gained since a row."""
        [(total,)] = await self._database.read(
            f"""SELECT count(*) FROM documents WHERE id > ? AND {_IS_ORIGINAL}
                AND source_id IN (SELECT value FROM json_each(?))""",
            last_row,
            as_json(source_ids),
        )
        return int(total)

    async def at(self, source_id: int, places: list[float]) -> Page:
        """Return the documents that are about so far through a source, from 0 to 1."""
        page, _, _ = await self._page(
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
        return page

    async def get(self, document_id: int) -> tuple[int | None, Page]:
        """Return a row's source, and its document unless that has been blanked."""
        row = "FROM documents WHERE id = ?"
        [(source_id,)] = await self._database.read(f"SELECT (SELECT source_id {row})", document_id)
        return source_id, (await self._page(f"SELECT * {row}", document_id, duplicates=True))[0]

    async def holds(self, pool: Pool, document_id: int) -> bool:
        return bool(
            await self._database.read(
                """SELECT 1 FROM documents JOIN sources ON sources.id = source_id
                   WHERE documents.id = ? AND state = 'ready'
                     AND +channel_id IN (SELECT value FROM json_each(?))""",
                document_id,
                as_json(pool.channel_ids),
            )
        )

    async def _page(
        self,
        query: str,
        *parameters: object,
        duplicates: bool = False,
        where: str = "1",
        edge: str = "max",
    ) -> tuple[Page, int, int]:
        """Also return the ID at one edge and the number of all the rows read, wanted or not."""
        wanted = f"FILTER (WHERE {where} AND {1 if duplicates else _IS_ORIGINAL})"
        [(rows, last, total)] = await self._database.read(
            f"""SELECT json_array(json_group_array(id) {wanted},
                                  json_group_array(json_array({_FIELDS})) {wanted}),
                       {edge}(id), count(*)
                FROM ({query}) AS documents CROSS JOIN source_totals USING (source_id)""",
            *parameters,
        )
        return _decode_page(rows), last, total


class _Encoded(NamedTuple):
    rows: bytes
    #: Which fields any of them has, since SQLite is slow to extract even a null.
    filled: list[bool]
    #: Pairs of a place among the rows, and the row that it duplicates.
    originals: list[tuple[int, int]]


def _encoded(documents: list[Document], start: int, originals: Mapping[int, int]) -> _Encoded:
    columns = (map(attrgetter(field), documents) for field in Document.__struct_fields__)
    places = range(len(documents) if originals else 0)
    return _Encoded(
        msgspec.json.encode(documents),
        [any(map(is_not, column, repeat(None))) for column in columns],
        [(at, row) for at in places if (row := originals.get(start + at))],
    )


async def _follow_the_channel(transaction: Transaction, live_source: int, ids: range) -> None:
    """Check uploaded rows against what the channel has said of them, however recently."""
    [(changed, heard)] = await transaction.run(
        """SELECT json_group_array(id) FILTER (WHERE version > 0),
                  json_group_array(json_array(id, heard)) FILTER (WHERE version = 0 AND heard)
           FROM (SELECT documents.id, version, (
                     SELECT id FROM documents AS heard WHERE length(heard.message_id) >= 17
                     AND CAST(heard.message_id AS INTEGER) = +messages.id
                     AND +heard.source_id = messages.source_id) AS heard
                 FROM documents CROSS JOIN messages
                 ON messages.source_id = ? AND messages.id = CAST(message_id AS INTEGER)
                 WHERE documents.id >= ?)""",
        live_source,
        ids.start,
    )
    await remove_rows(transaction, msgspec.json.decode(changed))
    await mark_duplicates(transaction, msgspec.json.decode(heard))


async def append(
    transaction: Transaction,
    rows: str | bytes,
    source_ids: list[int],
    filled: Sequence[bool] = (True,) * len(COLUMNS),
) -> range:
    """Insert a JSON list of documents, under one source or one each, and return their IDs."""
    values = ", ".join(f"value ->> {at}" if wanted else "NULL" for at, wanted in enumerate(filled))
    source, given = ("?2 ->> key", as_json(source_ids)) if source_ids[1:] else ("?2", source_ids[0])
    await transaction.run(
        f"""INSERT INTO documents (source_id, {LISTED})
            SELECT {source}, {values} FROM jsonb_each(CAST(?1 AS TEXT))""",
        rows,
        given,
    )
    [(last, total)] = await transaction.run("SELECT last_insert_rowid(), changes()")
    return range(last + 1 - total, last + 1)


async def add_to_totals(transaction: Transaction, after: int) -> None:
    """Count the rows past this one in their sources' totals."""
    await transaction.run(
        """UPDATE source_totals SET documents = documents + total, bytes = bytes + size FROM (
               SELECT source_id AS id, count(*) AS total, sum(octet_length(text)) AS size
               FROM documents WHERE documents.id > ? GROUP BY +source_id
           ) WHERE source_id = id""",
        after,
    )
