"""A channel's language model: restored from its snapshot, then brought up to date."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np

from bot.services.resident import Resident
from bot.storage.sources import Source
from corpus_engine.document import Document
from corpus_engine.ngrams.batch import Batch
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.snapshot import SnapshotError

_DOCUMENTS_AT_ONCE = 600_000


class Language(Resident[Model]):
    _saved_revision: int | None = None
    _expected: tuple[bytes, asyncio.Task[list[Batch]]] | None = None

    @contextmanager
    def expecting(self, digest: bytes, documents: list[Document], size: int) -> Iterator[None]:
        """Tokenize a source while it is being stored, instead of reading it back afterwards."""
        tokenizing = asyncio.create_task(self._tokenized(documents, size))
        self._expected = digest, tokenizing
        try:
            yield
        finally:
            self._expected = None
            tokenizing.cancel()

    def reset(self) -> None:
        super().reset()
        self._saved_revision = None

    async def save(self) -> None:
        if self.size and self._revision not in (None, self._saved_revision):
            assert self._revision is not None
            data = await self._workers.run(self.model.to_bytes, self.size)
            await self._store.snapshots.save(self.channel_id, self._revision, data)
            self._saved_revision = self._revision

    async def _follow(self, sources: list[Source]) -> None:
        if self._model is None:
            self._model = await self._restore() or Model()
        held = await self._workers.run(self.model.sources)
        for gone in held.keys() - {str(source.id) for source in sources}:
            await self._workers.run(partial(self.model.forget_source, gone), self.size)
        for source in sources:
            if str(source.id) not in held:
                await self._learn(source)

    async def _restore(self) -> Model | None:
        if snapshot := await self._store.snapshots.load(self.channel_id):
            revision, data = snapshot
            with suppress(SnapshotError):
                model = await self._workers.run(partial(Model.from_bytes, data))
                self._saved_revision = revision
                return model
        return None

    async def _learn(self, source: Source) -> None:
        if self._expected and self._expected[0] == source.digest:
            ids = np.arange(source.documents)
            add = partial(self.model.add, await self._expected[1], str(source.id), ids)
            await self._workers.run(add, source.bytes)
            return
        pending: list[Document] = []
        learn = partial(self.model.learn, pending, str(source.id))
        async for page in self._store.documents.pages(source.id):
            pending += page
            if len(pending) >= _DOCUMENTS_AT_ONCE:
                await self._workers.run(learn, source.bytes)
                pending.clear()
        await self._workers.run(learn, source.bytes)

    async def _tokenized(self, documents: list[Document], size: int) -> list[Batch]:
        tokenize, tokenized = Model().tokenize, []
        for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            some = documents[start : start + _DOCUMENTS_AT_ONCE]
            tokenized += await self._workers.run(partial(tokenize, some), size)
        return tokenized
