"""Unlearning sources, in memory and on disk."""

from bot.errors import UserError
from bot.services.cache import ModelCache
from bot.storage.sources import Scope, Source
from bot.storage.store import Store
from corpus_engine.names import find_name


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

    async def forget(self, scope: Scope, sources: list[Source]) -> int:
        """Return how many documents went, once none of their text is left on disk."""
        forgotten = await self._store.sources.forget(scope.channel_id, [s.id for s in sources])
        await self._cache.drop(scope.channel_id)
        await self._store.eraser.erase(scope.channel_id)
        return forgotten
