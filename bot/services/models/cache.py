"""Which models stay in memory: the most recently used, within a budget that servers share."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager, nullcontext
from contextvars import Context
from typing import Any, TypeVar

from bot.logs import log_failure
from bot.services.concurrency.fairness import FairSemaphore, caller
from bot.services.concurrency.workers import Workers
from bot.services.models.cached_model import CachedModel
from bot.services.models.channel_model import ChannelModel
from bot.services.models.derived_model import DerivedModel
from bot.storage.store import Store
from bot.storage.tables.channels import Pool
from corpus_engine.errors import EngineError

_Kind = TypeVar("_Kind", bound=CachedModel[Any])
_Key = tuple[Hashable, ...]
# Of the budget, for one server's models apart from its latest, and for its derived ones.
_SERVER_SHARE, _DERIVED_SHARE = 1 / 2, 1 / 8
# This many uses of the cache later, the background work of one has been done.
_RECOUNTED_AFTER = 50


class ModelCache:
    def __init__(self, store: Store, workers: Workers, budget: int) -> None:
        self._store = store
        self._workers = workers
        self._budget = budget
        self._models: OrderedDict[_Key, CachedModel[Any]] = OrderedDict()
        self._sizes: dict[_Key, int] = {}
        self._recently_used: set[_Key] = set()
        self._given_back = deque[_Key](maxlen=_RECOUNTED_AFTER)
        # A model's memory is not counted until it has loaded.
        self._loads = FairSemaphore(per_server=2)
        self._eviction: asyncio.Task[None] | None = None

    @property
    def nbytes(self) -> int:
        return sum(self._sizes.values())

    def cached(self, kind: type[_Kind], pool: Pool, *settings: Hashable) -> _Kind:
        """Return a model's holder, neither locked nor current, and count it as just used."""
        key = (kind, pool, *settings)
        cached = self._models.pop(key, None) or kind(pool, self._store, self._workers, *settings)
        assert isinstance(cached, kind)
        self._models[key], cached.owner = cached, caller.get().server
        self._recently_used.add(key)
        return cached

    @asynccontextmanager
    async def use(self, kind: type[_Kind], pool: Pool, *settings: Hashable) -> AsyncIterator[_Kind]:
        """Lend a current model to one task at a time, so concurrent requests share one load."""
        key, cached = (kind, pool, *settings), self.cached(kind, pool, *settings)
        if kind is DerivedModel:
            self.trim_derived(sparing=key)
        try:
            async with _locked(cached):
                async with nullcontext() if cached.nbytes else self._loads.slot():
                    await cached.refresh()
                yield cached
        finally:
            self._sizes[key] = cached.nbytes
            self._recount_an_earlier(key)
            if kind is DerivedModel:
                self.trim_derived(sparing=key if self.nbytes <= self._budget else None)
            self._keep_to_budget()

    def recount(self, kind: type[_Kind], pool: Pool) -> None:
        """Measure a model that may have grown since it was given back."""
        if cached := self._models.get((kind, pool)):
            self._sizes[kind, pool] = cached.nbytes
            self._keep_to_budget()

    def trim_derived(self, sparing: _Key | None = None) -> None:
        """Let go of the calling server's derived models, oldest first, down to its share."""
        server = caller.get().server
        own = [
            key
            for key, cached in self._models.items()
            if isinstance(cached, DerivedModel) and cached.owner == server and key != sparing
        ]
        held = sum(self._sizes.get(key, 0) for key in own)
        for key in own:
            if held > _DERIVED_SHARE * self._budget:
                held -= self._sizes.get(key, 0)
                self._let_go(key)

    async def drop(self, channel_id: int) -> None:
        """Let go of every model that holds a channel's text, without saving them."""
        for key, cached in list(self._models.items()):
            if channel_id in cached.pool.channel_ids:
                async with _locked(cached):
                    cached.reset()
                self._let_go(key)

    async def save_idle(self) -> None:
        """Save the models that nobody has used since the last call."""
        busy, self._recently_used = self._recently_used, set()
        for key, cached in list(self._models.items()):
            if key not in busy:
                await _save(cached)

    async def close(self) -> None:
        if self._eviction:
            await self._eviction
        for cached in list(self._models.values()):
            await _save(cached, catching_up=True)

    def _recount_an_earlier(self, latest: _Key) -> None:
        """A model grows after it is given back, when its word classes are made."""
        self._given_back.append(latest)
        if (key := self._given_back[0]) in self._sizes and not self._models[key].users:
            self._sizes[key] = self._models[key].nbytes

    def _keep_to_budget(self) -> None:
        if self.nbytes > self._budget and (self._eviction is None or self._eviction.done()):
            # Not as the caller, behind whose other work it would then have to wait.
            self._eviction = asyncio.create_task(self._evict(), context=Context())

    def _excess(self) -> tuple[int, _Key | None]:
        """Return the bytes over budget, and the one model that is not counted.

        The latest model that is larger than the whole budget stays. Otherwise every command in
        another channel would cost its own channel a load of many seconds.
        """
        giants = (key for key in reversed(self._models) if self._sizes.get(key, 0) > self._budget)
        giant = next(giants, None)
        return self.nbytes - (self._sizes[giant] if giant else 0) - self._budget, giant

    async def _evict(self) -> None:
        while (excess := self._excess())[0] > 0:
            keys = (*self._over_share(), *list(self._models)[:-1])
            idle = (key for key in keys if not self._models[key].users and key != excess[1])
            if not (oldest := next(idle, None)):
                return
            await _save(self._models[oldest])
            self._let_go(oldest)

    def _over_share(self) -> list[_Key]:
        """Return the models, oldest first, that take a server past its share."""
        held: dict[int | None, int] = {}
        over = []
        for key, cached in reversed(self._models.items()):
            if (owner := cached.owner) not in held:
                held[owner] = 0
                continue
            held[owner] += self._sizes.get(key, 0)
            if held[owner] > _SERVER_SHARE * self._budget:
                over.append(key)
        return over[::-1]

    def _let_go(self, key: _Key) -> None:
        if key in self._models and not self._models[key].users:
            del self._models[key]
            self._sizes.pop(key, None)


@asynccontextmanager
async def _locked(cached: CachedModel[Any]) -> AsyncIterator[None]:
    cached.users += 1
    try:
        async with cached.lock:
            try:
                yield
            except EngineError:
                raise
            except BaseException:
                # The engine refuses bad input before it changes anything. Any other failure may
                # have left the model half changed.
                cached.reset()
                raise
    finally:
        cached.users -= 1


async def _save(cached: CachedModel[Any], *, catching_up: bool = False) -> None:
    """A model that has not caught up with a forget cannot be saved."""
    try:
        async with _locked(cached):
            if catching_up and isinstance(cached, ChannelModel) and cached.nbytes:
                await cached.refresh()
            await cached.save()
    except Exception as error:
        log_failure(f"Saving a snapshot of channels {cached.pool.channel_ids}", error)
