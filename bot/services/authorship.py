"""A channel's attribution model, built on demand from a bounded sample of its documents."""

from functools import partial

from bot.services.resident import Resident
from bot.storage.sources import Source
from corpus_engine.authors.model import AuthorModel
from corpus_engine.document import Document

SAMPLE_SIZE = 50_000


class Sample:
    """The newest dated documents, and an even spread of the undated ones, `size` of each at most.

    Undated files are often sorted by author, so their end alone would leave authors out.
    """

    def __init__(self, size: int = SAMPLE_SIZE) -> None:
        self._size = size
        self._dated: list[Document] = []
        self._undated: list[Document] = []
        self._undated_seen, self._stride = 0, 1

    def add(self, documents: list[Document]) -> None:
        signed = [document for document in documents if document.author]
        self._dated += [document for document in signed if document.time is not None]
        self._dated.sort(key=lambda document: document.time or 0)
        del self._dated[: -self._size]
        undated = [document for document in signed if document.time is None]
        self._undated += undated[-self._undated_seen % self._stride :: self._stride]
        self._undated_seen += len(undated)
        while len(self._undated) > self._size:
            self._undated, self._stride = self._undated[::2], 2 * self._stride

    def documents(self) -> list[Document]:
        return self._undated + self._dated


class Authorship(Resident):
    _model: AuthorModel | None = None

    @property
    def model(self) -> AuthorModel:
        assert self._model is not None
        return self._model

    @property
    def nbytes(self) -> int:
        return self._model.nbytes if self._model else 0

    def reset(self) -> None:
        super().reset()
        self._model = None

    async def _follow(self, sources: list[Source]) -> None:
        self._model, sample = None, Sample()
        for source in sources:
            async for page in self._store.documents.pages(source.id):
                await self._workers.run(partial(sample.add, page))
        self._model = await self._workers.run(partial(AuthorModel, sample.documents()), self.size)
