"""Teaching a channel's model: one source at a time, with progress."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from bot.errors import UntrainedError, UserError
from bot.services.concurrency.workers import Workers
from bot.services.ingest.files import Files, Upload, reading_slots
from bot.services.ingest.importer import Importer, Observer, Progress
from bot.services.ingest.inbox import Inbox
from bot.services.ingest.planner import Contents, Plan, TrainOptions
from bot.services.models.author_names import AuthorNames
from bot.services.models.cache import ModelCache
from bot.services.models.channel_model import ChannelModel
from bot.services.models.pools import Pools
from bot.storage.store import Store
from bot.storage.tables.channels import Pool, Scope
from bot.storage.tables.history_jobs import Job
from bot.storage.tables.sources import Source
from corpus_engine.document import Document
from corpus_engine.heap import trim_heap
from corpus_engine.library.catalogue import STARTER
from corpus_engine.names import is_visible
from corpus_engine.readers.reading import Reading
from corpus_engine.results import Summary

_FREED_AT_ONCE = 10_000


@dataclass(frozen=True)
class TrainResult:
    """What one training run added, and what the model holds now."""

    contents: Contents
    model: Summary


@dataclass(frozen=True)
class UnconfirmedChat:
    """An exported chat that has been read, and is learned only if its uploader confirms."""

    plan: Plan
    #: For if the channel changes meanwhile.
    plan_again: Callable[[], Awaitable[Plan]]
    whole: Reading

    def discard(self) -> None:
        """Freeing a million documents at once would stall every thread."""
        for documents in (self.whole.documents, self.plan.reading.documents, *self.plan.parts):
            while documents:
                del documents[-_FREED_AT_ONCE:]
        trim_heap()


@dataclass(frozen=True)
class PoolStatus:
    #: The other channels that this one may draw on.
    others: list[int]
    is_default: bool
    left_out: int
    shares: bool
    #: Whether it has a chat that awaits a manager's agreement to be pooled.
    has_unpooled_chat: bool


@dataclass(frozen=True)
class TrainStatus:
    sources: list[Source]
    #: How many of their documents repeat another source's.
    shared: int
    #: How many the model lacks because of a blocked word.
    hidden: int
    model: Summary | None
    job: Progress | None
    authors: dict[str, int]
    learning: bool
    #: Whether the server has no room for new messages.
    is_full: bool
    history: Job | None
    pool: PoolStatus
    #: Whether the starter chat is still there beside real chat.
    outgrew_starter: bool


def outgrown_starter(sources: list[Source]) -> Source | None:
    """Return the starter chat among a channel's sources, if there is real chat beside it."""
    has_chat = any(source.kind in ("channel", "chat") for source in sources)
    starters = (item for item in sources if (item.kind, item.name) == ("library", STARTER))
    return next(starters, None) if has_chat else None


class TrainService:
    def __init__(
        self,
        store: Store,
        cache: ModelCache,
        workers: Workers,
        files: Files,
        importer: Importer,
        inbox: Inbox,
        author_names: AuthorNames,
        pools: Pools,
    ) -> None:
        self._store = store
        self._cache = cache
        self._workers = workers
        self._files = files
        self._importer = importer
        self._inbox = inbox
        self._pools = pools
        self._author_names = author_names
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._jobs: dict[int, Progress] = {}
        self._readings = reading_slots()

    async def file(
        self, scope: Scope, observer: Observer, upload: Upload, options: TrainOptions
    ) -> TrainResult | UnconfirmedChat:
        await self._importer.check_room(scope)
        await observer(Progress(upload.name, "reading"))
        async with self._readings.slot():
            reading = await self._files.upload(upload, options.author)
            planning = partial(self._plan, scope, reading, options)
            if not reading.is_chat:
                return await self._learn(scope, observer, planning)
            plan = await planning()
            await self._importer.check_room(scope, plan.label.bytes)
            return UnconfirmedChat(plan, planning, reading)

    async def confirmed(
        self, scope: Scope, observer: Observer, chat: UnconfirmedChat
    ) -> TrainResult:
        async def planning() -> Plan:
            is_current = await self._importer.planner.is_current(scope, chat.plan)
            return chat.plan if is_current else await chat.plan_again()

        async with self._readings.slot():
            lesson = await self._learn(scope, observer, planning)
        self._workers.start(chat.discard)
        return lesson

    async def text(
        self, scope: Scope, observer: Observer, text: str, options: TrainOptions
    ) -> TrainResult:
        if not is_visible(text := text.strip().encode(errors="ignore").decode()):
            raise UserError("That text is empty. Paste some words for me to learn.")
        # Credited before its digest is taken: two people can say the same thing.
        reading = Reading("pasted text", "text", [Document(text)]).by(options.author)
        planning = partial(self._plan, scope, reading, options._replace(kind="pasted"))
        return await self._learn(scope, observer, planning)

    async def library(self, scope: Scope, observer: Observer, name: str) -> TrainResult:
        await self._importer.check_room(scope)
        await observer(Progress(name, "reading"))
        async with self._readings.slot():
            reading = await self._files.library(name)
            planning = partial(self._plan, scope, reading, TrainOptions(kind="library"))
            return await self._learn(scope, observer, planning)

    async def _plan(self, scope: Scope, reading: Reading, options: TrainOptions) -> Plan:
        return await self._importer.planner.plan(scope, reading, options)

    async def _learn(
        self, scope: Scope, observer: Observer, planning: Callable[[], Awaitable[Plan]]
    ) -> TrainResult:
        async def report(progress: Progress) -> None:
            self._jobs[scope.channel_id] = progress
            await observer(progress)

        # One at a time in a channel, so that two copies of a file cannot both look new.
        async with self._turns.setdefault(scope.channel_id, asyncio.Lock()):
            try:
                plan = await planning()
                cached = self._cache.cached(ChannelModel, Pool.of(scope))
                # Learned inside the block: a source that the model cannot take must not stay.
                with cached.expecting(plan):
                    async with self._importer.storing(scope, plan, report):
                        total = plan.contents.documents
                        await report(Progress(plan.contents.name, "learning", total, total))
                        return TrainResult(plan.contents, await self._summary(scope))
            finally:
                self._jobs.pop(scope.channel_id, None)

    async def status(self, scope: Scope) -> TrainStatus:
        store, job = self._store, self._jobs.get(scope.channel_id)
        sources, history = (
            await store.sources.ready(scope.channel_id),
            await store.history_jobs.load(scope.channel_id),
        )
        settings = await store.settings.of(scope)
        pool = await self._pool_status(scope, settings.share, sources)
        if not (sources or job or history or settings.learning or pool.others):
            raise UntrainedError
        # A running job may hold the model, and its progress is the more urgent news.
        summary = await self._summary(scope) if sources and not job else None
        names = (await self._author_names.people(Pool.of(scope))).names
        totals = summary.authors if summary else {}
        held = [(name, totals[key]) for key, name in names.items() if key in totals]
        authors = dict(sorted(held, key=lambda item: -item[1]))
        shared = await store.duplicates.count([source.id for source in sources])
        stored = sum(source.documents for source in sources)
        hidden = stored - shared - summary.documents if summary and settings.blocked else 0
        is_full = scope.guild_id in self._inbox.full
        return TrainStatus(
            sources,
            shared,
            hidden,
            summary,
            job,
            authors,
            settings.learning,
            is_full,
            history,
            pool,
            bool(outgrown_starter(sources)),
        )

    async def _pool_status(self, scope: Scope, shares: bool, sources: list[Source]) -> PoolStatus:
        totals = await self._pools.conversation(scope)
        others = [n for n, total in totals.items() if total and n != scope.channel_id]
        is_default = (await self._pools.select(scope)).pool.is_conversation
        left_out = (await self._pools.select(scope, "server")).left_out
        return PoolStatus(
            others, is_default, left_out, shares, any(s.pooled is None for s in sources)
        )

    async def _summary(self, scope: Scope) -> Summary:
        async with self._cache.use(ChannelModel, Pool.of(scope)) as cached:
            return await self._workers.run(cached.model.summary)
