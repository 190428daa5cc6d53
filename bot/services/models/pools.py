"""Choosing between a channel's own model and one of the conversation that it may draw on."""

from functools import partial
from typing import Literal, NamedTuple

from bot.services.concurrency.workers import Workers
from bot.services.ingest.history_reader import DiscordReader
from bot.storage.store import Store
from bot.storage.tables.channels import Pool, Scope

Reach = Literal["channel", "server"]
#: With this many messages of its own, a channel no longer draws on the server by default.
ENOUGH_MESSAGES = 1000
#: Any member can have a pooled model built, so it holds no more than this.
MAX_MESSAGES = 1_500_000


class Selection(NamedTuple):
    pool: Pool
    #: How many of its channels have any messages, and how many more did not fit.
    channels: int = 0
    left_out: int = 0


class Pools:
    """Nothing is remembered, so a change of permissions counts from the very next question."""

    def __init__(self, store: Store, workers: Workers, discord: DiscordReader) -> None:
        self._store = store
        self._workers = workers
        self._discord = discord

    async def select(self, scope: Scope, reach: Reach | None = None) -> Selection:
        if reach == "channel" or not (reach or await self._is_quiet(scope)):
            return Selection(Pool.of(scope))
        totals = await self.conversation(scope)
        # An empty channel is kept in, so that its first message does not make a new model.
        room, chosen = MAX_MESSAGES, []
        for channel_id in sorted(totals, key=lambda channel: (-totals[channel], channel)):
            if totals[channel_id] <= room:
                room -= totals[channel_id]
                chosen.append(channel_id)
        heard = {channel_id for channel_id in chosen if totals[channel_id]}
        if heard <= {scope.channel_id}:
            return Selection(Pool.of(scope))
        pool = Pool(scope.guild_id, tuple(sorted(chosen)), is_conversation=True)
        return Selection(pool, len(heard), len(totals) - len(chosen))

    async def conversation(self, scope: Scope) -> dict[int, int]:
        """Count the messages of each channel that this one may draw on, itself included."""
        if scope.guild_id is None or not (totals := await self._store.channels.conversation(scope)):
            return {}
        if not (access := self._discord.access(scope.guild_id)):
            return {}
        readable = await self._workers.run(partial(access.readable_from, scope.channel_id, totals))
        return {channel_id: totals[channel_id] for channel_id in readable}

    async def _is_quiet(self, scope: Scope) -> bool:
        """A channel that was trained on anything keeps its own model, and so its figures."""
        sources = await self._store.sources.ready(scope.channel_id, limit=2)
        return all(item.kind == "channel" and item.documents < ENOUGH_MESSAGES for item in sources)
