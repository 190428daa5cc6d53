"""Teaching a channel a source, all or nothing."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Literal
from weakref import WeakValueDictionary

from bot.errors import UntrainedError, UserError
from bot.services.cache import ModelCache
from bot.services.language import Language
from bot.services.workers import Workers
from bot.storage.documents import BATCH_ROWS
from bot.storage.sources import Scope, Source
from bot.storage.store import Store
from corpus_engine.document import Document, batches
from corpus_engine.errors import FileTooLargeError
from corpus_engine.library import read_library
from corpus_engine.readers.files import read
from corpus_engine.readers.reading import Reading, is_visible
from corpus_engine.results import Summary

_PASTED = "pasted text"
# Leaves room in an autocomplete choice for a number that tells two sources apart.
_NAME_LENGTH = 80
_BATCH_CHARACTERS = 500_000


@dataclass(frozen=True)
class Progress:
    name: str
    stage: Literal["reading", "storing", "learning"]
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Lesson:
    """What one training run added, and what the model holds now."""

    name: str
    format: str
    documents: int
    authors: Counter[str]
    skipped: Counter[str]
    model: Summary


@dataclass(frozen=True)
class Status:
    sources: list[Source]
    model: Summary | None
    job: Progress | None


Observer = Callable[[Progress], Awaitable[None]]


class Training:
    def __init__(self, store: Store, cache: ModelCache, workers: Workers, max_bytes: int) -> None:
        self._store = store
        self._cache = cache
        self._workers = workers
        self._max_bytes = max_bytes
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._jobs: dict[int, Progress] = {}

    def check_size(self, name: str, size: int) -> None:
        if size > self._max_bytes:
            raise FileTooLargeError(name, self._max_bytes)

    async def file(
        self, scope: Scope, observer: Observer, name: str, data: bytes, author: str | None
    ) -> Lesson:
        parse = partial(read, data, name, max_bytes=self._max_bytes)
        return await self._train(scope, name, parse, len(data), author, observer)

    async def text(self, scope: Scope, observer: Observer, text: str, author: str | None) -> Lesson:
        if not is_visible(text.strip()):
            raise UserError("That text is empty. Paste some words for me to learn.")
        # Credited before its digest is taken: two people can say the same thing.
        reading = Reading(_PASTED, "text", [Document(text.strip())]).by(author)
        return await self._train(scope, _PASTED, lambda: reading, len(text), None, observer)

    async def library(self, scope: Scope, observer: Observer, name: str) -> Lesson:
        return await self._train(scope, name, partial(read_library, name), 0, None, observer)

    async def status(self, scope: Scope) -> Status:
        sources = await self._store.sources.ready(scope.channel_id)
        job = self._jobs.get(scope.channel_id)
        if not (sources or job):
            raise UntrainedError
        # A running job may hold the model, and its progress is the more urgent news.
        return Status(sources, None if job else await self._summary(scope), job)

    async def _train(
        self,
        scope: Scope,
        name: str,
        parse: Callable[[], Reading],
        size: int,
        author: str | None,
        observer: Observer,
    ) -> Lesson:
        async def report(progress: Progress) -> None:
            self._jobs[scope.channel_id] = progress
            await observer(progress)

        # One at a time in a channel, so that two copies of a file cannot both look new.
        async with self._turns.setdefault(scope.channel_id, asyncio.Lock()):
            try:
                await report(Progress(name, "reading"))
                reading = await self._workers.run(parse, size)
                digest = await self._workers.run(reading.digest, size)
                sources = await self._store.sources.ready(scope.channel_id)
                name = _name_for(reading.name, digest, sources)
                reading = await self._workers.run(partial(reading.by, author), size)
                authors = await self._workers.run(reading.authors, size)
                await self._keep(scope, name, digest, reading.documents, authors, report)
                total = len(reading.documents)
                await report(Progress(name, "learning", total, total))
                summary = await self._summary(scope)
                return Lesson(name, reading.format, total, authors, reading.skipped, summary)
            finally:
                del self._jobs[scope.channel_id]

    async def _keep(
        self,
        scope: Scope,
        name: str,
        digest: bytes,
        documents: list[Document],
        authors: Counter[str],
        report: Observer,
    ) -> None:
        """Store documents in many short transactions, and make them count in one last one."""
        size, parts = await self._workers.run(partial(_measured_parts, documents))
        source_id = await self._store.sources.begin(scope, name, digest, len(documents), size)
        try:
            done = 0
            for part in parts:
                await report(Progress(name, "storing", done, len(documents)))
                await self._store.documents.add(source_id, part)
                done += len(part)
            totals = list(authors.items())
            for start in range(0, len(totals), BATCH_ROWS):
                await self._store.documents.add_authors(source_id, totals[start:][:BATCH_ROWS])
            if not await self._store.sources.finish(source_id):
                raise UserError("Training was interrupted, so nothing was learned. Try it again.")
        except BaseException:
            await self._store.sources.abandon(source_id)
            raise

    async def _summary(self, scope: Scope) -> Summary:
        async with self._cache.use(Language, scope.channel_id) as language:
            return await self._workers.run(language.model.summary)


def _measured_parts(documents: list[Document]) -> tuple[int, list[list[Document]]]:
    """Return the text's size in bytes, and the documents cut up for one transaction each."""
    size = sum(len(document.text.encode()) for document in documents)
    return size, [
        some[start : start + BATCH_ROWS]
        for some in batches(documents, _BATCH_CHARACTERS)
        for start in range(0, len(some), BATCH_ROWS)
    ]


def _name_for(wanted: str, digest: bytes, sources: list[Source]) -> str:
    """Return a name that no other source has, unless this source is already among them."""
    for source in sources:
        if source.digest == digest:
            raise UserError(
                f"I have already learned that here, as “{source.name}”, so nothing has changed. "
                "To learn it afresh, remove it first with /forget source."
            )
    name = " ".join(wanted.split())[:_NAME_LENGTH]
    taken = {source.name.casefold() for source in sources}
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
