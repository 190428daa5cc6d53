"""Unlearning what a moderator chooses, in memory and on disk."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.errors import UserError
from bot.logs import log_failure
from bot.services.cache import ModelCache
from bot.services.history import History
from bot.services.inbox import Inbox
from bot.services.phrases import fingerprint, words_of
from bot.services.sweeping import Sweeper
from bot.storage.authors import Author
from bot.storage.channels import Scope
from bot.storage.database import DatabaseError
from bot.storage.identity import who
from bot.storage.sources import Source
from bot.storage.store import Store
from bot.storage.tombstones import Tombstone
from corpus_engine.names import find_name


class Forgotten(NamedTuple):
    documents: int
    #: Whether none of their text is left on disk. If some is, housekeeping keeps trying.
    erased: bool


@dataclass(frozen=True)
class Doomed:
    """What a tombstone would take, by source."""

    tombstone: Tombstone
    documents: dict[str, int]


def by_member(user_id: int, username: str) -> Tombstone:
    return Tombstone(user_id=user_id, name=who(username))


def by_phrase(phrase: str) -> Tombstone:
    if not (words := words_of(phrase)):
        raise UserError("That phrase has no word or symbol in it. Punctuation alone is ignored.")
    return Tombstone(phrase=fingerprint(words))


class Forgetting:
    def __init__(
        self, store: Store, cache: ModelCache, sweeper: Sweeper, inbox: Inbox, history: History
    ) -> None:
        self._store = store
        self._cache = cache
        self._sweeper = sweeper
        self._inbox = inbox
        self._history = history

    async def sources(self, scope: Scope) -> dict[str, Source]:
        await self._inbox.settle(scope.channel_id)
        return {source.name: source for source in await self._store.sources.ready(scope.channel_id)}

    async def choose(self, scope: Scope, name: str | None) -> list[Source]:
        """Return the source with this name or, with none, every source."""
        sources = await self.sources(scope)
        if not sources:
            raise UserError("There is nothing to forget: this channel has not been trained.")
        if name is None:
            return list(sources.values())
        return [sources[find_name(name, sources, "source")]]

    async def forget(self, scope: Scope, sources: list[Source]) -> Forgotten:
        if any(source.kind == "channel" for source in sources):
            await self._history.cancel(scope)
            await self._inbox.settle(scope.channel_id)
        forgotten = await self._store.sources.forget(scope.channel_id, [s.id for s in sources])
        await self._cache.drop(scope.channel_id)
        return Forgotten(forgotten, await self._erase(scope.channel_id))

    async def by_author(self, scope: Scope, author: Author) -> Tombstone:
        if author.who < 0:
            return Tombstone(name=author.who)
        # Their username, for exports that have no IDs, is only in their documents.
        member = Tombstone(channel_id=scope.channel_id, user_id=author.who)
        for source in await self._sweeper.sources_under(member):
            async for page in self._sweeper.covered([member], source):
                if page.ids:
                    return by_member(author.who, page.documents[0].author or "")
        return member

    async def preview(self, scope: Scope, chosen: Tombstone, until: int) -> Doomed:
        """Count what was written up to a snowflake. Nothing later is covered."""
        await self._inbox.settle(scope.channel_id)
        tombstone = replace(
            chosen, guild_id=scope.guild_id, channel_id=scope.channel_id, until=until
        )
        totals = {
            source.name: sum([len(p.ids) async for p in self._sweeper.covered([tombstone], source)])
            for source in await self._sweeper.sources_under(tombstone)
        }
        return Doomed(tombstone, {name: total for name, total in totals.items() if total})

    async def bury(self, tombstone: Tombstone) -> Forgotten:
        """Forget all that a tombstone covers, for good. A crash midway only delays that."""
        removed = await self._sweeper.bury(tombstone)
        return Forgotten(removed, await self._erase(tombstone.channel_id))

    async def _erase(self, channel_id: int | None) -> bool:
        try:
            return await self._store.eraser.erase(channel_id)
        except DatabaseError as error:
            log_failure("Erasing, which will be tried again,", error)
            return False
