"""A channel's text counted another way: with other tokens, to a higher order, or only in part."""

from functools import partial

from bot.services.concurrency.workers import Workers
from bot.services.models import text_limit
from bot.services.models.incremental_model import IncrementalModel
from bot.services.models.text_limit import TextLimit
from bot.storage.store import Store
from bot.storage.tables.channels import Pool
from bot.storage.tables.sources import Source
from corpus_engine.document import Document, newest, size_of
from corpus_engine.ngrams.model import Model


class DerivedModel(IncrementalModel):
    #: Whether it holds a selection, which any change may alter anywhere.
    _is_selection = False

    def __init__(self, pool: Pool, store: Store, workers: Workers, limit: TextLimit) -> None:
        super().__init__(pool, store, workers)
        self._limit = limit

    async def _follow(self, sources: list[Source], removed: list[int]) -> None:
        limit = self._limit
        if limit.may_hold(sources):
            if self._model is None or self._is_selection:
                self._model, self._read_to = Model(tokens=limit.tokenization), {}
            self._is_selection = self.partial = False
            await self._update(sources, removed)
            if self.model.token_count <= limit.tokens:
                return
        self._model, self._read_to, self._is_selection = None, {}, True
        chosen, was_cut = await self._newest_of(sources)
        learn = partial(limit.model_of, chosen)
        self._model, is_partial = await self._workers.run(learn, limit.cost(self.size))
        self.partial = was_cut or is_partial

    async def _newest_of(self, sources: list[Source]) -> tuple[dict[str, list[Document]], bool]:
        """Return the documents that may fit, by source, and whether any others had to go."""
        characters, documents = self._limit.characters, text_limit.MAX_DOCUMENTS
        chosen: dict[str, list[Document]] = {}
        for source in reversed(sources):
            if not (characters and documents):
                return chosen, True
            kept, was_cut = await self._end_of(source, characters, documents)
            chosen = {str(source.id): kept} | chosen
            if was_cut:
                return chosen, True
            characters -= await self._workers.run(partial(size_of, kept))
            documents -= len(kept)
        return chosen, False

    async def _end_of(
        self, source: Source, characters: int, documents: int
    ) -> tuple[list[Document], bool]:
        """Return what fits of a source, and whether any of it had to go."""

        def trimmed() -> list[Document]:
            if source.kind == "channel":  # whose history was read backwards
                kept.sort(key=lambda document: document.time or 0)
            return newest(kept[-documents:], characters)

        kept: list[Document] = []
        seen = total = trimmed_at = 0
        async for page in self._unread(source):
            kept += page.documents
            seen, total = seen + size_of(page.documents), total + len(page.ids)
            if seen > trimmed_at + 2 * characters or len(kept) > 2 * documents:
                kept, trimmed_at = await self._workers.run(trimmed), seen
        return await self._workers.run(trimmed), seen > characters or total > documents
