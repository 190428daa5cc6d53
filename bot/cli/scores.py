"""`smarg perplexity --each`: a row for each document, written as the file is read."""

import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

import msgspec

from bot.cli.options import Reader, from_the_library, noted
from bot.cli.output import Output, as_csv, emit, printable
from corpus_engine.document import Document, batches
from corpus_engine.ngrams.model import Model
from corpus_engine.options import Estimator
from corpus_engine.readers.streaming import stream
from corpus_engine.text.controls import CONTROL

_CHARACTERS_AT_ONCE = 2_000_000


class Row(msgspec.Struct, gc=False):
    #: The document's place among those that were read, from 1.
    number: int
    id: str | None
    author: str | None
    perplexity: float
    log_probability: float
    tokens: int
    unknown: int
    text: str


def score_each(
    model: Model, estimator: Estimator, path: Path, reader: Reader, output: Output
) -> None:
    write, done = _write_json if output.json else _write_csv if output.csv else _write_text, 0

    def score(documents: list[Document]) -> None:
        nonlocal done
        for some in batches(documents, _CHARACTERS_AT_ONCE):
            scores = model.score_each(some, estimator=estimator)
            figures = (scores.perplexity, scores.log_probability, scores.tokens, scores.unknown)
            known = [(item.id, item.author, item.text) for item in some]
            ids, authors, texts = zip(*known, strict=True)
            columns = (ids, authors, *(figure.tolist() for figure in figures), texts)
            write(list(map(Row, count(done + 1), *columns)))
            sys.stdout.flush()
            done += len(some)

    # Telling namesakes apart would take the whole file.
    noted(stream(path, replace(reader.options(), names_as_written=True), score, from_the_library))


def _write_text(rows: list[Row]) -> None:
    """With the figure first and no header, this can go straight to `sort -g` or `awk`."""
    lines = [f"{row.perplexity:.4f}\t{' '.join(row.text.split())}" for row in rows]
    emit(printable("\n".join(lines)))


def _write_csv(rows: list[Row]) -> None:
    header = [Row.__struct_fields__] if rows[0].number == 1 else []
    emit(printable(as_csv([*header, *map(msgspec.structs.astuple, rows)])))


def _write_json(rows: list[Row]) -> None:
    """JSON Lines is UTF-8 whatever the locale. An infinite number becomes null."""
    lines = msgspec.json.Encoder().encode_lines(rows).decode()
    sys.stdout.buffer.write(CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", lines).encode())
