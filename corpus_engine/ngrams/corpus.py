"""Everything a model has learned, as tokens. Counts and indexes are derived from this."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from corpus_engine.arrays import Flags, Ids, Longs, Records, grown, histogram, kernel
from corpus_engine.ngrams.batch import NOBODY, ROW, Batch
from corpus_engine.ngrams.holdout import NO_SOURCE, sentences_between
from corpus_engine.options import TokenKind
from corpus_engine.results import Summary
from corpus_engine.text.stream import END, MARKERS, TokenStream, renumbered
from corpus_engine.text.vocabulary import ChatVocabulary, Vocabulary

_DOCUMENTS_AT_ONCE = 1 << 20


class Corpus:
    """Documents in the order they came, one a row. A removed one keeps its row, marked as dead."""

    def __init__(self, kind: TokenKind) -> None:
        self.vocabulary = ChatVocabulary() if kind == "chat" else Vocabulary()
        self.names = Vocabulary()
        self.size = 0
        self.live_size = 0
        self._count = 0
        self._tokens: Ids = np.zeros(0, np.int32)
        self._glued: Flags = np.zeros(0, np.bool_)
        self._bounds: Longs = np.zeros(1, np.int64)
        self._rows: Records = np.zeros(0, ROW)
        self._live: Flags = np.zeros(0, np.bool_)
        # Where each run of rows with rising IDs starts. A run can be searched by bisection.
        self._run_starts = [0]

    @property
    def nbytes(self) -> int:
        """The room for growth is left out, because untouched pages take no memory."""
        text, rows = self.stream, self.all_documents.rows
        parts = (text.tokens, text.glued, text.bounds, rows, self.vocabulary, self.names)
        return sum(part.nbytes for part in parts)

    @property
    def stream(self) -> TokenStream:
        """A view of all the text, dead documents included."""
        return TokenStream(
            self.vocabulary.words,
            self._tokens[: self.size],
            self._glued[: self.size],
            self._bounds[: self._count + 1],
        )

    @property
    def all_documents(self) -> Batch:
        """A view of all the documents, dead ones included."""
        return Batch(self.stream, self.names.words, self._rows[: self._count])

    def reserve(self, batches: Sequence[Batch]) -> None:
        """Make room for these batches at once, so that appending them copies nothing twice."""
        size = self.size + sum(len(batch.stream.tokens) for batch in batches)
        count = self._count + sum(len(batch.rows) for batch in batches)
        self._tokens, self._glued = grown(self._tokens, size), grown(self._glued, size)
        self._rows, self._live = grown(self._rows, count), grown(self._live, count)
        self._bounds = grown(self._bounds, count + 1)

    def append(self, batch: Batch) -> None:
        names = self.names.numbers(batch.names, add=True)
        size, count = self.size + len(batch.stream.tokens), self._count + len(batch.rows)
        self.reserve([batch])
        self.vocabulary.translate(batch.stream, add=True, out=self._tokens[self.size : size])
        self._glued[self.size : size] = batch.stream.glued
        np.add(batch.stream.bounds, self.size, out=self._bounds[self._count : count + 1])
        self._live[self._count : count] = True
        rows = self._rows[self._count : count]
        rows["id"], rows["time"] = batch.rows["id"], batch.rows["time"]
        previous = max(self._count - 1, 0)
        ids = self._rows["id"][previous:count]
        falls = np.flatnonzero(ids[1:] <= ids[:-1])
        self._run_starts += (falls + previous + 1).tolist()
        for field in ("author", "source"):
            rows[field] = names[batch.rows[field] - MARKERS]
        self.live_size += size - self.size
        self.size, self._count = size, count

    def remove(self, rows: Longs) -> None:
        """Mark live rows as dead."""
        self._live[rows] = False
        self.live_size -= int((self._bounds[rows + 1] - self._bounds[rows]).sum())

    def live_rows(self) -> Longs:
        return np.flatnonzero(self._live)

    def dead_rows(self) -> Longs:
        return np.flatnonzero(~self._live[: self._count])

    def live_stream(self) -> TokenStream:
        return self.stream if self.live_size == self.size else self.stream.select(self.live_rows())

    def live_parts(self) -> Iterator[Ids]:
        """Yield the live tokens in runs of whole documents, never copying much at once."""
        stream = self.stream
        for start in range(0, self._count, _DOCUMENTS_AT_ONCE):
            end = min(start + _DOCUMENTS_AT_ONCE, self._count)
            if (live := self._live[start:end]).all():
                yield stream.tokens[stream.bounds[start] : stream.bounds[end]]
            else:
                yield stream.select(start + np.flatnonzero(live)).tokens

    def rows_with_ids(self, ids: Longs) -> Longs:
        """Return the live rows among these IDs, rising."""
        found = []
        for start, end in pairwise([*self._run_starts, self._count]):
            known = self._rows["id"][start:end]
            found.append(start + _indices_of(known, ids))
        rows = np.concatenate(found)
        return np.unique(rows[self._live[rows]])

    def last_id(self, source: str) -> int:
        return int(self._rows["id"][self.rows_named("source", source)].max(initial=-1))

    def rows_named(self, field: str, name: str) -> Longs:
        """Return the live rows with this author or source."""
        number = self.names.numbers([name], add=False)[0]
        rows = slice(self._count)
        return np.flatnonzero((self._rows[field][rows] == number) & self._live[rows])

    def rows_at(self, positions: Ids | Longs) -> Longs:
        """Return the row that each of these positions in the text belongs to."""
        return self.stream.bounds.searchsorted(positions, "right") - 1

    def people_in(self, rows: Longs | list[int]) -> Ids:
        """Return the different authors of these rows, as numbers."""
        authors = np.unique(self._rows["author"][rows])
        people: Ids = authors[authors != self.names.numbers([NOBODY], add=False)]
        return people

    def documents_by(self, field: str) -> dict[str, int]:
        """Return the number of live documents by author or source, largest first."""
        totals = histogram(self._rows[field][: self._count][self._live[: self._count]], 0)
        named = {
            self.names.words[n - MARKERS]: int(totals[n]) for n in np.flatnonzero(totals).tolist()
        }
        return dict(sorted(named.items(), key=lambda item: (-item[1], item[0])))

    def authors(self) -> dict[str, int]:
        return {
            name: total for name, total in self.documents_by("author").items() if name != NOBODY
        }

    def summary(self) -> Summary:
        uses = self.uses()
        return Summary(
            documents=int(np.count_nonzero(self._live)),
            sentences=int(uses[END]),
            tokens=int(uses[MARKERS:].sum()),
            vocabulary=int(np.count_nonzero(uses[MARKERS:])),
            authors=self.authors(),
        )

    def uses(self) -> Longs:
        """Return how often each token occurs in the live text."""
        tokens, size = self.stream.tokens, len(self.vocabulary)
        dead = self.stream.select(self.dead_rows()).tokens
        return histogram(tokens, size) - histogram(dead, size)

    def words_in_use(self) -> list[str]:
        return list(compress(self.vocabulary.words, self.uses()[MARKERS:].tolist()))

    def as_one_sentence(self, *, spaced: bool) -> TokenStream:
        """Return all the live text between one pair of markers, with a space token at each join."""
        stream = self.live_stream()
        kept = stream.tokens >= MARKERS
        if spaced:
            joins, tokens = np.flatnonzero(stream.tokens == END)[:-1], stream.tokens.copy()
            tokens[joins], kept[joins] = self.vocabulary.numbers([" "], add=True), True
            stream = replace(stream, tokens=tokens, glued=np.ones_like(kept))
        kept[0] = kept[-1] = True
        return stream.where(kept)

    def sentences_between(self, start: int, end: int) -> TokenStream:
        """Return each source's sentences between two percentages, but never its first one."""
        sources = np.where(
            self._live[: self._count], self._rows["source"][: self._count], NO_SOURCE
        )
        return sentences_between(self.stream, sources, start, end)

    def names_in(self, chosen: Longs) -> tuple[list[str], Ids]:
        """Return the authors and sources of these rows, and each name's number among them."""
        used = np.zeros(len(self.names), np.bool_)
        used[self._rows["author"][chosen]] = used[self._rows["source"][chosen]] = True
        return renumbered(self.names.words, used)

    def compacted(self, chosen: Longs) -> Batch:
        """Return a copy of these rows, with no word or name that only others used."""
        rows, (names, numbers) = self._rows.take(chosen), self.names_in(chosen)
        for field in ("author", "source"):
            rows[field] = numbers[rows[field]]
        return Batch(self.stream.select(chosen).without_unused_words(), names, rows)


@kernel
def _indices_of(rising: Longs, wanted: Longs) -> Longs:
    """Return the index of each wanted value that is present, by bisection.

    `rising` is one field of an array of records, which np.searchsorted would copy.
    """
    indices, size = np.empty(len(wanted), np.int64), 0
    for value in wanted:
        low, high = 0, len(rising)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if rising[middle] < value else (low, middle)
        indices[size] = low
        size += low < len(rising) and rising[low] == value
    return indices[:size]
