"""Unlearning sources, in memory and on disk."""

from typing import NamedTuple

from bot.errors import UserError
from bot.services.cache import ModelCache
from bot.storage.sources import Scope, Source
from bot.storage.store import Store
from corpus_engine.names import find_name


class Forgotten(NamedTuple):
    documents: int
    #: Whether none of their text is left on disk. If some is, housekeeping keeps trying.
    erased: bool


class Forgetting:
    def __init__(self, store: Store, cache: ModelCache) -> None:
        self._store = store
        self._cache = cache

    async def sources(self, scope: Scope) -> dict[str, Source]:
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
        forgotten = await self._store.sources.forget(scope.channel_id, [s.id for s in sources])
        await self._cache.drop(scope.channel_id)
        return Forgotten(forgotten, await self._store.eraser.erase(scope.channel_id))
