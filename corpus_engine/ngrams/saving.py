"""A model's documents as a saved file holds them. A model keeps tokens, so the text is rebuilt."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from operator import itemgetter

import msgspec
import numpy as np

from corpus_engine.document import Document, Service
from corpus_engine.errors import EngineError
from corpus_engine.identity import APPS
from corpus_engine.ngrams.corpus import Corpus
from corpus_engine.options import TokenKind
from corpus_engine.readers.overlap import is_conversation
from corpus_engine.readers.reading import Reading, with_unique_names
from corpus_engine.readers.saved_model import (
    FORMAT,
    Details,
    SavedModel,
    Source,
    details_of,
)
from corpus_engine.text.stream import MARKERS, TokenStream

_DOCUMENTS_AT_ONCE = 1 << 14
_DECODER = msgspec.msgpack.Decoder(list[tuple[int, object, object, object, Service | None]])


class MessageDetails:
    """Documents' IDs and services. No model uses them, but tombstones and redaction go by them."""

    def __init__(self, blocks: Iterable[bytes] = ()) -> None:
        self._blocks, self._forgotten = list(blocks), 0
        self.nbytes = sum(map(len, self._blocks))

    def add(self, ids: Sequence[int], texts: Sequence[str | Document]) -> None:
        rows = [
            details_of(number, item)
            for number, item in zip(ids, texts, strict=True)
            if isinstance(item, Document) and (item.service or item.id or item.author_id)
        ]
        if rows:
            self._keep(rows)

    def forget(self, count: int, corpus: Corpus) -> None:
        """Drop those of forgotten documents, once there are enough of them to be worth a pass."""
        self._forgotten += count
        if self._blocks and self._forgotten > len(corpus.all_documents.rows) // 2:
            live = set(corpus.all_documents.rows["id"][corpus.live_rows()].tolist())
            rows = [row for number, row in self.by_id().items() if number in live]
            self._blocks, self._forgotten, self.nbytes = [], 0, 0
            self._keep(rows)

    def by_id(self) -> dict[int, Details]:
        try:
            rows = [row for block in self._blocks for row in _DECODER.decode(block)]
        except (ValueError, RecursionError):
            raise EngineError(
                "The IDs or services of this model's documents are damaged."
            ) from None
        return {
            number: (number, _text(id), _text(author_id), _text(stamp), service)
            for number, id, author_id, stamp, service in rows
        }

    def _keep(self, rows: list[Details]) -> None:
        with suppress(UnicodeEncodeError):  # learning never fails for the sake of saving
            self._blocks.append(msgspec.msgpack.encode(rows, enc_hook=str))
            self.nbytes += len(self._blocks[-1])


def _text(cell: object) -> str | None:
    """A program may well have given an ID as a number."""
    return None if cell is None else str(cell)


def sources_in(saved: SavedModel) -> Iterator[Source]:
    """Return a file's documents as its model learned them."""
    sources = list(saved.sources())
    readings = [source.reading for source in sources]
    if saved.names_as_written:
        readings = with_unique_names(readings)
    return map(Source, readings, (source.ids for source in sources))


def sources_of(corpus: Corpus, kind: TokenKind, details: MessageDetails) -> Iterator[Source]:
    """Yield each run of live documents that came from one source."""
    for name, run in groupby(_documents(corpus, kind, details), itemgetter(0)):
        _, ids, documents = map(list, zip(*run, strict=True))
        is_chat = any(item.service in APPS for item in documents) or is_conversation(documents)
        yield Source(Reading(name, FORMAT, documents, is_chat=is_chat), ids)


def _documents(
    corpus: Corpus, kind: TokenKind, details: MessageDetails
) -> Iterator[tuple[str, int, Document]]:
    known = details.by_id()
    batch = corpus.compacted(corpus.live_rows())
    names = [""] * MARKERS + list(map(str, batch.names))
    rows = batch.rows[["id", "time", "author", "source"]].tolist()
    for text, (number, time, author, source) in zip(_texts(batch.stream, kind), rows, strict=True):
        _, id, author_id, stamp, service = known.get(number, (number, None, None, None, None))
        # It may be someone's message, which the bot redacts only if it has a service.
        service = service or ("table" if names[author] else None)
        document = Document(
            text, names[author] or None, time / 1000 or None, id, author_id, stamp, service
        )
        yield names[source], number, document


def _texts(stream: TokenStream, kind: TokenKind) -> Iterator[str]:
    gap = "" if kind == "chars" else " "
    spellings = [""] * 2 * MARKERS + [form for word in stream.words for form in (gap + word, word)]
    for at in range(0, len(stream.bounds) - 1, _DOCUMENTS_AT_ONCE):
        bounds = stream.bounds[at : at + _DOCUMENTS_AT_ONCE + 1]
        part = slice(bounds[0], bounds[-1])
        forms = 2 * stream.tokens[part].astype(np.int64) + stream.glued[part]
        pieces = list(map(spellings.__getitem__, forms.tolist()))
        for start, end in pairwise((bounds - bounds[0]).tolist()):
            yield "".join(pieces[start:end]).removeprefix(gap)
