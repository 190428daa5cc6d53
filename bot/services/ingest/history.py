"""/train history, backfills, and catching up after being offline: one background task a channel."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial

from bot.errors import UserError
from bot.logs import attempted, log, log_failure
from bot.services.ingest.backfill import backfill
from bot.services.ingest.history_reader import DiscordReader, HistoryReader
from bot.services.ingest.importer import Importer
from bot.services.ingest.inbox import Inbox
from bot.services.ingest.overlaps import ExportIndex, lacks_id
from bot.storage.errors import explanation_of
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from bot.storage.tables.history_jobs import Job

Observer = Callable[[Job], Awaitable[None]]
_CATCHING_UP_AT_ONCE = 2
_FAULT = "Something went wrong on my side."


class History:
    def __init__(
        self,
        store: Store,
        inbox: Inbox,
        importer: Importer,
        discord: DiscordReader,
        *,
        may_learn: bool,
    ) -> None:
        self._store = store
        self._inbox = inbox
        self._importer = importer
        self._discord = discord
        self._may_learn = may_learn
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._observers: dict[int, Observer] = {}
        self._pauses: Counter[int] = Counter()
        self._catching_up = asyncio.Semaphore(_CATCHING_UP_AT_ONCE)

    async def check(self, scope: Scope) -> None:
        """Refuse, naming the permission, if the channel cannot be read."""
        await self._discord.places(scope, archived=False)

    async def start(self, scope: Scope, limit: int | None, observer: Observer, now: int) -> None:
        """Read from the newest message back, or go on with a run that has not ended.

        `now` is a snowflake.
        """
        await self._store.eraser.retries.flush()
        await self._store.settings.listen(scope)
        async with self.paused(scope):
            job = await self._store.history_jobs.load(scope.channel_id)
            if job and job.state == "failed" and job.limit == limit:
                job.state, job.problem = "running", None
            if not (job and job.state == "running"):
                job = Job(limit)
            job.backfill_until = job.backfill_until or now
            await self._store.history_jobs.save(scope.channel_id, job)
            self._observers[scope.channel_id] = observer
            await observer(job)

    async def cancel(self, scope: Scope) -> Job | None:
        """What has been learned stays."""
        await self._stop(scope.channel_id)
        job = await self._end_backfills(scope)
        if job and job.state == "running":
            job.state = "cancelled"
            _log_end(scope, job)
            await self._report(scope, job)
        self._observers.pop(scope.channel_id, None)
        return job

    async def stop_backfilling(self, scope: Scope) -> None:
        async with self.paused(scope):
            await self._end_backfills(scope)

    async def start_backfills(self) -> None:
        """Members who joined since the last call are looked for together."""
        for scope in await self._store.backfills.waiting():
            if self._discord.access(scope.guild_id or 0):  # or else it is another shard's
                self.resume(scope)

    def resume(self, scope: Scope) -> None:
        if scope.channel_id not in self._tasks and not self._pauses[scope.channel_id]:
            task = asyncio.create_task(attempted("Reading a channel's history", self._work(scope)))
            self._tasks[scope.channel_id] = task
            task.add_done_callback(lambda _: self._tasks.pop(scope.channel_id, None))

    @asynccontextmanager
    async def paused(self, scope: Scope) -> AsyncIterator[None]:
        """No page that was read before the block is stored after it."""
        self._pauses[scope.channel_id] += 1
        try:
            await self._stop(scope.channel_id)
            yield
        finally:
            self._pauses -= Counter([scope.channel_id])
            self.resume(scope)

    async def drop_thread(self, scope: Scope, thread_id: int) -> None:
        await self._inbox.flush(scope.guild_id)
        if reader := await self._reader(scope):
            async with self.paused(scope):
                await reader.drop_thread(thread_id)

    async def close(self) -> None:
        for channel_id in list(self._tasks):
            await self._stop(channel_id)

    async def _end_backfills(self, scope: Scope) -> Job | None:
        if (job := await self._store.history_jobs.load(scope.channel_id)) and job.backfill_until:
            job.backfill_until = None
            await self._store.history_jobs.save(scope.channel_id, job)
        return job

    async def _stop(self, channel_id: int) -> None:
        while task := self._tasks.get(channel_id):
            task.cancel()
            await asyncio.wait([task])

    async def _reader(self, scope: Scope) -> HistoryReader | None:
        if source_id := (await self._store.settings.of(scope)).live_source:
            return HistoryReader(self._store, self._inbox, self._discord, scope, source_id)
        return None

    async def _work(self, scope: Scope) -> None:
        if not (reader := await self._reader(scope)):
            return
        settings = await self._store.settings.of(scope)
        if settings.missed_from is not None:
            async with self._catching_up:
                with suppress(UserError):  # it is tried again at the next review
                    await reader.catch_up(settings.missed_from if settings.learning else None)
                    await reader.drop_deleted_threads(
                        await self._discord.places(scope, archived=True)
                    )
                    await self._store.channels.mark_caught_up(scope.channel_id)
        job = await self._store.history_jobs.load(scope.channel_id)
        if job and job.state == "running":
            try:
                await self._run(reader, job)
                job.state = "finished"
            except UserError as error:
                job.state, job.problem = "failed", str(error)
            except Exception as error:
                log_failure("Reading a channel's history", error)
                job.state, job.problem = "failed", explanation_of(error) or _FAULT
            _log_end(scope, job)
            try:
                save = partial(self._store.history_jobs.save, scope.channel_id, job)
                await self._store.eraser.retries.run(save)
            finally:
                if observer := self._observers.pop(scope.channel_id, None):
                    await observer(job)
        with suppress(UserError):  # it is tried again in a minute
            await self._backfill(reader, job)

    async def _backfill(self, reader: HistoryReader, job: Job | None) -> None:
        backfills, scope = self._store.backfills, reader.scope
        if not (self._may_learn and (batch := await backfills.next_batch(scope.channel_id))):
            return
        if job and job.backfill_until:
            await backfill(reader, job, batch, await self._uploaded_without_ids(scope))
        else:
            await backfills.clear(scope.channel_id)

    async def _run(self, reader: HistoryReader, job: Job) -> None:
        scope = reader.scope
        places = await self._discord.places(scope, archived=True)
        await reader.drop_deleted_threads(places)
        uploaded = await self._uploaded_without_ids(scope)
        for place_id in sorted(place for place in places if place >= job.place_id):
            if place_id > job.place_id:
                job.place_id, job.before = place_id, None
            async with aclosing(reader.pages(place_id, job.before)) as pages:
                async for page in pages:
                    await self._check_room(scope, job)
                    posts = page[: job.limit and job.limit - job.read]
                    outcome = await reader.learn(posts, uploaded)
                    job.before, job.read = posts[-1].id, job.read + len(posts)
                    job.learned += sum(not item.original for item in outcome.changes.learned)
                    job.unwilling += outcome.unwilling
                    if job.read == job.limit:
                        return
                    await self._report(scope, job)

    async def _check_room(self, scope: Scope, job: Job) -> None:
        """With no room it reads on, since edits and deletes still have to be found."""
        try:
            await self._importer.check_room(scope)
            self._inbox.full.discard(scope.guild_id or 0)
        except UserError:
            self._inbox.full.add(scope.guild_id or 0)
            job.problem = "This server's storage is full, so I passed over new messages."

    async def _uploaded_without_ids(self, scope: Scope) -> ExportIndex:
        uploaded = ExportIndex()
        for source in await self._store.sources.ready(scope.channel_id):
            if source.kind == "chat":
                async for page in self._store.documents.pages(source.id):
                    ids, documents = await asyncio.to_thread(page.where, lacks_id)
                    await asyncio.to_thread(uploaded.add, documents, ids)
        return uploaded

    async def _report(self, scope: Scope, job: Job) -> None:
        await self._store.history_jobs.save(scope.channel_id, job)
        if observer := self._observers.get(scope.channel_id):
            await observer(job)


def _log_end(scope: Scope, job: Job) -> None:
    line = "Reading the history of channel %d: %s. Read: %d, learned: %d."
    log.info(line, scope.channel_id, job.state, job.read, job.learned)
