"""Teaching a channel's model: one source at a time, with progress."""

import asyncio
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from bot.errors import UntrainedError, UserError
from bot.services.cache import ModelCache
from bot.services.files import Files, Upload
from bot.services.importing import Contents, Importer, Observer, Progress
from bot.services.language import Language
from bot.services.workers import Workers
from bot.storage.sources import Scope, Source
from bot.storage.store import Store
from corpus_engine.document import Document
from corpus_engine.names import is_visible
from corpus_engine.readers.reading import Reading
from corpus_engine.results import Summary


@dataclass(frozen=True)
class Lesson:
    """What one training run added, and what the model holds now."""

    contents: Contents
    model: Summary


@dataclass(frozen=True)
class Unconfirmed:
    """An exported chat that has been read, and is learned only if its uploader confirms."""

    contents: Contents
    reading: Reading


@dataclass(frozen=True)
class Status:
    sources: list[Source]
    model: Summary | None
    job: Progress | None


class Training:
    def __init__(
        self, store: Store, cache: ModelCache, workers: Workers, files: Files, importer: Importer
    ) -> None:
        self._store = store
        self._cache = cache
        self._workers = workers
        self._files = files
        self._importer = importer
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._jobs: dict[int, Progress] = {}

    async def file(
        self, scope: Scope, observer: Observer, upload: Upload, author: str | None
    ) -> Lesson | Unconfirmed:
        await self._importer.check_room(scope)
        await observer(Progress(upload.name, "reading"))
        reading = await self._files.upload(upload, author)
        if reading.is_chat:
            return Unconfirmed(await self._workers.run(partial(Contents.of, reading)), reading)
        return await self.learn(scope, observer, reading, author)

    async def text(self, scope: Scope, observer: Observer, text: str, author: str | None) -> Lesson:
        if not is_visible(text := text.strip().encode(errors="ignore").decode()):
            raise UserError("That text is empty. Paste some words for me to learn.")
        # Credited before its digest is taken: two people can say the same thing.
        reading = Reading("pasted text", "text", [Document(text)]).by(author)
        return await self.learn(scope, observer, reading, None)

    async def library(self, scope: Scope, observer: Observer, name: str) -> Lesson:
        await self._importer.check_room(scope)
        await observer(Progress(name, "reading"))
        return await self.learn(scope, observer, await self._files.library(name), None)

    async def learn(
        self, scope: Scope, observer: Observer, reading: Reading, author: str | None
    ) -> Lesson:
        async def report(progress: Progress) -> None:
            self._jobs[scope.channel_id] = progress
            await observer(progress)

        # One at a time in a channel, so that two copies of a file cannot both look new.
        async with self._turns.setdefault(scope.channel_id, asyncio.Lock()):
            try:
                plan = await self._importer.plan(scope, reading, author)
                language = self._cache.resident(Language, scope.channel_id)
                # Learned inside the block: a source that the model cannot take must not stay.
                with language.expecting(plan.digest, plan.reading.documents, plan.size):
                    async with self._importer.storing(scope, plan, report):
                        total = plan.contents.documents
                        await report(Progress(plan.contents.name, "learning", total, total))
                        return Lesson(plan.contents, await self._summary(scope))
            finally:
                self._jobs.pop(scope.channel_id, None)

    async def status(self, scope: Scope) -> Status:
        sources = await self._store.sources.ready(scope.channel_id)
        job = self._jobs.get(scope.channel_id)
        if not (sources or job):
            raise UntrainedError
        # A running job may hold the model, and its progress is the more urgent news.
        return Status(sources, None if job else await self._summary(scope), job)

    async def _summary(self, scope: Scope) -> Summary:
        async with self._cache.use(Language, scope.channel_id) as language:
            return await self._workers.run(language.model.summary)
