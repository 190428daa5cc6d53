"""A model in memory that follows its channels' rows in the database."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from functools import partial
from typing import Generic, Protocol, TypeVar

from bot.services.concurrency.workers import Workers
from bot.services.policy.phrases import Phrases
from bot.storage.identity import author_key, who
from bot.storage.store import Store
from bot.storage.tables.channels import Pool, State
from bot.storage.tables.documents import Page
from bot.storage.tables.removals import REVISIONS_KEPT
from bot.storage.tables.sources import Source
from corpus_engine.document import Document
from corpus_engine.identity import bylines, renamed


class _Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


_Model = TypeVar("_Model", bound=_Sized)


class CachedModel(ABC, Generic[_Model]):
    """Use it only under its lock, and only after `refresh`."""

    def __init__(self, pool: Pool, store: Store, workers: Workers) -> None:
        self.pool = pool
        self.lock = asyncio.Lock()
        #: Tasks that hold the lock or wait for it.
        self.users = 0
        #: The server or DM whose share of the cache it counts against.
        self.owner: int | None = None
        #: The size of its channels' text, in bytes.
        self.size = 0
        #: Whether the model had to leave some of the text out.
        self.partial = False
        self._store = store
        self._workers = workers
        self._state: State | None = None
        self._model: _Model | None = None
        #: The state that it is being brought up to.
        self._target = State()
        #: The last row that has been read of each source.
        self._read_to: dict[int, int] = {}

    @property
    def model(self) -> _Model:
        assert self._model is not None
        return self._model

    @property
    def nbytes(self) -> int:
        return self._model.nbytes if self._model else 0

    async def refresh(self) -> None:
        """Catch up with the database, and once more if anything was taken out meanwhile."""
        for is_second in (False, True):
            state, earlier = await self._store.channels.state(self.pool), self._state
            if state == earlier or (is_second and earlier and state.only_adds_to(earlier)):
                return
            removed = await self._removed_since(earlier, state) if earlier else []
            sources = await self._store.sources.of_pool(self.pool)
            self.size, self._target = sum(source.bytes for source in sources), state
            await self._follow(sources, removed)
            self._state = state

    def reset(self) -> None:
        """Drop the model, so that the next refresh starts again."""
        self._model = self._state = None
        self._read_to = {}

    async def save(self) -> None:
        """Store whatever would make the next load quicker."""

    @abstractmethod
    async def _follow(self, sources: list[Source], removed: list[int]) -> None:
        """Make the model hold exactly these sources, which have lost these rows."""

    async def _removed_since(self, earlier: State, state: State) -> list[int]:
        """Return the rows that have gone, or else drop the model if it cannot follow them."""
        pairs = list(zip(earlier.channels, state.channels, strict=False))
        if state.basis != earlier.basis or any(
            now.latest - then.latest > REVISIONS_KEPT for then, now in pairs
        ):
            self.reset()
            return []
        return [
            row
            for then, now in pairs
            if now.forgot_at > then.latest
            for row in await self._store.removals.since(now.channel_id, then.latest)
        ]

    def _with_news(self, sources: list[Source]) -> list[Source]:
        """Only a channel's own messages grow once they have been read."""
        unchanged = set(self._target.channels).intersection(
            self._state.channels if self._state else ()
        )
        quiet = {channel.channel_id for channel in unchanged}
        return [
            item
            for item in sources
            if item.id not in self._read_to
            or (item.kind == "channel" and item.channel_id not in quiet)
        ]

    async def _unread(self, source: Source) -> AsyncIterator[Page]:
        """Yield a source's new documents, as a model should hold them."""
        blocked = Phrases.of(self._target.blocked)
        async for page in self._pages(source.id, self._read_to.setdefault(source.id, 0)):
            self._read_to[source.id] = max(self._read_to[source.id], page.ids[0], page.ids[-1])
            yield await self._workers.run(partial(self._prepared, source, page, blocked))

    def _pages(self, source_id: int, after: int) -> AsyncIterator[Page]:
        return self._store.documents.pages(source_id, after)

    def _prepared(self, source: Source, page: Page, blocked: Phrases) -> Page:
        """A document with a blocked word is hidden, not erased, so unblocking restores it."""
        if blocked:
            page = page.where(lambda document: not blocked.occur_in(document.text))
        return Page(page.ids, keyed(page.documents, self._target.members_in(source.channel_id)))


def keyed(documents: list[Document], members: dict[int, int]) -> list[Document]:
    """Credit documents to their authors' keys instead of their names. `members` are the links."""
    authors = {byline: who(*byline) for byline in bylines(documents) if byline[0]}
    return renamed(documents, {k: author_key(members.get(n, n)) for k, n in authors.items()})
