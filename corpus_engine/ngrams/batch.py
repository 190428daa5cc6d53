"""Documents between being tokenized and being learned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus_engine.arrays import Longs, Records, zeros
from corpus_engine.document import Document
from corpus_engine.text.stream import TokenStream
from corpus_engine.text.vocabulary import Vocabulary

NOBODY = ""
_UNNAMED_SOURCE = "\0"
#: Authors and sources are numbers in a Vocabulary of names.
ROW = np.dtype([("id", np.int64), ("author", np.int32), ("source", np.int32)])


@dataclass(frozen=True)
class Batch:
    """Tokenized documents that carry their own words and names, ready to join any corpus."""

    stream: TokenStream
    names: list[str]
    rows: Records

    @classmethod
    def of(cls, documents: Sequence[str | Document], stream: TokenStream) -> "Batch":
        """Give each document its author. The source, which is the first name, is left blank."""
        names = Vocabulary()
        rows = zeros(len(documents), ROW)
        rows["source"] = names.numbers([_UNNAMED_SOURCE], add=True)
        authors = [NOBODY if isinstance(item, str) else item.author or NOBODY for item in documents]
        rows["author"] = names.numbers(authors, add=True)
        return cls(stream, names.words, rows)

    def labelled(self, source: str, ids: Longs) -> "Batch":
        """Return a copy with this source and these IDs."""
        rows = zeros(len(ids), ROW)
        rows["id"], rows["author"], rows["source"] = ids, self.rows["author"], self.rows["source"]
        return Batch(self.stream, [source, *self.names[1:]], rows)
