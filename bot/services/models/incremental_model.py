"""An n-gram model that learns and forgets just what changed."""

from functools import partial

import numpy as np

from bot.services.models.cached_model import CachedModel
from bot.storage.tables.documents import Page
from bot.storage.tables.sources import Source
from corpus_engine.document import size_of
from corpus_engine.ngrams.model import Model

DOCUMENTS_AT_ONCE = 1_500_000
_BYTES_IN_A_MESSAGE = 60


class IncrementalModel(CachedModel[Model]):
    async def _update(self, sources: list[Source], removed: list[int]) -> None:
        for gone in self._read_to.keys() - {source.id for source in sources}:
            await self._workers.run(partial(self.model.forget_source, str(gone)), self.size)
            del self._read_to[gone]
        if removed:
            size = len(removed) * _BYTES_IN_A_MESSAGE
            await self._workers.run(partial(self.model.forget, removed), size)
        for source in self._with_news(sources):
            await self._learn(source)

    async def _learn(self, source: Source) -> None:
        pending = Page([], [])
        async for page in self._unread(source):
            pending.extend(page)
            if len(pending.ids) >= DOCUMENTS_AT_ONCE:
                await self._add(source, pending)
                pending = Page([], [])
        if pending.ids:
            await self._add(source, pending)

    async def _add(self, source: Source, page: Page) -> None:
        def add() -> None:
            self.model.add(self.model.tokenize(page.documents), str(source.id), np.array(page.ids))

        is_small = len(page.ids) < 1000
        await self._workers.run(add, size_of(page.documents) if is_small else source.bytes)
