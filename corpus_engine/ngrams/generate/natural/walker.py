"""Reading along one learned sentence, then crossing to another that shares its last tokens."""

from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from corpus_engine.arrays import ABSENT
from corpus_engine.ngrams.generate.draft import GIVEN
from corpus_engine.ngrams.generate.natural.glances import splits_an_emoji
from corpus_engine.ngrams.generate.natural.paths import Path, Span
from corpus_engine.ngrams.generate.natural.subcorpus import Places
from corpus_engine.ngrams.index.search import words_left

FORWARDS, BACKWARDS = 1, -1
# How far past the wanted length of a stretch to look for a crossing.
_OVERSHOOT = 8
# How much the wanted length varies, so that one opening leads to many sentences.
_JITTER = 0.33


class _Crossing(NamedTuple):
    read: int
    to: int
    likeness: float
    borrowed: bool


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
    #: Whether the tokens are characters, of which a custom emoji is many.
    characters: bool

    def onwards(self, start: int, order: int, shared: int, borrowed: bool = False) -> Path:
        return self._walk(Span(start, start, order, shared, borrowed), FORWARDS, self.reach, True)

    def outwards(self, start: int, end: int, borrowed: bool, room_before: int) -> Path:
        """Grow a sentence both ways from these tokens. Backwards, that is the reverse model."""
        size, half = end - start, (self.reach - 1) / 2
        right = self._walk(Span(end, end, self.order, size, borrowed), FORWARDS, half, False)
        first = Span(start - 1, start - 1, self.order, size, borrowed)
        left = replace(self, room=min(self.room, room_before))._walk(
            first, BACKWARDS, half, len(right.spans) < 2
        )
        spans = [*reversed(left.spans), Span(start, end, GIVEN, 0, borrowed), *right.spans]
        return Path(spans, left.complete and right.complete, self.order)

    def _walk(self, first: Span, step: int, reach: float, must_cross: bool) -> Path:
        tokens, room, spans = self.sources[0].stream.tokens, self.room, []
        at, _, order, shared, borrowed, likeness = first
        while True:
            left, size = words_left(tokens, at, step, room + 1), self._context()
            crossing = self._leave(at, step, size, shared, min(left, room), reach, must_cross)
            if read := crossing.read if crossing else min(left, room):
                start = at if step == FORWARDS else at - read + 1
                spans.append(Span(start, start + read, order, shared, borrowed, likeness))
            if not crossing:
                return Path(spans, left <= room, self.order)
            mine, known = at + step * (read - 1), read + shared
            _, at, likeness, borrowed = crossing
            shared = size
            while (
                shared < known and tokens[mine - step * shared] == tokens[at - step * (shared + 1)]
            ):
                shared += 1
            order, room, reach, must_cross = size + 1, room - read, self.reach, False

    def _leave(
        self, at: int, step: int, size: int, shared: int, left: int, reach: float, must: bool
    ) -> _Crossing | None:
        """Choose where to leave a sentence that has `left` tokens to go, unless at its end."""
        reach *= 1 + _JITTER * (2 * self.random.random() - 1)
        # What is shared counts towards a copied run, so every run gets about the same length.
        wanted = max(1, int(reach + size - shared + self.random.random()))
        if must:
            # Crossing in the middle third leaves the rest of a short message unsaid.
            wanted = min(wanted, round(left * (1 + self.random.random()) / 3))
        elif left <= wanted or (left == wanted + 1 and self._is_a_mark(at + step * wanted)):
            return None
        most = min(left - 1, wanted + _OVERSHOOT)
        crossing = self._cross(at, step, size, max(1, size - shared), min(wanted, most), most)
        while crossing and self.characters and self._splits_an_emoji(at, step, crossing):
            crossing = self._cross(at, step, size, crossing.read + 1, crossing.read + 1, left - 1)
        return crossing

    def _is_a_mark(self, position: int) -> bool:
        return not self.sources[0].stream.label(position)[0].isalnum()

    def _splits_an_emoji(self, at: int, step: int, crossing: _Crossing) -> bool:
        stream, places = self.sources[0].stream, (at + step * crossing.read, crossing.to)
        cuts = (place + (step == BACKWARDS) for place in places)
        return any(splits_an_emoji(stream, cut) for cut in cuts)

    def _context(self) -> int:
        size = self.order - 1
        return sum(self.random.random() >= self.slip for _ in range(size)) if self.slip else size

    def _cross(
        self, at: int, step: int, size: int, least: int, near: int, most: int
    ) -> _Crossing | None:
        """Cross after `near` tokens if possible, or else later, or else sooner.

        Waiting reaches more of the corpus, and copies more only where crossings are scarce.
        """
        near = max(near, least)
        if near > most:
            return None
        if not size:
            return _Crossing(near, self.sources[0].inner(), 0, False)
        for first, last in ((near, most), (max(near - 1, least), least)):
            for number, source in enumerate(self.sources):
                read, other, likeness = source.fork(at, step, size, first, last)
                if other != ABSENT:
                    return _Crossing(read, other, likeness, number > 0)
        return None
