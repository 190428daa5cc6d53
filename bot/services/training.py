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
from bot.services.files import Files, Upload
from bot.services.language import Language
from bot.services.workers import Workers
from bot.storage.documents import BATCH_ROWS
from bot.storage.sources import Scope, Source
from bot.storage.store import Store
from corpus_engine.document import Document, batches
from corpus_engine.names import is_visible
from corpus_engine.readers.reading import Reading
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


@dataclass(frozen=True)
class _Plan:
    """A source that is ready to store, with its documents cut up for one transaction each."""

    name: str
    digest: bytes
    size: int
    authors: Counter[str]
    parts: list[list[Document]]


Observer = Callable[[Progress], Awaitable[None]]


class Training:
    def __init__(self, store: Store, cache: ModelCache, workers: Workers, files: Files) -> None:
        self._store = store
        self._cache = cache
        self._workers = workers
        self._files = files
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._jobs: dict[int, Progress] = {}

    async def file(
        self, scope: Scope, observer: Observer, upload: Upload, author: str | None
    ) -> Lesson:
        load = partial(self._files.upload, upload)
        return await self._train(scope, observer, upload.name, load, author)

    async def text(self, scope: Scope, observer: Observer, text: str, author: str | None) -> Lesson:
        async def load() -> Reading:
            if not is_visible(pasted := text.strip().encode(errors="ignore").decode()):
                raise UserError("That text is empty. Paste some words for me to learn.")
            # Credited before its digest is taken: two people can say the same thing.
            return Reading(_PASTED, "text", [Document(pasted)]).by(author)

        return await self._train(scope, observer, _PASTED, load, None)

    async def library(self, scope: Scope, observer: Observer, name: str) -> Lesson:
        return await self._train(scope, observer, name, partial(self._files.library, name), None)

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
        observer: Observer,
        name: str,
        load: Callable[[], Awaitable[Reading]],
        author: str | None,
    ) -> Lesson:
        async def report(progress: Progress) -> None:
            self._jobs[scope.channel_id] = progress
            await observer(progress)

        # One at a time in a channel, so that two copies of a file cannot both look new.
        async with self._turns.setdefault(scope.channel_id, asyncio.Lock()):
            try:
                await report(Progress(name, "reading"))
                reading = await load()
                sources = await self._store.sources.ready(scope.channel_id)
                plan = await self._workers.run(
                    partial(_plan, reading, author, sources), reading.size
                )
                summary = await self._carry_out(scope, plan, report)
                total = len(reading.documents)
                return Lesson(
                    plan.name, reading.format, total, plan.authors, reading.skipped, summary
                )
            finally:
                del self._jobs[scope.channel_id]

    async def _carry_out(self, scope: Scope, plan: _Plan, report: Observer) -> Summary:
        """Store documents in many short transactions, and make them count in one last one."""
        store, total, done = self._store, sum(map(len, plan.parts)), 0
        source_id = await store.sources.begin(scope, plan.name, plan.digest, total, plan.size)
        try:
            for part in plan.parts:
                await report(Progress(plan.name, "storing", done, total))
                await store.documents.add(source_id, part)
                done += len(part)
            authors = list(plan.authors.items())
            for start in range(0, len(authors), BATCH_ROWS):
                await store.documents.add_authors(source_id, authors[start : start + BATCH_ROWS])
            if not await store.sources.finish(source_id):
                raise UserError("Training was interrupted, so nothing was learned. Try it again.")
            await report(Progress(plan.name, "learning", total, total))
            return await self._summary(scope)
        except BaseException:
            # Even once it is stored: a source that the model cannot take would break the channel.
            await store.sources.forget(scope.channel_id, [source_id])
            raise

    async def _summary(self, scope: Scope) -> Summary:
        async with self._cache.use(Language, scope.channel_id) as language:
            return await self._workers.run(language.model.summary)


def _plan(reading: Reading, author: str | None, sources: list[Source]) -> _Plan:
    digest = reading.digest()
    name, reading = _name_for(reading.name, digest, sources), reading.by(author)
    size = sum(len(document.text.encode()) for document in reading.documents)
    parts = [
        some[start : start + BATCH_ROWS]
        for some in batches(reading.documents, _BATCH_CHARACTERS)
        for start in range(0, len(some), BATCH_ROWS)
    ]
    return _Plan(name, digest, size, reading.authors(), parts)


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
