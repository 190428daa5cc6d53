"""A sample of a model's text, and a cache of what is derived from it.

The sample leaves out the newest sentences, up to an eighth of them. So it seldom changes as the
model learns, and yet depends on nothing but the text that is held.
"""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar, cast

import numpy as np

from corpus_engine.heap import trim_heap_after
from corpus_engine.ngrams.index.occurrences import Occurrences
from corpus_engine.text.stream import START, TokenStream

_MOST_SENTENCES, _MOST_TOKENS = 100_000, 1_500_000
_SIGNIFICANT_BITS = 4


class _Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Derived = TypeVar("Derived", bound=_Sized)


def settled(sentences: int) -> int:
    """Return how many of the first sentences the sample is drawn from."""
    dropped = max(0, sentences.bit_length() - _SIGNIFICANT_BITS)
    return sentences >> dropped << dropped


def sample(
    stream: TokenStream, occurrences: Occurrences, share: float = 1, spared: int = 0
) -> TokenStream:
    """Return a copy of evenly spaced live sentences, each as a document.

    `share` scales down the limits on its size. The last `spared` settled sentences stay out.
    """
    sentences = settled(occurrences.count([START])) - spared
    step = sentences // round(share * _MOST_SENTENCES) + 1
    starts, ends = (marks[: sentences // step] for marks in occurrences.every(step))
    lengths = ends + 1 - starts
    fits = np.cumsum(lengths) <= share * _MOST_TOKENS
    return stream.runs(starts[fits], lengths[fits])


class SampleCache:
    """What has been derived from one sample. A model starts a new cache when its sample changes."""

    def __init__(self, sentences: int) -> None:
        self.settled = settled(sentences)
        self._values: dict[Hashable, _Sized] = {}

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in list(self._values.values()))

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    def get(self, key: Hashable, make: Callable[[], Derived]) -> Derived:
        if key not in self._values:
            self._values[key] = make()
            trim_heap_after(self._values[key].nbytes)
        return cast(Derived, self._values[key])
