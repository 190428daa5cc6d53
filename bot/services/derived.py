"""A channel's text counted another way: with other tokens, or to a higher order."""

from functools import partial

from bot.services.resident import Resident
from bot.services.workers import Workers
from bot.storage.sources import Source
from bot.storage.store import Store
from corpus_engine.document import Document, newest, size_of
from corpus_engine.ngrams.model import Model
from corpus_engine.options import Tokenization


def character_limit(tokenization: Tokenization) -> int:
    """Any member can ask for such a model, so it is held to about four million tokens."""
    return 4_000_000 if tokenization.kind == "chars" else 16_000_000


class Derived(Resident[Model]):
    def __init__(
        self, channel_id: int, store: Store, workers: Workers, tokenization: Tokenization
    ) -> None:
        super().__init__(channel_id, store, workers)
        self._tokenization = tokenization

    async def _follow(self, sources: list[Source]) -> None:
        self._model, self.partial = None, False
        room, chosen = character_limit(self._tokenization), []
        for source in reversed(sources):
            if self.partial or not room:
                self.partial = True
                break
            documents, self.partial = await self._end_of(source, room)
            room -= await self._workers.run(partial(size_of, documents))
            chosen.append((documents, str(source.id)))
        model = Model(tokens=self._tokenization)
        for documents, name in reversed(chosen):
            await self._workers.run(partial(model.learn, documents, name), self.size)
        self._model = model

    async def _end_of(self, source: Source, room: int) -> tuple[list[Document], bool]:
        """Return what fits of a source, and whether any of it had to go."""
        kept: list[Document] = []
        seen = trimmed_at = 0
        async for page in self._store.documents.pages(source.id):
            kept += page
            seen += size_of(page)
            if seen > trimmed_at + 2 * room:
                kept, trimmed_at = await self._workers.run(partial(newest, kept, room)), seen
        return await self._workers.run(partial(newest, kept, room)), seen > room
