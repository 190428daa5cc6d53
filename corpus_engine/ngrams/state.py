"""A corpus, with counts and an index that follow it as it changes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from corpus_engine.arrays import Longs
from corpus_engine.errors import TooLittleTextError
from corpus_engine.heap import trim_heap_after
from corpus_engine.names import find_name
from corpus_engine.ngrams.batch import Batch
from corpus_engine.ngrams.classes.clustering import WordClasses, cluster
from corpus_engine.ngrams.classes.sample import SampleCache, sample, settled
from corpus_engine.ngrams.corpus import Corpus
from corpus_engine.ngrams.counts.counts import Counts, Walk
from corpus_engine.ngrams.index.occurrences import Occurrences
from corpus_engine.options import TokenKind
from corpus_engine.text.stream import END, START, TokenStream

TRAINING_PERCENT = 80
_LEAST_TO_DIVIDE = 100
_ROWS_AT_ONCE = 200_000


class ModelState:
    """What a `Model` keeps behind its lock. The counts and the index are built on first use."""

    def __init__(self, order: int, kind: TokenKind) -> None:
        self.corpus = Corpus(kind)
        self._order, self._kind = order, kind
        self._counts: Counts | None = None
        self._occurrences: Occurrences | None = None
        self._derived: SampleCache | None = None

    @property
    def nbytes(self) -> int:
        parts = (self.corpus, self._counts, self._occurrences, self._derived)
        return sum(part.nbytes for part in parts if part is not None)

    def add(self, batch: Batch) -> None:
        start = self.corpus.size
        self.corpus.append(batch)
        tokens = self.corpus.stream.tokens
        if self._counts:
            self._counts.update(tokens[start:], +1)
        if self._occurrences and not self._occurrences.extend(tokens):
            self._occurrences = None

    def remove(self, rows: Longs) -> None:
        if len(rows):
            self._derived = None
        self.corpus.remove(rows)
        if 2 * self.corpus.live_size < self.corpus.size:
            # Mostly dead: starting again from what is left is quicker, and frees the memory.
            self._counts, self._occurrences, survivors = None, None, Corpus(self._kind)
            survivors.append(self.corpus.compacted(self.corpus.live_rows()))
            self.corpus = survivors
        if self._counts:
            self._counts.update(self.corpus.stream.select(rows).tokens, -1)
        if self._occurrences:
            self._unindex(self._occurrences, rows)

    def author(self, typed: str) -> tuple[str, Longs]:
        """Return the author's name as it is spelled here, and the rows in which they wrote."""
        name, rows = typed, self.corpus.rows_named("author", typed)
        if not typed or not len(rows):
            name = find_name(typed, self.corpus.authors(), "author")
            rows = self.corpus.rows_named("author", name)
        bounds = self.corpus.stream.bounds
        if not len(rows := rows[bounds[rows] < bounds[rows + 1]]):
            raise TooLittleTextError(f"{name} has written no words. Try another author.")
        return name, rows

    def subset(self, rows: Longs) -> "ModelState":
        """Return a copy that holds just these rows."""
        copy = ModelState(1, self._kind)
        copy.add(self.corpus.compacted(rows))
        return copy

    def occurrences(self) -> Occurrences:
        if self._occurrences is None:
            self._occurrences = Occurrences(self.corpus.stream.tokens)
            self._unindex(self._occurrences, self.corpus.dead_rows())
        return self._occurrences

    def counts(self, order: int) -> Counts:
        """Return counts of at least this order."""
        if self._counts is None or self._counts.order < order:
            self._counts = None  # first, so that the old and the new are never held together
            counts = Counts(max(order, self._order))
            for part in self.corpus.live_parts():
                counts.update(part, +1)
            self._counts = counts
            trim_heap_after(counts.nbytes)
        return self._counts

    def sample(self) -> TokenStream:
        """Return a bounded copy of the text, which lags a little behind learning."""
        return sample(self.corpus.stream, self.occurrences())

    def derived(self) -> SampleCache:
        """Return the cache for whatever is made from `sample`. Forgetting drops it at once."""
        sentences = self.occurrences().count([START])
        if self._derived is None or self._derived.settled != settled(sentences):
            self._derived = SampleCache(sentences)
        return self._derived

    def classes(self, size: int) -> WordClasses:
        return self.derived().get((WordClasses, size), lambda: cluster(self.sample(), size))

    def divisible(self, start: int = TRAINING_PERCENT, end: int = 100) -> "ModelState":
        """Return this, or if it has too few sentences to hold that share out, a copy in tenths."""
        corpus = self.corpus
        if len(corpus.sentences_between(start, end).tokens):
            return self
        text = corpus.as_one_sentence(spaced=self._kind == "chars")
        if (size := len(text.tokens) - 2) < _LEAST_TO_DIVIDE:
            return self
        cuts = np.repeat(1 + size * np.arange(1, 10) // 10, 2)
        tokens = np.insert(text.tokens, cuts, [END, START] * 9)
        glued = np.insert(text.glued, cuts, False)
        tenths = TokenStream(text.words, tokens, glued, np.array([0, len(tokens)]))
        copy = ModelState(self._order, self._kind)
        copy.add(Batch.of([""], tenths.without_unused_words()))
        return copy

    @contextmanager
    def holding_out(
        self, order: int, start: int = TRAINING_PERCENT, end: int = 100
    ) -> Iterator[tuple[Counts, TokenStream, Callable[[], Walk]]]:
        """Take the text between two percentages of each source out of the counts, inside a block.

        Yields the counts, that text, and a function that replays its walk.
        """
        text = self.corpus.sentences_between(start, end)
        if not len(text.tokens):
            sentences = "two" if end == 100 else "ten"
            raise TooLittleTextError(
                f"There is too little text to hold out {end - start}% of it. "
                f"That takes a source with at least {sentences} sentences, "
                f"or {_LEAST_TO_DIVIDE} tokens in all."
            )
        counts = self.counts(order)
        with counts.without(text.tokens) as walk:
            yield counts, text, walk

    def _unindex(self, occurrences: Occurrences, rows: Longs) -> None:
        """Remove rows in steps, because that takes several times as much memory as their text."""
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            occurrences.remove(self.corpus.stream.positions(rows[start : start + _ROWS_AT_ONCE]))
