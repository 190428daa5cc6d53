"""A channel's attribution model, built on demand from a bounded sample of its documents."""

from functools import partial

from bot.services.resident import Resident
from bot.storage.sources import Source
from corpus_engine.authors.model import AuthorModel
from corpus_engine.document import Document, newest, size_of

SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 50_000, 6_000_000


class Sample:
    """The newest dated documents, and an even spread of the undated ones, each within the limits.

    Undated files are often sorted by author, so their end alone would leave authors out.
    """

    def __init__(self, documents: int = SAMPLE_DOCUMENTS, characters: int = _SAMPLE_CHARACTERS):
        self._documents, self._characters = documents, characters
        self._dated: list[Document] = []
        self._undated: list[Document] = []
        self._seen, self._undated_seen, self._stride = 0, 0, 1

    def add(self, documents: list[Document]) -> None:
        # Cutting a whole book short leaves room for other authors' books.
        signed = [self._shortened(document) for document in documents if document.author]
        self._seen += len(signed)
        self._dated += [document for document in signed if document.time is not None]
        self._dated.sort(key=lambda document: document.time or 0)
        del self._dated[: -self._documents]
        undated = [document for document in signed if document.time is None]
        self._undated += undated[-self._undated_seen % self._stride :: self._stride]
        self._undated_seen += len(undated)
        while len(self._undated) > self._documents or size_of(self._undated) > self._characters:
            self._undated, self._stride = self._undated[::2], 2 * self._stride

    def documents(self) -> list[Document]:
        return self._undated + newest(self._dated, self._characters)

    def model(self) -> tuple[AuthorModel, bool]:
        """Return the model, and whether any document was left out of it."""
        documents = self.documents()
        return AuthorModel(documents), len(documents) < self._seen

    def _shortened(self, document: Document) -> Document:
        limit = self._characters // 20
        return document if len(document.text) <= limit else newest([document], limit)[0]


class Authorship(Resident[AuthorModel]):
    async def _follow(self, sources: list[Source]) -> None:
        self._model, sample = None, Sample()
        for source in sources:
            async for page in self._store.documents.pages(source.id):
                await self._workers.run(partial(sample.add, page))
        self._model, self.partial = await self._workers.run(sample.model, self.size)
