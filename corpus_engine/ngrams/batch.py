"""Documents between being tokenized and being learned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus_engine.arrays import Longs, Records, zeros
from corpus_engine.document import Document
from corpus_engine.text.stream import TokenStream
from corpus_engine.text.vocabulary import Vocabulary

#: Tokenizing takes several times the memory of its result, so it is done in batches.
DOCUMENTS_AT_ONCE = 60_000
NOBODY = ""
_UNNAMED_SOURCE = "\0"
#: Authors and sources are numbers in a Vocabulary of names. A time is in milliseconds, or else 0.
ROW = np.dtype([("id", np.int64), ("time", np.int64), ("author", np.int32), ("source", np.int32)])
_LAST_SECOND = 1 << 40


@dataclass(frozen=True)
class Batch:
    """Tokenized documents that carry their own words and names, ready to join any corpus."""

    stream: TokenStream
    names: Sequence[str]
    rows: Records

    @classmethod
    def of(cls, documents: Sequence[str | Document], stream: TokenStream) -> "Batch":
        """Give each document its author and time. The source, the first name, is left blank."""
        names = Vocabulary()
        rows = zeros(len(documents), ROW)
        rows["source"] = names.numbers([_UNNAMED_SOURCE], add=True)
        authors = [NOBODY if isinstance(item, str) else item.author or NOBODY for item in documents]
        rows["author"] = names.numbers(authors, add=True)
        times = np.array([getattr(item, "time", None) or 0 for item in documents], np.float64)
        rows["time"] = 1000 * np.nan_to_num(times).clip(-_LAST_SECOND, _LAST_SECOND)
        return cls(stream, names.words, rows)

    def labelled(self, source: str, ids: Longs) -> "Batch":
        """Return a copy with this source and these IDs."""
        rows = zeros(len(ids), ROW)
        rows.view(np.uint8)[:] = self.rows.view(np.uint8)
        rows["id"] = ids
        return Batch(self.stream, [source, *self.names[1:]], rows)
