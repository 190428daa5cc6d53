"""Files to models, with progress."""

from pathlib import Path

from bot.cli.output import tracked
from corpus_engine.authors.model import AuthorModel
from corpus_engine.document import Document, batches
from corpus_engine.ngrams.model import Model
from corpus_engine.options import TokenKind
from corpus_engine.readers.files import read_paths
from corpus_engine.readers.reading import Reading

_AUTHOR_STEP = 500_000


def documents_in(paths: list[Path], *, lines: bool) -> list[Document]:
    return [item for reading in read_paths(paths, lines=lines) for item in reading.documents]


def language_model(readings: list[Reading], order: int, tokens: TokenKind, *, lines: bool) -> Model:
    model = Model(order, tokens, sentences=not lines)
    steps = [(some, reading.name) for reading in readings for some in batches(reading.documents)]
    for documents, source in tracked(steps, "Learning"):
        model.learn(documents, source)
    return model


def author_model(documents: list[Document]) -> AuthorModel:
    model = AuthorModel()
    for some in tracked(list(batches(documents, _AUTHOR_STEP)), "Learning"):
        model.learn(some)
    return model
