"""Finding the stored documents that tombstones cover."""

from collections.abc import AsyncIterator
from functools import partial

from bot.services.sieve import Sieve
from bot.services.workers import Workers
from bot.storage.documents import Page
from bot.storage.sources import Source
from bot.storage.store import Store
from bot.storage.tombstones import Tombstone

# Each transaction holds up every other channel's writes.
REMOVED_AT_ONCE = 1000


class Sweeper:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers
        self._running = 0

    async def sources_under(self, tombstone: Tombstone) -> list[Source]:
        return await self._store.sources.searchable(
            tombstone.guild_id, tombstone.channel_id, tombstone.authors
        )

    async def covered(self, tombstones: list[Tombstone], source: Source) -> AsyncIterator[Page]:
        sieve = Sieve(tombstones, source.kind)
        async for page in self._store.documents.pages(source.id):
            yield await self._workers.run(partial(page.where, sieve.covers))

    async def remove(self, tombstones: list[Tombstone], sources: list[Source]) -> int:
        removed = 0
        for source in sources:
            async for page in self.covered(tombstones, source):
                removed += await self.remove_rows(page.ids)
        return removed

    async def remove_rows(self, ids: list[int]) -> int:
        starts, remove = range(0, len(ids), REMOVED_AT_ONCE), self._store.removals.remove
        return sum([await remove(ids[start : start + REMOVED_AT_ONCE]) for start in starts])

    async def bury(self, tombstone: Tombstone) -> int:
        """Record a tombstone, remove what it covers, and return how many documents that was."""
        self._running += 1
        try:
            return await self._sweep(await self._store.tombstones.add(tombstone))
        finally:
            self._running -= 1

    async def resume(self) -> None:
        """Finish any sweep that a crash or a failure cut short."""
        unswept = await self._store.tombstones.unswept()
        for tombstone in [] if self._running else unswept:
            await self._sweep(tombstone)

    async def _sweep(self, tombstone: Tombstone) -> int:
        removed = await self.remove([tombstone], await self.sources_under(tombstone))
        await self._store.tombstones.mark_swept(tombstone)
        return removed
