"""Counts of the n-grams of every order up to a limit, which can be added to and taken from."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from corpus_engine.arrays import Ids, kernel
from corpus_engine.ngrams.counts.table import CountTable
from corpus_engine.ngrams.counts.trie import NGrams, Trie, path_from_nodes
from corpus_engine.pipeline import map_ahead
from corpus_engine.text.stream import START

# A longer slice takes more memory and cache, and a shorter one waits for the GIL more often.
_SHORTEST_SLICE, _LONGEST_SLICE, _SLICES = 1 << 15, 1 << 17, 128
#: Runs of whole sentences, each with its path.
Walk = Iterable[tuple[Ids, list[NGrams]]]


class Counts:
    """Counts of padded sentences. Index k of `raw` and `adjusted` is about order k + 1.

    An adjusted count is Kneser-Ney's: how many different tokens came before the n-gram, or its
    raw count if it opens a sentence. Each of `groups` has counts of its own.
    """

    def __init__(self, order: int) -> None:
        self.order = order
        self.groups = 1
        self.revision = 0
        self.trie = Trie(order)
        self.raw = [CountTable() for _ in range(order)]
        self.adjusted = [CountTable() for _ in range(order - 1)]

    @property
    def nbytes(self) -> int:
        return self.trie.nbytes + sum(table.nbytes for table in self.raw + self.adjusted)

    @property
    def vocabulary_size(self) -> int:
        """The tokens that can be predicted: words in use, the end marker and the unknown word."""
        return self.raw[0].distinct + 1

    def live_tokens(self) -> Ids:
        """Return the words in use, and the end marker."""
        tokens = self.trie.levels[0].pairs()[1]
        return np.sort(tokens[self.raw[0].counts[: len(tokens)] > 0])

    def update(self, tokens: Ids, sign: int, groups: Ids | None = None) -> None:
        """Learn (+1) or forget (-1) whole sentences, each token under its group if given."""
        if groups is not None:
            self.groups = max(self.groups, int(groups.max(initial=0)) + 1)
        for some, path in self.walk(tokens, self.order, groups, add=sign > 0):
            self._count(some, path, sign)

    def walk(
        self, tokens: Ids, order: int, groups: Ids | None = None, *, add: bool = False
    ) -> Walk:
        """Yield the sentences in slices, each with its path.

        The next slice is walked on another thread meanwhile. That touches only the trie, so the
        caller may use the count tables.
        """
        if len(tokens) <= _SHORTEST_SLICE:
            return [(tokens, self.trie.walk(tokens, order, groups, add=add))] if len(tokens) else []

        def walk(part: slice) -> tuple[Ids, list[NGrams]]:
            roots = None if groups is None else groups[part]
            return tokens[part], self.trie.walk(tokens[part], order, roots, add=add)

        return map_ahead(walk, list(sentence_slices(tokens)))

    @contextmanager
    def without(self, tokens: Ids) -> Iterator[Callable[[], Walk]]:
        """Forget learned sentences inside a block. Yields a function that replays their walk."""
        walked: list[tuple[Ids, list[Ids]]] = []

        def again() -> Walk:
            return ((some, path_from_nodes(some, nodes)) for some, nodes in walked)

        try:
            for some, path in self.walk(tokens, self.order):
                self._count(some, path, -1)
                walked.append((some, [ngrams.nodes for ngrams in path]))
            yield again
        finally:
            for some, path in again():
                self._count(some, path, +1)

    def _count(self, tokens: Ids, path: list[NGrams], sign: int) -> None:
        """Add `sign` to each n-gram on the path, and keep the adjusted counts in step."""
        self.revision += 1
        sizes = [self.groups, *map(len, self.trie.levels)]
        for tables in (self.raw, self.adjusted):
            for level, table in enumerate(tables):
                table.reserve(sizes[level], sizes[level + 1])
        predicted = np.flatnonzero(tokens != START)
        for level, ngrams in enumerate(path):
            changed = self.raw[level].add(ngrams, predicted, sign)
            if level:  # An n-gram that appears or vanishes changes its suffix's adjusted count.
                self.adjusted[level - 1].add(path[level - 1], changed, sign)


def sentence_slices(tokens: Ids) -> Iterator[slice]:
    """Cut a stream into runs of whole sentences."""
    start, size = 0, min(max(len(tokens) // _SLICES, _SHORTEST_SLICE), _LONGEST_SLICE)
    while start < len(tokens):
        end = _next_sentence(tokens, start + size)
        yield slice(start, end)
        start = end


@kernel
def _next_sentence(tokens: Ids, position: int) -> int:
    """Return where the first sentence at or after this position starts, or the stream's end."""
    while position < len(tokens) and tokens[position] != START:
        position += 1
    return min(position, len(tokens))
