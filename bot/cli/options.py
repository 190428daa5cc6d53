"""The options that many commands share, and the models that they describe."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import corpus_engine
from bot.cli.output import printable, progress
from corpus_engine.options import DEFAULT_ORDER, Estimator, Smoothing, Tokenization, TokenKind
from corpus_engine.readers.options import MB, ReadOptions

if TYPE_CHECKING:
    from corpus_engine import Document, Model
    from corpus_engine.readers.reading import Reading

_LEARNING_STEP = 16_000_000

Paths = Annotated[
    Path,
    Parameter(
        help="Files, folders, or library:NAME.",
        required=True,
        allow_leading_hyphen=False,
    ),
]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Reader:
    lines: bool = False
    "Read each line as one document and one sentence."
    text_column: str | None = None
    "The column or key that holds the text, if it is not recognised."
    author_column: str | None = None
    "The column or key that holds the author."
    max_mb: int = ReadOptions.max_bytes // MB
    "The largest file to read, after unpacking."

    def options(self) -> ReadOptions:
        return ReadOptions(self.lines, self.text_column, self.author_column, self.max_mb * MB)

    def read(
        self, *paths: Path, author: str | None = None, names_as_written: bool = False
    ) -> "list[Reading]":
        options = replace(self.options(), author=author, names_as_written=names_as_written)
        with progress("Reading"):
            return corpus_engine.read_paths(paths, options, _from_the_library)

    def documents(self, *paths: Path) -> "list[Document]":
        return [document for reading in _noted(self.read(*paths)) for document in reading.documents]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Counting(Reader):
    order: int = DEFAULT_ORDER
    "How many tokens make an n-gram: 1 to 5, or to 8 for characters."
    tokens: TokenKind = "chat"
    "How to split text."
    lowercase: bool = False
    "Ignore capitals."

    def tokenization(self) -> Tokenization:
        return Tokenization(self.tokens, not self.lines, self.lowercase)

    def model(self, *paths: Path) -> "Model":
        self.tokenization().check_order(self.order)
        return self.learned(_noted(self.read(*paths)))

    def learned(self, readings: "list[Reading]") -> "Model":
        from corpus_engine.document import batches

        steps = [
            (some, item.name)
            for item in readings
            for some in batches(item.documents, _LEARNING_STEP)
        ]
        with progress("Learning") as meter:
            model = corpus_engine.Model(self.order, self.tokenization())
            meter.start(len(steps))
            for documents, source in meter.track(steps):
                model.learn(documents, source)
        return model


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Stemming(Counting):
    stem: int | None = None
    "Cut every word to this many characters."

    def tokenization(self) -> Tokenization:
        return Tokenization(self.tokens, not self.lines, self.lowercase, self.stem)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Estimating:
    smoothing: Smoothing | None = None
    "The estimator. Scoring uses kneser-ney by default, and babble uses none."
    sigma: float | None = None
    "What add-sigma adds to every count; 0.01 by default."
    lambdas: str | None = None
    "The weights for interpolated, highest order first, such as .1,.3,.6"

    def estimator(self, default: Smoothing = "kneser-ney") -> Estimator:
        return Estimator.choose(self.smoothing, self.sigma, self.lambdas, default)


def _noted(readings: "list[Reading]") -> "list[Reading]":
    """Name the files that could not be read, apart from the command's own output."""
    for reading in readings:
        for note in reading.notes:
            print(printable(note), file=sys.stderr)
    return readings


def _from_the_library(name: str) -> "Reading":
    from bot.settings import load_settings

    return load_settings().library().read(name)
