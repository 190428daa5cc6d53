"""The options that many commands share, and the models that they describe."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

from cyclopts import Parameter

import corpus_engine
from bot.cli.output import printable, progress
from bot.cli.paths import check_one_stdin
from bot.errors import UserError
from corpus_engine.options import DEFAULT_ORDER, Estimator, Smoothing, Tokenization, TokenKind
from corpus_engine.readers.options import MB, ReadOptions

if TYPE_CHECKING:
    from corpus_engine import Document, Model
    from corpus_engine.readers.inputs import Input
    from corpus_engine.readers.reading import Reading
    from corpus_engine.readers.saved_model import SavedModel

_LEARNING_STEP = 16_000_000

# --lines would have read a file of any other format differently.
_ALIKE_BY_LINES = re.compile(r"lines|model|html|jsonl?|[ct]sv|slack|telegram|messenger|discord-.*")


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

    def fetch(self, *paths: Path) -> "list[Path | Input]":
        """Fetch each file, so that a saved model can be told from text even in a pipe."""
        from corpus_engine.readers.inputs import fetch, is_folder, is_in_library

        check_one_stdin(*paths)
        with progress("Reading"):
            return [
                path if is_folder(path) or is_in_library(path) else fetch(path, self.max_mb * MB)
                for path in paths
            ]

    def read(
        self, *paths: "Path | Input", author: str | None = None, names_as_written: bool = False
    ) -> "list[Reading]":
        for saved in filter(None, map(saved_in, paths)):
            self.check_fits(saved)
        options = replace(self.options(), author=author, names_as_written=names_as_written)
        with progress("Reading"):
            return corpus_engine.read_paths(paths, options, from_the_library)

    def check_fits(self, saved: "SavedModel") -> None:
        is_regrouped = not all(map(_ALIKE_BY_LINES.fullmatch, saved.formats()))
        if self.lines and saved.tokenization.sentences and is_regrouped:
            raise UserError(
                f"{saved.name} was saved without --lines, so it no longer has its files' lines. "
                "Train it again from them with --lines."
            )

    def documents(self, *paths: Path) -> "list[Document]":
        readings = noted(self.read(*self.fetch(*paths)))
        return [document for reading in readings for document in reading.documents]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Counting(Reader):
    order: int | None = None
    "How many tokens make an n-gram: 1 to 5, or to 8 for characters. 3 by default, or as saved."
    tokens: TokenKind | None = None
    "How to split text: chat by default, or as saved."
    lowercase: Annotated[bool | None, Parameter(negative="--no-lowercase")] = None
    "Ignore capitals."

    def tokenization(self) -> Tokenization:
        return Tokenization(self.tokens or "chat", not self.lines, bool(self.lowercase))

    def settled(self, inputs: "Sequence[Path | Input]") -> Self:
        """Take the options that were not given from the first saved model, if there is one."""
        saved = next(filter(None, map(saved_in, inputs)), None)
        settled = self._like(saved) if saved else self
        if settled.order is not None:
            settled.tokenization().check_order(settled.order)
        return settled

    def model(self, *paths: Path) -> "Model":
        inputs = self.fetch(*paths)
        settled = self.settled(inputs)
        saved = saved_in(inputs[0]) if len(inputs) == 1 else None
        if saved and saved.tokenization == settled.tokenization():
            with progress("Loading"):
                return corpus_engine.Model.from_saved(saved, settled.order)
        readings = noted(settled.read(*inputs))
        del inputs, saved  # which are as large as the files
        return settled.learned(readings)

    def learned(self, readings: "list[Reading]") -> "Model":
        import numpy as np

        from corpus_engine.document import batches

        steps = [
            (some, item.name)
            for item in readings
            for some in batches(item.documents, _LEARNING_STEP)
        ]
        with progress("Learning") as meter:
            model, end = corpus_engine.Model(self.order or DEFAULT_ORDER, self.tokenization()), 0
            meter.start(len(steps))
            for documents, source in meter.track(steps):
                ids = np.arange(end, end := end + len(documents))
                model.add(model.tokenize(documents), source, ids)
        return model

    def _like(self, saved: "SavedModel") -> Self:
        was = saved.tokenization
        tokens = self.tokens or was.kind
        # An order for characters is no guide to one for words.
        order = saved.order if (tokens == "chars") == (was.kind == "chars") else None
        return replace(
            self,
            lines=self.lines or not was.sentences,
            order=order if self.order is None else self.order,
            tokens=tokens,
            lowercase=was.lowercase if self.lowercase is None else self.lowercase,
        )


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Stemming(Counting):
    stem: int | None = None
    "Cut every word to this many characters."

    def tokenization(self) -> Tokenization:
        return replace(super().tokenization(), stem=self.stem)

    def _like(self, saved: "SavedModel") -> Self:
        is_inherited = self.stem is None and self.tokens != "chars"
        stem = saved.tokenization.stem if is_inherited else self.stem
        return replace(super()._like(saved), stem=stem)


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


def saved_in(item: "Path | Input") -> "SavedModel | None":
    return None if isinstance(item, Path) or isinstance(item.content, bytes) else item.content


def noted(readings: "list[Reading]") -> "list[Reading]":
    """Name the files that could not be read, apart from the command's own output."""
    for reading in readings:
        for note in reading.notes:
            print(printable(note), file=sys.stderr)
    return readings


def from_the_library(name: str) -> "Reading":
    from bot.settings import load_settings

    return load_settings().library().read(name)
