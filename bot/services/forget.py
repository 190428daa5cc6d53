"""Unlearning what a moderator chooses, in memory and on disk."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.errors import UserError
from bot.logs import log_failure
from bot.services.ingest.history import History
from bot.services.models.cache import ModelCache
from bot.services.models.pools import Pools
from bot.services.policy.phrases import fingerprint, words_of
from bot.services.policy.sweeper import Sweeper
from bot.storage.database import DatabaseError
from bot.storage.identity import by_username
from bot.storage.store import Store
from bot.storage.tables.authors import Author
from bot.storage.tables.channels import Scope
from bot.storage.tables.sources import Source
from bot.storage.tables.tombstones import Tombstone
from corpus_engine.names import find_name


class Forgotten(NamedTuple):
    documents: int
    #: Whether none of their text is left on disk. If some is, housekeeping keeps trying.
    erased: bool
    #: How many more of the same kind came after the count, and so stay.
    arrived: int = 0
    #: How many stay because another source holds them too.
    shared: int = 0


@dataclass(frozen=True)
class SourcePreview:
    """What forgetting whole sources would take."""

    sources: list[Source]
    is_everything: bool
    documents: int
    #: Messages of theirs that stay, because another source holds them too.
    shared: int
    last_row: int


@dataclass(frozen=True)
class TombstonePreview:
    """What tombstones would take."""

    tombstones: list[Tombstone]
    #: By the name of their source.
    documents: dict[str, int]
    #: The sources that a span of time passes over, in whole or in part.
    undated: list[str]


def by_member(user_id: int, username: str) -> Tombstone:
    return Tombstone(user_id=user_id, author=by_username(username))


def by_phrase(phrase: str) -> Tombstone:
    if not (words := words_of(phrase)):
        raise UserError("That phrase has no word or symbol in it. Punctuation alone is ignored.")
    return Tombstone(phrase=fingerprint(words), word=max(words, key=len))


class ForgetService:
    """Forgetting is counted first, and then takes only what had been stored by then."""

    def __init__(
        self, store: Store, cache: ModelCache, sweeper: Sweeper, history: History, pools: Pools
    ) -> None:
        self._store = store
        self._cache = cache
        self._sweeper = sweeper
        self._history = history
        self._pools = pools

    async def sources(self, scope: Scope) -> list[Source]:
        return await self._store.sources.ready(scope.channel_id)

    async def preview_sources(self, scope: Scope, name: str | None) -> SourcePreview:
        """Count the source with this name or, with none, every source."""
        held, last_row = await self._store.sources.ready_as_of(scope.channel_id)
        if not held:
            raise UserError("There is nothing to forget: this channel has not been trained.")
        name = name and find_name(name, [source.name for source in held], "source")
        chosen = [source for source in held if name in (None, source.name)]
        return SourcePreview(chosen, not name, *await self._tally(chosen, held, last_row), last_row)

    async def forget_sources(self, scope: Scope, preview: SourcePreview) -> Forgotten:
        """Refuse if that would now take more than was counted, or miss a file trained again."""
        store, ids = self._store, [source.id for source in preview.sources]
        held = await store.sources.ready(scope.channel_id)
        going, shared = await self._tally([s for s in held if s.id in ids], held, preview.last_row)
        files = {source.digest for source in preview.sources if source.kind != "channel"}
        if going > preview.documents or any(s.digest in files and s.id not in ids for s in held):
            raise UserError("The sources have changed since I counted. Run the command again.")
        has_live = any(source.kind == "channel" for source in preview.sources)
        if has_live or preview.is_everything:
            await self._history.cancel(scope)
        # Another confirmation may have taken them since they were counted.
        going = min(going, await store.sources.forget(scope.channel_id, ids, preview.last_row))
        await self._cache.drop(scope.channel_id)
        is_erased = await self._erase(scope.channel_id)
        alike = [
            source.id
            for source in await store.sources.ready(scope.channel_id)
            if preview.is_everything or (has_live and source.kind == "channel")
        ]
        arrived = await store.documents.count_after(alike, preview.last_row)
        return Forgotten(going, is_erased, arrived, 0 if preview.is_everything else shared)

    async def _tally(
        self, chosen: list[Source], held: list[Source], last_row: int
    ) -> tuple[int, int]:
        """Count their messages up to a row: those that would go, and those that others hold too."""
        duplicates, ids = self._store.duplicates, [source.id for source in chosen]
        others = [source.id for source in held if source.id not in ids]
        repeats = await duplicates.count(ids)
        later = await self._store.documents.count_after(ids, last_row)
        handed_over = await duplicates.also_held(ids, others, last_row)
        going = sum(source.documents for source in chosen) - repeats - later - handed_over
        return going, handed_over + repeats if others else 0

    async def by_author(self, scope: Scope, author: Author) -> Tombstone:
        if author.who < 0:
            return Tombstone(author=author.who)
        # Their username, for exports that have no IDs, is only in their documents.
        member = Tombstone(channel_id=scope.channel_id, user_id=author.who)
        async for found in self._sweeper.find([member]):
            for document in found.page.documents:
                if document.service == "discord":
                    return by_member(author.who, document.author or "")
        return member

    async def preview_matching(
        self, scope: Scope, chosen: Tombstone, until: int
    ) -> TombstonePreview:
        """`until` is a snowflake. Nothing that is written after it will be kept out."""
        last_row = await self._store.documents.last_id()
        return await self.count(
            [
                replace(item, guild_id=scope.guild_id, until=until, last_row=last_row)
                for item in await self._placed(chosen, scope.channel_id)
            ]
        )

    async def pooled_with(self, scope: Scope, chosen: Tombstone | None = None) -> list[int]:
        """Return the other channels that this one may draw on, or those that hold such text."""
        totals = await self._pools.conversation(scope)
        others = [n for n, total in totals.items() if total and n != scope.channel_id]
        return [n for n in others if not chosen or await self._has_pooled_match(chosen, n)]

    async def _has_pooled_match(self, chosen: Tombstone, channel_id: int) -> bool:
        async for found in self._sweeper.find(await self._placed(chosen, channel_id)):
            if found.page.ids and found.source.pooled:
                return True
        return False

    async def _placed(self, chosen: Tombstone, channel_id: int) -> list[Tombstone]:
        """Return it for one channel, with one for each author linked to its member there."""
        links = await self._store.links.in_channel(channel_id)
        linked = [Tombstone(author=link.who) for link in links if link.user_id == chosen.user_id]
        return [replace(item, channel_id=channel_id) for item in (chosen, *linked)]

    async def count(self, tombstones: list[Tombstone], after: int = 0) -> TombstonePreview:
        totals: Counter[str] = Counter()
        undated: Counter[str] = Counter()
        async for found in self._sweeper.find_once_each(tombstones, after):
            totals[found.source.name] += len(found.page.ids)
            undated[found.source.name] += found.undated
        return TombstonePreview(tombstones, +totals, list(+undated))

    async def forget_matching(self, scope: Scope, preview: TombstonePreview) -> Forgotten:
        """Forget for good. A crash midway only delays that."""
        forgotten = await self.finish(await self._sweeper.add(preview.tombstones), scope)
        unbounded = [replace(item, until=None, last_row=None) for item in preview.tombstones]
        later = await self.count(unbounded, after=preview.tombstones[0].last_row or 0)
        return forgotten._replace(arrived=sum(later.documents.values()))

    async def finish(self, removed: int, scope: Scope | None = None) -> Forgotten:
        """Erase what has just been removed, from one channel or from any."""
        return Forgotten(removed, await self._erase(scope.channel_id if scope else None))

    async def _erase(self, channel_id: int | None) -> bool:
        try:
            return await self._store.eraser.erase(channel_id)
        except DatabaseError as error:
            log_failure("Erasing, which will be tried again,", error)
            return False
