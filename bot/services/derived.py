"""A channel's text counted another way: with other tokens, or to a higher order."""

from functools import partial

from bot.services.counted import Counted
from bot.services.workers import Workers
from bot.storage.sources import Source
from bot.storage.store import Store
from corpus_engine.document import Document, newest, size_of
from corpus_engine.ngrams.model import Model
from corpus_engine.options import Tokenization


def character_limit(tokenization: Tokenization) -> int:
    """Any member can ask for such a model, so it is held to about four million tokens."""
    return 4_000_000 if tokenization.kind == "chars" else 16_000_000


class Derived(Counted):
    #: Whether it holds a selection, which any change may alter anywhere.
    _is_selection = False

    def __init__(
        self, channel_id: int, store: Store, workers: Workers, tokenization: Tokenization
    ) -> None:
        super().__init__(channel_id, store, workers)
        self._tokenization = tokenization

    async def _follow(self, sources: list[Source], removed: list[int]) -> None:
        is_large = self.size > character_limit(self._tokenization)
        if self._model is None or self._is_selection or is_large:
            self._model, self._read_to = Model(tokens=self._tokenization), {}
        self._is_selection, self.partial = is_large, False
        await (self._select(sources) if is_large else self._update(sources, removed))

    async def _select(self, sources: list[Source]) -> None:
        room, chosen = character_limit(self._tokenization), []
        for source in reversed(sources):
            if self.partial or not room:
                self.partial = True
                break
            documents, self.partial = await self._end_of(source, room)
            room -= await self._workers.run(partial(size_of, documents))
            chosen.append((documents, str(source.id)))
        for documents, name in reversed(chosen):
            await self._workers.run(partial(self.model.learn, documents, name), self.size)

    async def _end_of(self, source: Source, room: int) -> tuple[list[Document], bool]:
        """Return what fits of a source, and whether any of it had to go."""

        def trimmed() -> list[Document]:
            if source.kind == "channel":  # whose history was read backwards
                kept.sort(key=lambda document: document.time or 0)
            return newest(kept, room)

        kept: list[Document] = []
        seen = trimmed_at = 0
        async for page in self._unread(source):
            kept += page.documents
            seen += size_of(page.documents)
            if seen > trimmed_at + 2 * room:
                kept, trimmed_at = await self._workers.run(trimmed), seen
        return await self._workers.run(trimmed), seen > room
