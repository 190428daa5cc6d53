"""A channel's attribution model, built on demand from a bounded sample of its documents."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from bot.services.concurrency.workers import Workers
from bot.services.models.cached_model import CachedModel
from bot.services.models.sample import Sample
from bot.storage.tables.documents import Page
from bot.storage.tables.sources import Source
from corpus_engine.authors.model import AuthorModel
from corpus_engine.authors.results import Record
from corpus_engine.document import Document

_BYTES_IN_AN_ENTRY = 250
# Testing takes longer than many guesses, and a few more messages barely move a large result.
_ALWAYS_RETESTED, _CHANGE_WORTH_RETESTING = 500, 0.05
# In bytes. Testing more text than this would take longer than a member should wait.
_WAITED_FOR = 100_000


class HeldOutRecord:
    """One model's accuracy on held-out documents. Testing it needs no lock on the model."""

    def __init__(self, workers: Workers) -> None:
        self.changes = 0
        self._workers = workers
        self._record: Record | None = None
        #: The `changes` at which the last test was started.
        self._tested_at = 0
        self._turn = asyncio.Lock()

    async def latest(
        self, documents: int, size: int, test: Callable[[], Record | None]
    ) -> Record | None:
        """Start a test if one is due. A large model's result is only there for later callers."""

        def retest() -> None:
            self._record = test()

        tolerated = _CHANGE_WORTH_RETESTING * documents * (documents > _ALWAYS_RETESTED)
        async with self._turn:
            if (changes := self.changes) - self._tested_at > tolerated:
                if size <= _WAITED_FOR:
                    await self._workers.run(retest)
                elif not self._workers.background.offer(retest):
                    return self._record
                self._tested_at = changes
            return self._record


class CachedAuthorModel(CachedModel[AuthorModel]):
    #: What the model holds, by row.
    documents: dict[int, Document]
    _sample: Sample
    _record: HeldOutRecord

    @property
    def nbytes(self) -> int:
        return super().nbytes + (len(self.documents) * _BYTES_IN_AN_ENTRY if self._model else 0)

    def reset(self) -> None:
        super().reset()
        self._sample, self.documents = Sample(), {}
        self._record = HeldOutRecord(self._workers)

    def tester(self) -> Callable[[], Awaitable[Record | None]]:
        """Return a way to get the model's held-out accuracy after the model is given back."""
        test = self.model.held_out_accuracy
        return partial(self._record.latest, len(self.documents), self.size, test)

    async def _follow(self, sources: list[Source], removed: list[int]) -> None:
        lost_a_source = self._read_to.keys() - {source.id for source in sources}
        if self._model is None or lost_a_source:
            self.reset()
        elif removed and not await self._workers.run(partial(self._sample.remove, set(removed))):
            self._sample, self._read_to = Sample(), {}
        size = 0 if self._model else self.size
        building: asyncio.Task[tuple[AuthorModel, dict[int, Document]]] | None = None
        try:
            for source in reversed(self._with_news(sources)):
                size += source.bytes * (source.id not in self._read_to)
                async for page in self._unread(source):
                    await self._workers.run(partial(self._sample.add, page))
                    # Earlier rows seldom change a full sample, so build while they are checked.
                    if self._sample.is_full and not (self._model or building):
                        chosen, _ = await self._workers.run(self._sample.chosen)
                        building = asyncio.create_task(self._built(chosen))
            if building:
                self._model, self.documents = await building
                self._record.changes += len(self.documents)
        finally:
            if building:
                building.cancel()
        await self._workers.run(self._match_the_sample, size)

    async def _built(self, chosen: dict[int, Document]) -> tuple[AuthorModel, dict[int, Document]]:
        return await self._workers.run(partial(AuthorModel, chosen.values()), self.size), chosen

    def _pages(self, source_id: int, after: int) -> AsyncIterator[Page]:
        """Once the last rows have filled the sample, older messages stay in the database."""
        return self._store.documents.pages_backwards(source_id, after, self._sample.earliest)

    def _match_the_sample(self) -> None:
        (chosen, self.partial), held = self._sample.chosen(), self.documents
        model = self._model or AuthorModel()
        model.forget([held[number] for number in held.keys() - chosen.keys()])
        model.learn([chosen[number] for number in sorted(chosen.keys() - held.keys())])
        self._record.changes += len(held.keys() ^ chosen.keys())
        self._model, self.documents = model, chosen
