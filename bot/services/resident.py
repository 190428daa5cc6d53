"""A model in memory that follows one channel's rows in the database."""

import asyncio
from abc import ABC, abstractmethod
from typing import Generic, Protocol, TypeVar

from bot.services.workers import Workers
from bot.storage.sources import Source
from bot.storage.store import Store


class _Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


_Model = TypeVar("_Model", bound=_Sized)


class Resident(ABC, Generic[_Model]):
    """Use it only under its lock, and only after `refresh`."""

    def __init__(self, channel_id: int, store: Store, workers: Workers) -> None:
        self.channel_id = channel_id
        self.lock = asyncio.Lock()
        #: Tasks that hold the lock or wait for it.
        self.users = 0
        #: The size of the channel's text, in bytes.
        self.size = 0
        self._store = store
        self._workers = workers
        self._revision: int | None = None
        self._model: _Model | None = None
        #: Whether the model had to leave some of the text out.
        self.partial = False

    @property
    def model(self) -> _Model:
        assert self._model is not None
        return self._model

    @property
    def nbytes(self) -> int:
        return self._model.nbytes if self._model else 0

    async def refresh(self) -> None:
        """Catch up with the database, again if it changed meanwhile."""
        while (revision := await self._store.sources.revision(self.channel_id)) != self._revision:
            sources = await self._store.sources.ready(self.channel_id)
            self.size = sum(source.bytes for source in sources)
            await self._follow(sources)
            self._revision = revision

    def reset(self) -> None:
        """Drop the model, so that the next refresh starts again."""
        self._model = self._revision = None

    async def save(self) -> None:
        """Store whatever would make the next load quicker."""

    @abstractmethod
    async def _follow(self, sources: list[Source]) -> None:
        """Make the model hold exactly these sources."""
