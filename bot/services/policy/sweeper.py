"""Finding the stored documents that tombstones cover, and removing them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import NamedTuple

from bot.services.concurrency.workers import Workers
from bot.services.policy.tombstone_matcher import TombstoneMatcher
from bot.storage.identity import seconds_at
from bot.storage.store import Store
from bot.storage.tables.documents import Page
from bot.storage.tables.sources import Source
from bot.storage.tables.tombstones import Tombstone

# Each transaction holds up every other channel's writes.
REMOVED_AT_ONCE = 1000


class Matches(NamedTuple):
    """The covered documents in one page of a source."""

    source: Source
    page: Page
    #: How many of the others have no date.
    undated: int


class Sweeper:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers
        self._running = 0

    async def find(self, tombstones: list[Tombstone], after: int = 0) -> AsyncIterator[Matches]:
        """Go through the rows past `after`, and up to the tombstones' last row if they have one."""
        last_row = tombstones[0].last_row if tombstones else None
        for source, reaching in (await self._by_source(tombstones)).items():
            matcher = TombstoneMatcher(reaching, source.kind, source)
            edits = await self._edits(source, reaching)
            async for page in self._candidates(source, reaching, after):
                end = len(page.ids) if last_row is None else bisect_right(page.ids, last_row)
                some = Page(page.ids[:end], page.documents[:end])
                yield await self._workers.run(partial(_matches, source, some, matcher, edits))

    async def find_once_each(
        self, tombstones: list[Tombstone], after: int = 0
    ) -> AsyncIterator[Matches]:
        """The same, with a message that several sources hold only in the first of them."""
        seen: set[int] = set()
        async for found in self.find(tombstones, after):
            originals = await self._store.duplicates.originals(found.page.ids)
            page = Page([], [])
            for original, document in zip(originals, found.page.documents, strict=True):
                if original not in seen and original > after:
                    seen.add(original)
                    page.extend(Page([original], [document]))
            yield found._replace(page=page)

    async def recheck(self, tombstones: list[Tombstone], source: Source) -> None:
        """Remove from a source that is on its way in what these would have kept out of it."""
        matcher = TombstoneMatcher(tombstones, source.kind)
        async for page in self._store.documents.pages(source.id, duplicates=True):
            covered = await self._workers.run(partial(page.where, matcher.covers))
            await in_batches(self._store.removals.remove_rows, covered.ids)

    async def add(self, tombstones: list[Tombstone]) -> int:
        """Record tombstones, remove what they cover, and return how many messages that was."""
        return await self.sweep(self._store.tombstones.add(tombstones))

    async def sweep(self, recording: Awaitable[list[Tombstone]]) -> int:
        """The same, for the tombstones that some other write records."""
        self._running += 1
        try:
            return await self._sweep(await recording)
        finally:
            self._running -= 1

    async def resume(self) -> None:
        """Finish any sweep that a crash or a failure cut short."""
        unswept = await self._store.tombstones.unswept()
        for tombstone in [] if self._running else unswept:
            await self._sweep([tombstone])

    async def _sweep(self, tombstones: list[Tombstone]) -> int:
        removed = 0
        async for found in self.find(tombstones):
            removed += await in_batches(self._store.removals.remove_messages, found.page.ids)
        for tombstone in tombstones:
            await self._store.tombstones.mark_swept(tombstone)
        return removed

    async def _by_source(self, tombstones: list[Tombstone]) -> dict[Source, list[Tombstone]]:
        reaching = defaultdict(list)
        sources: dict[int, Source] = {}  # whose totals may change between two reads
        for tombstone in tombstones:
            for source in await self._store.sources.searchable(
                tombstone.guild_id,
                tombstone.channel_id or tombstone.linked_in,
                [] if tombstone.untagged_name else tombstone.authors,
            ):
                reaching[sources.setdefault(source.id, source)].append(tombstone)
        return reaching

    def _candidates(
        self, source: Source, tombstones: list[Tombstone], after: int
    ) -> AsyncIterator[Page]:
        if len(tombstones) == 1 and tombstones[0].word:
            return self._store.documents.pages_with(tombstones[0].word, source.id, after)
        return self._store.documents.pages(source.id, after, duplicates=True)

    async def _edits(self, source: Source, tombstones: list[Tombstone]) -> dict[str, float]:
        starts = [item.since for item in tombstones if item.since is not None]
        if not (starts and source.kind == "channel"):
            return {}
        return await self._store.messages.edited_since(source.id, seconds_at(min(starts)))


async def in_batches(remove: Callable[[list[int]], Awaitable[int]], ids: list[int]) -> int:
    starts = range(0, len(ids), REMOVED_AT_ONCE)
    return sum([await remove(ids[start : start + REMOVED_AT_ONCE]) for start in starts])


def _matches(
    source: Source, page: Page, matcher: TombstoneMatcher, edits: dict[str, float]
) -> Matches:
    covered = page.where(lambda item: matcher.covers(item, edits.get(item.id or "", 0)))
    return Matches(source, covered, matcher.spared_as_undated(page.documents))
