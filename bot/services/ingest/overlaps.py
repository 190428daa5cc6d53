"""Finding which of a file's documents a channel's sources already hold."""

import re
from collections.abc import Hashable
from functools import partial
from operator import attrgetter

from bot.services.concurrency.workers import Workers
from bot.services.policy.admission import DAY
from bot.services.policy.cleaning import conversation_in
from bot.storage.store import Store
from bot.storage.tables.documents import Page
from bot.storage.tables.sources import Source
from corpus_engine.document import Document
from corpus_engine.identity import discord_id
from corpus_engine.readers.overlap import MessageIndex, is_dated, slack_key, untagged_author
from corpus_engine.readers.reading import Reading
from corpus_engine.text.redaction import redacted

_MINUTE = re.compile(r"\d:(\d\d)")
# An export's times are local, and time zones differ by multiples of this many minutes.
_ZONE_STEP = 15


def lacks_id(document: Document) -> bool:
    return document.service == "discord" and not discord_id(document.id)


class ExportIndex:
    """Matches a channel's own messages with an export that has local times and no IDs.

    Either may be the one that is added. Dates count unless the export has none that can be read.
    """

    def __init__(self, *, has_dates: bool = True) -> None:
        self._index = MessageIndex(
            lambda document: (_in_any_zone(document), _day(document) if has_dates else None)
        )
        self.add = self._index.add

    def __bool__(self) -> bool:
        return bool(self._index)

    def match(self, document: Document) -> int | None:
        key, day = _in_any_zone(document), _day(document)
        days = [None] if day is None else [day, day - 1, day + 1, None]
        return next(filter(None, (self._index.match(document, (key, n)) for n in days)), None)


def _in_any_zone(document: Document) -> Hashable:
    clock = _MINUTE.search(document.stamp or "")
    minute = int(clock[1]) if clock else int((document.time or 0) // 60)
    return untagged_author(document), conversation_in(document.text), minute % _ZONE_STEP


def _day(document: Document) -> int | None:
    return None if document.time is None else int(document.time // DAY)


class OverlapFinder:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers

    async def originals(
        self, sources: list[Source], reading: Reading, digest: bytes
    ) -> dict[int, int]:
        """Return the row that each known document duplicates, by its place in the reading.

        With no dates, a repeat cannot be told from a copy, except in the very same file.
        """
        run, documents = self._workers.run, reading.documents
        has_dates = await run(partial(is_dated, documents))
        known = MessageIndex() if has_dates else MessageIndex(attrgetter("text"))
        if has_dates and documents[0].service == documents[-1].service == "slack":
            known = MessageIndex(slack_key)
        heard = ExportIndex(has_dates=documents[0].time is not None)

        def add(source: Source, page: Page) -> None:
            if source.digest == digest or is_dated(page.documents):
                known.add(_as_if_new(page.documents, reading), page.ids)
            if source.kind == "channel" and reading.is_chat:
                heard.add(page.documents, page.ids)

        def match(document: Document) -> int | None:
            return known.match(document) or (heard.match(document) if lacks_id(document) else None)

        for source in sources:
            if has_dates or source.digest == digest:
                async for page in self._store.documents.pages(source.id):
                    await run(partial(add, source, page))
        if not (known or heard):
            return {}
        rows = enumerate(map(match, documents))
        return await run(lambda: {place: row for place, row in rows if row}, reading.size)


def _as_if_new(stored: list[Document], reading: Reading) -> list[Document]:
    """Redact them as the reading has been, since they may have been stored under other rules."""
    if not (reading.is_chat or reading.documents[0].service):
        return stored
    kept = redacted(stored)
    return kept if len(kept) == len(stored) else [(redacted([d]) or [d])[0] for d in stored]
