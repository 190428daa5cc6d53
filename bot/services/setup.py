"""What /setup needs to know of a server, and the parts of it that need no Discord."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from bot.services.forget import ForgetService, Forgotten
from bot.services.ingest.history import History
from bot.services.settings import SettingsService
from bot.services.train import outgrown_starter
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from bot.storage.tables.history_jobs import Job
from bot.storage.tables.sources import Source


@dataclass(frozen=True)
class Overview:
    everyone: bool
    learning: list[int]
    #: The channels that have been learned before, whether or not they still are.
    decided: set[int]
    #: Chats that were confirmed for their own channel alone.
    unpooled: list[Source]
    #: The channels that have the starter chat beside real chat.
    outgrew_starter: list[Scope]


class SetupService:
    def __init__(
        self, store: Store, settings: SettingsService, history: History, forget: ForgetService
    ) -> None:
        self._store = store
        self._settings = settings
        self._history = history
        self._forget = forget

    async def overview(self, scope: Scope, may_read: Callable[[int], bool]) -> Overview:
        """It covers only the channels that the manager can read."""
        known = await self._store.channels.in_guild(scope.guild_id or 0)
        held = {
            item: await self._store.sources.ready(item.channel_id)
            for item in known
            if may_read(item.channel_id)
        }
        return Overview(
            (await self._settings.of(scope)).everyone,
            list(filter(may_read, await self._settings.learning_channels(scope))),
            {
                item.channel_id
                for item in await self._store.settings.of_each(known)
                if item.live_source
            },
            [source for sources in held.values() for source in sources if source.pooled is None],
            [item for item, sources in held.items() if outgrown_starter(sources)],
        )

    async def pool(self, chats: list[Source]) -> None:
        await self._store.sources.agree_to_pool([source.id for source in chats])

    async def read_history(
        self, scopes: list[Scope], now: int, show: Callable[[dict[int, Job]], Awaitable[None]]
    ) -> None:
        """Start a run in each channel. `show` is given all of them whenever one moves on."""
        jobs = {scope.channel_id: Job() for scope in scopes}

        async def observe(channel_id: int, job: Job) -> None:
            jobs[channel_id] = job
            await show(jobs)

        for scope in scopes:
            await self._history.start(scope, None, partial(observe, scope.channel_id), now)

    async def drop_starter(self, scopes: list[Scope]) -> Forgotten:
        results = []
        for scope in scopes:
            if starter := outgrown_starter(await self._forget.sources(scope)):
                preview = await self._forget.preview_sources(scope, starter.name)
                results.append(await self._forget.forget_sources(scope, preview))
        total = sum(result.documents for result in results)
        return Forgotten(total, all(result.erased for result in results))
