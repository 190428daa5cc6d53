"""Reading along one learned sentence, then crossing to another that shares its last tokens."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from corpus_engine.ngrams import search
from corpus_engine.ngrams.draft import GIVEN
from corpus_engine.ngrams.natural.places import Places
from corpus_engine.ngrams.pairs import ABSENT

FORWARDS, BACKWARDS = 1, -1
# How far past the wanted length of a stretch to look for a crossing.
_OVERSHOOT = 12


class Span(NamedTuple):
    """Tokens read from one place, and how the walk came to it."""

    start: int
    end: int
    order: int
    #: How many of the tokens already written are at this place too.
    shared: int
    #: Whether it is not the imitated author's.
    borrowed: bool


class Path(NamedTuple):
    spans: list[Span]
    #: Whether it reached the edges of a sentence before it ran out of room.
    complete: bool
    order: int


@dataclass(frozen=True)
class Walker:
    #: The first is preferred, and any other is borrowed from.
    sources: list[Places]
    random: Random
    order: int
    #: About how many tokens to read from each place.
    reach: float
    #: The chance of losing each token of context at a crossing.
    slip: float
    #: The most tokens in one direction.
    room: int

    def onwards(self, start: int, order: int, shared: int, borrowed: bool = False) -> Path:
        return self._walk(Span(start, start, order, shared, borrowed), FORWARDS, self.reach, True)

    def outwards(self, start: int, end: int, borrowed: bool) -> Path:
        """Grow a sentence both ways from these tokens. Backwards, that is the reverse model."""
        size, half = end - start, self.reach / 2
        right = self._walk(Span(end, end, self.order, size, borrowed), FORWARDS, half, False)
        first = Span(start - 1, start - 1, self.order, size, borrowed)
        left = self._walk(first, BACKWARDS, half, len(right.spans) < 2)
        spans = [*reversed(left.spans), Span(start, end, GIVEN, 0, borrowed), *right.spans]
        return Path(spans, left.complete and right.complete, self.order)

    def _walk(self, first: Span, step: int, reach: float, must_cross: bool) -> Path:
        tokens, room, spans = self.sources[0].stream.tokens, self.room, []
        at, _, order, shared, borrowed = first
        while True:
            left = search.words_left(tokens, at, step, room + 1)
            wanted = max(1, round(reach * (0.7 + 0.6 * self.random.random())))
            size, read, other, source = self._context(), 0, ABSENT, 0
            if left > wanted + 1 or must_cross:
                # Crossing by two thirds of the way leaves the rest of a short message unsaid.
                most = min(left - 1, room - 1, wanted + _OVERSHOOT)
                near = min(wanted, 2 * left // 3, most)
                read, other, source = self._cross(at, step, size, size - shared, near, most)
            if other == ABSENT:
                read = min(left, room)
            if read:
                start = at if step == FORWARDS else at - read + 1
                spans.append(Span(start, start + read, order, shared, borrowed))
            if other == ABSENT:
                return Path(spans, left <= room, self.order)
            known, here, shared = read + shared, at + step * read, size
            while (
                shared < known
                and tokens[here - step * (shared + 1)] == tokens[other - step * (shared + 1)]
            ):
                shared += 1
            at, order, borrowed = other, size + 1, source > 0
            room, reach, must_cross = room - read, self.reach, False

    def _context(self) -> int:
        size = self.order - 1
        return sum(self.random.random() >= self.slip for _ in range(size)) if self.slip else size

    def _cross(
        self, at: int, step: int, size: int, least: int, near: int, most: int
    ) -> tuple[int, int, int]:
        """Return how many tokens to read, the place to carry on from, and its source."""
        least = max(least, 1)
        near = max(near, least)
        if near > most:
            return 0, ABSENT, 0
        if not size:
            return near, self.sources[0].inner(), 0
        for first, last in ((near, least), (min(near + 1, most), most)):
            for number, source in enumerate(self.sources):
                read, other = source.fork(at, step, size, first, last)
                if other != ABSENT:
                    return read, other, number
        return 0, ABSENT, 0
