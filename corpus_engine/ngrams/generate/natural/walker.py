"""Random walks through the corpus, each of which is a candidate sentence.

A walk reads a stretch of one learned sentence, then crosses to another place that has the same
last tokens, and reads on from there.
"""

from dataclasses import dataclass, replace
from itertools import repeat
from random import Random
from typing import NamedTuple

from corpus_engine.arrays import ABSENT, Ids
from corpus_engine.ngrams.generate.draft import GIVEN
from corpus_engine.ngrams.generate.natural.subcorpus import Place, Subcorpus, splits_an_emoji
from corpus_engine.ngrams.generate.samplers import Steps
from corpus_engine.ngrams.index.search import Likeness, words_left
from corpus_engine.text.stream import END, TokenStream

FORWARDS, BACKWARDS = 1, -1
MAX_WORDS_EACH_WAY = 40
#: The most words in a row that a sentence may copy and still count as new.
LONGEST_COPY = 15

# How far past the wanted length of a stretch to look for a crossing.
_OVERSHOOT = 8
# How much the wanted length varies, so that one opening leads to many sentences.
_JITTER = 0.33
# How many tokens sooner or later than the wanted length a crossing is as good.
_LEEWAY = 1
# The share of a sentence that one stretch aims to copy, with no chaos.
_COPIED_SHARE = 0.7
# An author with fewer words than this borrows from others from the start.
_FEW_WORDS = 400


class Span(NamedTuple):
    """Tokens read from one place, and how the walk came to it."""

    start: int
    end: int
    order: int
    #: How many of the tokens already written are at this place too.
    shared: int
    #: Whether it is not the imitated author's.
    borrowed: bool


class Route(NamedTuple):
    """A candidate sentence, as the spans of the corpus that it is read from."""

    spans: list[Span]
    #: Whether it reached the edges of a sentence within its limit of tokens.
    complete: bool
    order: int

    @property
    def size(self) -> int:
        return sum(span.end - span.start for span in self.spans)

    @property
    def borrowed(self) -> bool:
        return any(span.borrowed for span in self.spans)

    @property
    def path(self) -> tuple[tuple[int, int], ...]:
        """The start and end of each span."""
        return tuple((span.start, span.end) for span in self.spans)

    @property
    def longest_run(self) -> int:
        """The most tokens in a row that are from one place."""
        run, longest, previous = 0, 0, ABSENT
        for start, end, _, shared, *_ in self.spans:
            run = end - start + (run if start == previous else shared)
            previous, longest = end, max(longest, run)
        return longest

    def tokens(self, text: Ids) -> list[int]:
        return [token for span in self.spans for token in text[span.start : span.end].tolist()]

    def steps(self, stream: TokenStream, *, new_sentence: bool) -> Steps:
        """Yield the tokens as a sampler would. `new_sentence` first ends that of the prompt."""
        tokens, glued, previous = stream.tokens, stream.glued, None
        if new_sentence:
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


class _Crossing(NamedTuple):
    """Read this many tokens, then go on from position `to`."""

    read: int
    to: int
    borrowed: bool


@dataclass(frozen=True)
class Walker:
    #: Where it may read, best first. Whatever is not from the first counts as borrowed.
    sources: list[Subcorpus]
    likeness: Likeness
    random: Random
    order: int
    #: About how much of the sentence to copy from each place.
    share: float
    #: The chance of losing each token of context at a crossing.
    dropout: float
    #: The most tokens in one direction.
    max_tokens: int
    #: About how many tokens make a word. If they are characters, a custom emoji is many.
    word_size: int
    #: How many tokens to aim at.
    length: int = 0

    @property
    def stretch(self) -> float:
        """About how many tokens to read from each place."""
        longest = LONGEST_COPY * self.word_size * _COPIED_SHARE
        return max(0, min(self.share * self.length - (self.order - 1), longest))

    def forwards(self, start: int, order: int, shared: int, borrowed: bool = False) -> Route:
        """Walk from a position to the end of a sentence. The other arguments are its `Span`'s."""
        first = Span(start, start, order, shared, borrowed)
        return self._walk(first, FORWARDS, self.length, self.stretch, True)

    def both_ways(self, start: int, end: int, borrowed: bool, max_before: int) -> Route:
        """Grow a sentence both ways from these tokens. Backwards, that is the reverse model."""
        size, half = end - start, (self.stretch - 1) / 2
        first, length = Span(end, end, self.order, size, borrowed), self.length - size
        right = self._walk(first, FORWARDS, length // 2, half, False)
        first = Span(start - 1, start - 1, self.order, size, borrowed)
        left = replace(self, max_tokens=min(self.max_tokens, max_before))._walk(
            first, BACKWARDS, length - right.size, half, len(right.spans) < 2
        )
        spans = [*reversed(left.spans), Span(start, end, GIVEN, 0, borrowed), *right.spans]
        return Route(spans, left.complete and right.complete, self.order)

    def _walk(self, first: Span, step: int, length: int, stretch: float, must_cross: bool) -> Route:
        """Read and cross in the direction of `step`, until a sentence's edge or `max_tokens`."""
        tokens, max_tokens, spans = self.sources[0].stream.tokens, self.max_tokens, []
        at, _, order, shared, borrowed = first
        while True:
            left, size = words_left(tokens, at, step, max_tokens + 1), self._context_size()
            place = Place(at, step, size, length)
            must_cross = must_cross or 2 * left < length
            crossing = self._choose_crossing(
                place, shared, min(left, max_tokens), stretch, must_cross
            )
            if read := crossing.read if crossing else min(left, max_tokens):
                start = at if step == FORWARDS else at - read + 1
                spans.append(Span(start, start + read, order, shared, borrowed))
            if not crossing:
                return Route(spans, left <= max_tokens, self.order)
            mine, known = at + step * (read - 1), read + shared
            _, at, borrowed = crossing
            # The two places may share more than the context, and that lengthens a copied run.
            shared = size
            while (
                shared < known and tokens[mine - step * shared] == tokens[at - step * (shared + 1)]
            ):
                shared += 1
            order, stretch, must_cross = size + 1, self.stretch, False
            max_tokens, length = max_tokens - read, length - read

    def _choose_crossing(
        self, place: Place, shared: int, left: int, stretch: float, must: bool
    ) -> _Crossing | None:
        """Choose where to leave a sentence that has `left` tokens to go, or None to read them all.

        `shared` is how many of the tokens already written are at this place too.
        """
        at, step, size, _ = place
        stretch *= 1 + _JITTER * (2 * self.random.random() - 1)
        # What is shared counts towards a copied run, so every run gets about the same length.
        wanted = max(1, int(stretch + size - shared + self.random.random()))
        if must:
            # Crossing in the middle third leaves the rest of a short message unsaid.
            wanted = min(wanted, round(left * (1 + self.random.random()) / 3))
        elif left <= wanted or (left == wanted + 1 and self._is_a_mark(at + step * wanted)):
            return None
        most = min(left - 1, wanted + _OVERSHOOT)
        crossing = self._cross(place, max(1, size - shared), min(wanted, most), most)
        while crossing and self.word_size > 1 and self._splits_an_emoji(at, step, crossing):
            crossing = self._cross(place, crossing.read + 1, crossing.read + 1, left - 1)
        return crossing

    def _is_a_mark(self, position: int) -> bool:
        return not self.sources[0].stream.label(position)[0].isalnum()

    def _splits_an_emoji(self, at: int, step: int, crossing: _Crossing) -> bool:
        stream, places = self.sources[0].stream, (at + step * crossing.read, crossing.to)
        cuts = (place + (step == BACKWARDS) for place in places)
        return any(splits_an_emoji(stream, cut) for cut in cuts)

    def _context_size(self) -> int:
        size = self.order - 1
        if not self.dropout:
            return size
        return sum(self.random.random() >= self.dropout for _ in range(size))

    def _cross(self, place: Place, least: int, near: int, most: int) -> _Crossing | None:
        """Cross after about `near` tokens, or else later, up to `most`, or else from `least` on.

        Crossing later reaches more of the corpus, and copies more only where crossings are scarce.
        """
        near = max(near, least)
        if near > most:
            return None
        if not place.size:
            return _Crossing(near, self.sources[0].random_inner_token(), False)
        first = max(near - _LEEWAY, least)
        for reads in ((first, near + _LEEWAY, most), (first, first, least)):
            for number, source in enumerate(self.sources):
                read, other = source.find_crossing(self.likeness, place, reads)
                if other != ABSENT:
                    return _Crossing(read, other, number > 0)
        return None


def plan_walkers(
    own: Subcorpus,
    everyone: Subcorpus,
    likeness: Likeness,
    order: int,
    chaos: float,
    word_size: int,
) -> list[Walker]:
    """Return the walkers to try in turn: ever lower orders, then borrowing from `everyone`.

    `own` is the imitated author's text, and `word_size` how many tokens make a word. Up to a half,
    chaos shortens stretches to one token. Past it, crossings lose their context.
    """
    share, dropout = _COPIED_SHARE * max(0, 1 - 2 * chaos) * (order > 1), max(0, 2 * chaos - 1)
    max_tokens = MAX_WORDS_EACH_WAY * word_size
    first = Walker([own], likeness, own.random, order, share, dropout, max_tokens, word_size)
    alone = [first, *(replace(first, order=lower) for lower in range(order - 1, 1, -1))]
    if own.size == everyone.size:
        return alone
    borrowing = [replace(walker, sources=[own, everyone]) for walker in alone]
    return [*borrowing, first] if own.size < _FEW_WORDS * word_size else alone + borrowing
