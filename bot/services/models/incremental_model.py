"""An n-gram model that learns and forgets just what changed."""

from collections.abc import Collection
from functools import partial

import numpy as np

from bot.services.models.cached_model import CachedModel
from bot.services.policy.phrases import Phrases
from bot.storage.tables.documents import Page
from bot.storage.tables.sources import Source
from corpus_engine.document import size_of
from corpus_engine.ngrams.batch import DOCUMENTS_AT_ONCE
from corpus_engine.ngrams.model import Model

_BYTES_IN_A_MESSAGE = 60


class IncrementalModel(CachedModel[Model]):
    async def _update(self, sources: list[Source], removed: list[int]) -> None:
        for gone in self._read_to.keys() - {source.id for source in sources}:
            await self._workers.run(partial(self.model.forget_source, str(gone)), self.size)
            del self._read_to[gone]
        if removed:
            size = len(removed) * _BYTES_IN_A_MESSAGE
            await self._workers.run(partial(self.model.forget, removed), size)
        news = self._with_news(sources)
        done = await self._learn_few({item.id: item for item in news if item.id in self._read_to})
        for source in news:
            if source.id not in done:
                await self._learn(source)

    async def _learn_few(self, sources: dict[int, Source]) -> Collection[int]:
        """Learn the sources that have only a few new messages in one step, and return them.

        In a busy pool, a step for each would let messages arrive faster than they are learned.
        """

        def add() -> None:
            blocked = Phrases.of(self._target.blocked)
            for number, page in pages.items():
                self._add_page(sources[number], self._prepared(sources[number], page, blocked))

        read_to = {number: self._read_to[number] for number in sources}
        if pages := await self._store.documents.few_after(read_to) if sources else {}:
            await self._workers.run(add, sum(size_of(page.documents) for page in pages.values()))
        self._read_to |= {number: page.ids[-1] for number, page in pages.items()}
        return pages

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
        size = size_of(page.documents) if len(page.ids) < 1000 else source.bytes
        await self._workers.run(partial(self._add_page, source, page), size)

    def _add_page(self, source: Source, page: Page) -> None:
        ids = np.array(page.ids, np.int64)
        self.model.add(self.model.tokenize(page.documents), str(source.id), ids)
