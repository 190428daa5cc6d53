"""Numbers every n-gram of a token stream, one order at a time.

An n-gram's number is its node. A text's path is its nodes at each order, from 1 up.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Ids, kernel, looked_up
from corpus_engine.ngrams.counts.pairs import PairIndex
from corpus_engine.text.stream import START

#: In place of the number of an n-gram that would start before its sentence does.
TOO_EARLY = -2
_SLICE = 1 << 17


class NGrams(NamedTuple):
    """For one order and each position: the n-gram that ends there, and its context.

    Either is ABSENT if it was never added, or TOO_EARLY if it would start before its sentence.
    """

    contexts: Ids
    nodes: Ids


class Trie:
    """An n-gram is the pair of its context's number, one level down, and its last token."""

    def __init__(self, order: int) -> None:
        self.levels = [PairIndex() for _ in range(order)]

    @property
    def nbytes(self) -> int:
        return sum(level.nbytes for level in self.levels)

    def walk(
        self, tokens: Ids, order: int, roots: Ids | None = None, *, add: bool = False
    ) -> list[NGrams]:
        """Return the n-grams from order 1 up. Different `roots` keep separate n-grams."""
        contexts = np.zeros(len(tokens), np.int32) if roots is None else roots
        nodes = self.levels[0].numbers(contexts, tokens, add=add)
        path = [NGrams(contexts, nodes)]
        for level in self.levels[1:order]:
            contexts = _as_contexts(nodes, tokens)
            nodes = level.numbers(contexts, tokens, add=add)
            path.append(NGrams(contexts, nodes))
        return path

    def read(self, words: Ids) -> Iterator[tuple[int, list[NGrams]]]:
        """Add a text that has no markers. Yield where each slice of it starts, and its path."""
        order = len(self.levels)
        for start in range(0, len(words), _SLICE):
            lead = min(start, order - 1)
            path = self.walk(words[start - lead : start + _SLICE], order, add=True)
            yield start, [NGrams(ngrams.contexts[lead:], ngrams.nodes[lead:]) for ngrams in path]

    def nodes(self, order: int) -> Iterator[tuple[Ids, Ids, Ids]]:
        """Yield each order's n-grams, by number: their contexts, last tokens and suffixes."""
        suffixes = None
        for below, level in zip([None, *self.levels], self.levels[:order], strict=False):
            contexts, tokens = level.pairs()
            if below is None or suffixes is None:
                suffixes = np.zeros_like(tokens)
            else:
                suffixes = below.numbers(looked_up(suffixes, contexts), tokens, add=False)
            yield contexts, tokens, suffixes


def path_from_nodes(tokens: Ids, nodes: list[Ids]) -> list[NGrams]:
    """Rebuild a path from each order's nodes, with no hashing."""
    contexts = [np.zeros_like(tokens), *(_as_contexts(some, tokens) for some in nodes[:-1])]
    return list(map(NGrams, contexts, nodes))


@kernel
def _as_contexts(nodes: Ids, tokens: Ids) -> Ids:
    """Shift one order's nodes along by a token, to be the contexts of the next order."""
    contexts = np.full(len(nodes), TOO_EARLY, np.int32)
    for index in range(1, len(nodes)):
        contexts[index] = TOO_EARLY if tokens[index] == START else nodes[index - 1]
    return contexts
