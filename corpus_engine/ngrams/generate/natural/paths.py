"""A candidate sentence, as the places in the corpus that it is read from."""

from itertools import repeat
from typing import NamedTuple

from corpus_engine.ngrams.generate.samplers import Steps
from corpus_engine.text.stream import END, TokenStream


class Span(NamedTuple):
    """Tokens read from one place, and how the walk came to it."""

    start: int
    end: int
    order: int
    #: How many of the tokens already written are at this place too.
    shared: int
    #: Whether it is not the imitated author's.
    borrowed: bool
    #: How alike this place is to the one that was left.
    likeness: float = 0


class Path(NamedTuple):
    spans: list[Span]
    #: Whether it reached the edges of a sentence before it ran out of room.
    complete: bool
    order: int

    @property
    def size(self) -> int:
        return sum(span.end - span.start for span in self.spans)

    @property
    def borrowed(self) -> bool:
        return any(span.borrowed for span in self.spans)

    def steps(self, stream: TokenStream, *, afresh: bool) -> Steps:
        tokens, glued, previous = stream.tokens, stream.glued, None
        if afresh:
            yield END, None, None
        for start, end, order, shared, *_ in self.spans:
            # Either place can say how two tokens are spaced, if it has them both.
            joined = None
            if previous is None:
                joined = bool(glued[start]) if shared else None
            elif tokens[previous - 1] == tokens[start - 1]:
                joined = bool(glued[start])
            elif tokens[previous] == tokens[start]:
                joined = bool(glued[previous])
            yield int(tokens[start]), joined, order
            rest = slice(start + 1, end)
            yield from zip(tokens[rest].tolist(), glued[rest].tolist(), repeat(None))
            previous = end
