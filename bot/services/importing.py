"""Putting a source into the database, all or nothing. The bot and `smarg import` share this."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Literal

from bot.errors import AlreadyLearnedError, UserError
from bot.services.workers import Workers
from bot.settings import Settings
from bot.storage.documents import BATCH_ROWS
from bot.storage.sources import Scope, Source
from bot.storage.store import Store
from corpus_engine.document import Document, batches, texts_of
from corpus_engine.readers.file import MB
from corpus_engine.readers.overlap import Overlap, is_dated
from corpus_engine.readers.reading import Reading

# Leaves room in an autocomplete choice for a number that tells two sources apart.
_NAME_LENGTH = 80
_BATCH_CHARACTERS = 500_000


@dataclass(frozen=True)
class Progress:
    name: str
    stage: Literal["reading", "storing", "learning"]
    done: int = 0
    total: int = 0


Observer = Callable[[Progress], Awaitable[None]]


@dataclass(frozen=True)
class Contents:
    """What a file holds. `authors` are most active first."""

    name: str
    format: str
    documents: int
    authors: dict[str, int]
    skipped: dict[str, int]

    @classmethod
    def of(cls, reading: Reading) -> "Contents":
        authors = dict(reading.authors().most_common())
        return cls(reading.name, reading.format, len(reading.documents), authors, reading.skipped)


@dataclass(frozen=True)
class Plan:
    """A source that is ready to store, with its documents cut up for one transaction each."""

    contents: Contents
    digest: bytes
    size: int
    reading: Reading
    parts: list[list[Document]]
    #: The state of the channel that it was planned against.
    revision: int
    earlier: list[Source]


class Importer:
    def __init__(self, store: Store, workers: Workers, settings: Settings) -> None:
        self._store = store
        self._workers = workers
        self._settings = settings

    async def check_room(self, scope: Scope, more: int = 1) -> None:
        """Refuse if this many more bytes would take a server, or a DM, past its limit."""
        in_dm = scope.guild_id is None
        limit = self._settings.max_dm_mb if in_dm else self._settings.max_server_mb
        if await self._store.sources.bytes_held(scope) + more > limit * MB:
            raise UserError(
                f"That would take this {'DM' if in_dm else 'server'} past its {limit:,} MB of "
                "stored text. Make room with /forget source, or ask whoever hosts me for more."
            )

    @asynccontextmanager
    async def storing(self, scope: Scope, plan: Plan, report: Observer) -> AsyncIterator[None]:
        """Store a source. If that or the block fails, it is taken back.

        It goes in through many short transactions, and only a last one makes it count.
        """
        sources = self._store.sources
        name, total = plan.contents.name, plan.contents.documents
        source_id = await sources.begin(scope, name, plan.digest, total, plan.size)
        try:
            # Only now that it is counted, so that two at once cannot both slip under the limit.
            await self.check_room(scope, 0)
            done = 0
            for part in plan.parts:
                await report(Progress(name, "storing", done, total))
                await self._store.documents.add(source_id, part)
                done += len(part)
            authors = list(plan.contents.authors.items())
            for start in range(0, len(authors), BATCH_ROWS):
                await self._store.documents.add_authors(
                    source_id, authors[start : start + BATCH_ROWS]
                )
            await self._finish(scope, plan, source_id)
            yield
        except BaseException:
            await sources.forget(scope.channel_id, [source_id])
            raise

    async def plan(self, scope: Scope, reading: Reading, author: str | None) -> Plan:
        """Work out what a reading adds to a channel, and refuse it if that is nothing."""
        run, size = self._workers.run, reading.size
        revision = await self._store.sources.revision(scope.channel_id)
        sources = await self._store.sources.ready(scope.channel_id)
        digest = await run(reading.digest, size)
        reading = await run(partial(reading.by, author), size)
        new = await self._new_to(sources, reading, digest, size)
        if len(new.documents) < len(reading.documents):
            # Of what is kept, so the file can fill the gap if the older export is forgotten.
            digest = await run(new.digest, size)
        named = replace(new, name=_unused_name(reading.name, sources))
        return await run(partial(_planned, named, digest, revision, sources), size)

    async def _new_to(
        self, sources: list[Source], reading: Reading, digest: bytes, size: int
    ) -> Reading:
        if twin := next((source for source in sources if source.digest == digest), None):
            raise AlreadyLearnedError(f"that here, as “{twin.name}”")
        dated: bool = await self._workers.run(partial(is_dated, reading.documents))
        overlap = Overlap()
        for source in sources if dated else []:
            async for page in self._store.documents.pages(source.id):
                if is_dated(page):
                    await self._workers.run(partial(overlap.add, page))
        new = await self._workers.run(partial(overlap.new_in, reading, "already learned"), size)
        if not new.documents:
            raise AlreadyLearnedError("every message in that file")
        return new

    async def _finish(self, scope: Scope, plan: Plan, source_id: int) -> None:
        """Make a source count, unless another process has added some of it since the plan."""
        sources, revision, seen = self._store.sources, plan.revision, set(plan.earlier)
        while not await sources.finish(source_id, revision):
            previous, revision = revision, await sources.revision(scope.channel_id)
            newer = [
                source for source in await sources.ready(scope.channel_id) if source not in seen
            ]
            seen.update(newer)
            new = await self._new_to(newer, plan.reading, plan.digest, plan.size)
            if revision == previous or len(new.documents) < plan.contents.documents:
                raise UserError("Training was interrupted, so nothing was learned. Try it again.")


def _planned(reading: Reading, digest: bytes, revision: int, earlier: list[Source]) -> Plan:
    parts = [
        some[start : start + BATCH_ROWS]
        for some in batches(reading.documents, _BATCH_CHARACTERS)
        for start in range(0, len(some), BATCH_ROWS)
    ]
    size = sum(len("".join(texts_of(part)).encode()) for part in parts)
    return Plan(Contents.of(reading), digest, size, reading, parts, revision, earlier)


def _unused_name(wanted: str, sources: list[Source]) -> str:
    name = " ".join(wanted.split())[:_NAME_LENGTH]
    taken = {source.name.casefold() for source in sources}
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
