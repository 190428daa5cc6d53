"""Putting a source into the database, all or nothing. The bot and `smarg import` share this."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bot.errors import UserError
from bot.logs import log
from bot.services.concurrency.workers import Workers
from bot.services.ingest.planner import Plan, Planner
from bot.services.policy.admission import policy_of
from bot.services.policy.sweeper import Sweeper
from bot.settings import Settings
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from bot.storage.tables.documents import BATCH_ROWS
from corpus_engine.readers.options import MB


@dataclass(frozen=True)
class Progress:
    name: str
    stage: Literal["reading", "storing", "learning"]
    done: int = 0
    total: int = 0


Observer = Callable[[Progress], Awaitable[None]]


class Importer:
    def __init__(
        self, store: Store, workers: Workers, settings: Settings, clock: Callable[[], float]
    ) -> None:
        self._store = store
        self._settings = settings
        self._sweeper = Sweeper(store, workers)
        self.planner = Planner(store, workers, clock)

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
        store, done = self._store, 0
        source_id = await store.sources.begin(scope, plan.label)
        try:
            # Only now that it is counted, so that two at once cannot both slip under the limit.
            await self.check_room(scope, 0)
            for start in range(0, len(plan.authors), BATCH_ROWS):
                await store.authors.add(source_id, plan.authors[start : start + BATCH_ROWS])
            progress = partial(Progress, plan.label.name, "storing", total=plan.label.documents)
            await report(progress(done))
            async for rows in store.documents.add(source_id, plan.parts, plan.originals):
                plan.rows.append(rows)
                if len(plan.rows) < len(plan.parts):
                    await report(progress(done := done + len(rows)))
            await self._finish(scope, plan, source_id)
            yield
        except BaseException:
            take_back = partial(store.sources.forget, scope.channel_id, [source_id])
            await store.eraser.retries.run(take_back)
            raise
        log.info("Trained channel %d. Documents: %d.", scope.channel_id, plan.label.documents)
        if plan.replaces:
            await store.sources.forget(scope.channel_id, plan.replaces)
            await store.eraser.erase(scope.channel_id)

    async def _finish(self, scope: Scope, plan: Plan, source_id: int) -> None:
        """Make a source count, once it is checked against all that happened since the plan."""
        store, label, last_tombstone = self._store, plan.label, plan.last_tombstone
        seen = {source.id for source in plan.earlier}
        while not await store.sources.finish(source_id, seen, last_tombstone):
            checked, last_tombstone = last_tombstone, await store.tombstones.last_id()
            held = await store.sources.searchable(None, scope.channel_id)
            ready = await store.sources.ready(scope.channel_id)
            newer = [item for item in ready if item.id not in seen and item.kind != "channel"]
            seen.update(source.id for source in newer)
            own = [source for source in held if source.id == source_id]
            if not own or await self.planner.overlaps.originals(newer, plan.reading, label.digest):
                raise UserError("Training was interrupted, so nothing was learned. Try it again.")
            policy = await policy_of(store, scope)
            if recent := [t for t in policy.left + policy.forgotten if (t.id or 0) > checked]:
                await self._sweeper.recheck(recent, own[0])
