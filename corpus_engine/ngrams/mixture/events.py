"""What each part of the mixture is asked: how likely is this word at that place in a text?"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Ids, Longs
from corpus_engine.ngrams.counts.trie import NGrams, Trie
from corpus_engine.text.stream import START, UNKNOWN


class Events(NamedTuple):
    """Event i is `words[i]` standing at `places[i]` in the text. Places never fall."""

    text: Ids
    places: Longs
    words: Ids

    @classmethod
    def of(cls, text: Ids) -> "Events":
        """Return a text's own tokens, less the start markers."""
        places = np.flatnonzero(text != START)
        return cls(text, places, text[places])

    @classmethod
    def continuing(cls, text: Ids, candidates: Ids) -> "Events":
        """Return a text's own tokens, and then each candidate for the next place."""
        _, places, words = cls.of(text)
        return cls(
            np.append(text, np.int32(UNKNOWN)),
            np.append(places, np.full(len(candidates), len(text))),
            np.append(words, candidates),
        )

    def mapped(self, convert: Callable[[Ids], Ids]) -> "Events":
        return Events(convert(self.text), self.places, convert(self.words))

    def before(self, distance: int) -> Ids:
        """Return the token this far before each place, or START if its sentence is too short."""
        starts = np.maximum.accumulate(np.arange(len(self.text)) * (self.text == START))
        return self.text[np.maximum(self.places - distance, starts[self.places])]

    def path(self, trie: Trie, order: int, *, add: bool = False) -> list[NGrams]:
        """Return each event's n-grams, from order 1 up. Only the text's own are ever added."""
        contexts = (step.contexts[self.places] for step in trie.walk(self.text, order, add=add))
        return [
            NGrams(some, level.numbers(some, self.words, add=False))
            for some, level in zip(contexts, trie.levels, strict=False)
        ]
