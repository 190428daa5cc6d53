"""Tokenized documents, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpus_engine.arrays import Flags, Ids, Longs, gathered, histogram, looked_up, offsets, spans

# Markers are numbers that no word is ever given, so no text can be mistaken for one.
START, END, UNKNOWN = 0, 1, 2
MARKERS = 3
_MARKER_LABELS = ("⟨start⟩", "⟨end⟩", "⟨unknown⟩")


def label(token: int, words: Sequence[str]) -> str:
    """Return how a token is shown on its own, where a space or a marker has to be visible."""
    return _MARKER_LABELS[token] if token < MARKERS else words[token - MARKERS].replace(" ", "␣")


def renumbered(words: Sequence[str], used: Flags) -> tuple[list[str], Ids]:
    """Return the words of the tokens in use, and each token's new number."""
    used[:MARKERS] = True
    kept = [word for word, is_used in zip(words, used[MARKERS:].tolist(), strict=True) if is_used]
    return kept, np.cumsum(used, dtype=np.int32) - 1


@dataclass(frozen=True)
class TokenStream:
    """Documents laid end to end, each sentence between START and END."""

    #: The spelling of token MARKERS + i.
    words: Sequence[str]
    tokens: Ids
    #: Whether each token was written straight after the one before, with no space.
    glued: Flags
    #: Document i is tokens[bounds[i]:bounds[i + 1]].
    bounds: Longs

    def spelled(self) -> list[str]:
        """Return the words in order, without the markers."""
        return self.spellings(self.tokens[self.tokens >= MARKERS])

    def spellings(self, tokens: Ids | Longs) -> list[str]:
        """Spell tokens that are words. For many, decoding the whole list at once is quicker."""
        words = list(self.words) if len(self.words) < 8 * len(tokens) else self.words
        return [words[token - MARKERS] for token in tokens.tolist()]

    def label(self, position: int) -> str:
        return label(int(self.tokens[position]), self.words)

    def ngram(self, position: int, order: int) -> str:
        """Show the n-gram that ends here, back to the start of its sentence at most."""
        first = position
        while first > position - order + 1 and self.tokens[first] != START:
            first -= 1
        return " ".join(map(self.label, range(first, position + 1)))

    def where(self, kept: Flags) -> "TokenStream":
        """Return a copy of just these positions, as one document."""
        tokens = self.tokens[kept]
        return TokenStream(self.words, tokens, self.glued[kept], np.array([0, len(tokens)]))

    def positions(self, documents: Longs) -> Longs:
        return spans(self.bounds[documents], self._lengths(documents))

    def select(self, documents: Longs) -> "TokenStream":
        """Return a copy of just these documents, with the same token numbers."""
        return self.runs(self.bounds[documents], self._lengths(documents))

    def runs(self, starts: Longs, lengths: Longs) -> "TokenStream":
        """Return a copy of these runs of positions, each as a document."""
        tokens = gathered(self.tokens, starts, lengths)
        glued = gathered(self.glued, starts, lengths)
        return TokenStream(self.words, tokens, glued, offsets(lengths))

    def without_unused_words(self) -> "TokenStream":
        """Return the same text, renumbered so that `words` holds only what occurs in it."""
        used = histogram(self.tokens, MARKERS + len(self.words)) > 0
        words, numbers = renumbered(self.words, used)
        return replace(self, words=words, tokens=looked_up(numbers, self.tokens))

    def _lengths(self, documents: Longs) -> Longs:
        return self.bounds[documents + 1] - self.bounds[documents]
