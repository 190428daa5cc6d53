"""A channel's attribution model, built on demand from a bounded sample of its documents."""

from functools import partial

from bot.services.resident import Resident
from bot.services.sample import Sample
from bot.storage.sources import Source
from corpus_engine.authors.model import AuthorModel
from corpus_engine.document import Document

_BYTES_IN_A_DOCUMENT = 400


class Authorship(Resident[AuthorModel]):
    #: What the model holds, by row.
    documents: dict[int, Document]
    _sample: Sample

    @property
    def nbytes(self) -> int:
        return super().nbytes + (len(self.documents) * _BYTES_IN_A_DOCUMENT if self._model else 0)

    def reset(self) -> None:
        super().reset()
        self._sample, self.documents = Sample(), {}

    async def _follow(self, sources: list[Source], removed: list[int]) -> None:
        lost_a_source = self._read_to.keys() - {source.id for source in sources}
        if self._model is None or lost_a_source:
            self.reset()
        elif removed and not await self._workers.run(partial(self._sample.remove, set(removed))):
            self._sample, self._read_to = Sample(), {}
        size = 0 if self._model else self.size
        for source in self._with_news(sources):
            size += source.bytes * (source.id not in self._read_to)
            async for page in self._unread(source):
                await self._workers.run(partial(self._sample.add, page))
        await self._workers.run(self._match_the_sample, size)

    def _match_the_sample(self) -> None:
        (chosen, self.partial), held = self._sample.chosen(), self.documents
        model = self._model or AuthorModel()
        model.forget([held[number] for number in held.keys() - chosen.keys()])
        model.learn([chosen[number] for number in sorted(chosen.keys() - held.keys())])
        self._model, self.documents = model, chosen
