"""What makes one candidate sentence better than another: its length, fluency and novelty."""

import math
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import regex

from corpus_engine.arrays import ABSENT, Flags, brief_kernel
from corpus_engine.ngrams.generate.draft import Draft, Drafter
from corpus_engine.ngrams.generate.natural.repair import repair
from corpus_engine.ngrams.generate.natural.subcorpus import CUSTOM_EMOJI, Subcorpus, splits_an_emoji
from corpus_engine.ngrams.generate.natural.walker import LONGEST_COPY, Route
from corpus_engine.ngrams.index.search import Postings
from corpus_engine.text.stream import MARKERS, TokenStream

#: How much of a candidate is copied. One that loops counts as wholly copied.
NEW, MOSTLY_COPIED, WHOLLY_COPIED = range(3)

# New text has no copied run longer than this share of it.
_MOST_COPIED = 0.7
_FEWEST_WORDS = 6
# In characters, with the space.
_PLAIN_WORD_LENGTH = 3
_SYMBOL = regex.compile(r"[!-@\[-`{-~]")
_SYMBOLS_IN_PROSE = 0.1
# A pair of words that chance alone makes this likely counts as half of one filler.
_HALF_FILLER = 2e-5
_LARGE_TOKENS = 100_000

# Penalties, where 1 is the cost of missing the wanted length by a factor of e.
# These are divided by the candidate's length:
_CROSSING, _SIMILARITY, _COPYING, _BORROWING, _SYMBOLS = 7.0, 4.5, 3.0, 1.5, 2.0
_FILLER, _LONG_WORDS = 3.0, 13.0
# A dash or a name refers to what came before it, which is now some other sentence.
_DANGLING = ((regex.compile(r"--|—"), 16.0), (regex.compile(r" \p{Lu}\p{Ll}"), 5.0))
# These are charged whole:
_UNFINISHED, _REPAIRED, _REPEATING, _TOO_SHORT, _BROKEN_EMOJI = 1.0, 0.5, 0.6, 0.6, 10.0
# The most that is added at random.
_NOISE = 2.0
_FLAWED_FROM = 0.6


class Cost(NamedTuple):
    """Lower is better. It compares as a tuple, so anything new beats anything copied."""

    copying: int
    penalty: float


@dataclass(frozen=True)
class Candidate:
    draft: Draft
    route: Route
    cost: Cost
    #: Whether it is bad enough that more should be drawn.
    flawed: bool

    @property
    def is_new(self) -> bool:
        return self.cost.copying == NEW


@dataclass(frozen=True)
class Judge:
    corpus: Subcorpus
    drafter: Drafter
    #: The prompt's last tokens, which a copied run can start in.
    lead: list[int]
    #: The length to aim at, in tokens.
    length: float

    def estimate(self, route: Route) -> Cost:
        """Cost a route without writing it out, which can only add to this."""
        index, glued = self.corpus.occurrences.index, self.corpus.stream.glued
        size = run = longest = 0
        cost, plain, previous = 0.0, 0.0, ABSENT
        for start, end, _, shared, borrowed, similarity in route.spans:
            run = end - start + (run if start == previous else shared)
            cost += _CROSSING * (size > 0 and start != previous) - _SIMILARITY * similarity
            cost += _BORROWING * borrowed * (end - start)
            if self.drafter.kind != "chars":
                plain += _filler(index, glued, start, end, self.corpus.size)
            size, previous, longest = size + end - start, end, max(longest, run)
        cost = max(0, cost + _COPYING * longest) / size + abs(math.log(size / self.length))
        # Plain phrases read well. Avoiding them adds variety only if there is much else to say.
        largeness = self.corpus.size / _LARGE_TOKENS
        cost += _FILLER * min(1, largeness) * plain / size
        # Noise keeps a small corpus from always giving its few best sentences.
        cost += _NOISE * self.corpus.random.random() / max(1, largeness)
        return Cost(MOSTLY_COPIED if self._is_copied(longest, size) else NEW, cost)

    def write(self, route: Route, estimate: Cost, *, new_sentence: bool) -> Candidate | None:
        """Write a route out, repair it and cost it in full. Return None if it is unusable."""
        draft = self.drafter.write(route.steps(self.corpus.stream, new_sentence=new_sentence))
        opens = draft.pieces and not draft.prompt
        if opens and _starts_midway(self.corpus.stream, route.spans[0].start):
            draft.pieces[0] = self.corpus.capitalised(draft.pieces[0])
        drawn, longest_run = draft.tokens, self.corpus.occurrences.longest_run
        run, lost = longest_run(self.lead + drawn), repair(draft)
        if lost:
            draft.drop_unwritten(spaces_are_tokens=self.drafter.kind == "chars")
            if draft.tokens != drawn:
                run = max(run, longest_run(self.lead + draft.tokens))
        text, most = "".join(draft.pieces), self.drafter.words or math.inf
        if not text.strip() or draft.words > most or not (draft.words > 0 or draft.prompt):
            return None
        size, repeats = route.size, _repeats(drawn, 2 * self.drafter.word_size)
        copying = self._copying(draft, run, repeats)
        flaws = (
            _UNFINISHED * (len(drawn) < size or not route.complete)
            + _REPAIRED * min(lost, 3)
            + _REPEATING * min(repeats, 4)
            + _SYMBOLS * max(0, _share_of_symbols(text) - _SYMBOLS_IN_PROSE)
            + _TOO_SHORT * max(0, min(_FEWEST_WORDS, most) - draft.words)
            + _BROKEN_EMOJI * self._breaks_an_emoji(route)
        )
        dangling = sum(
            cost * len(pattern.findall(text, concurrent=False)) for pattern, cost in _DANGLING
        )
        # In a tiny corpus, a word's length shows how plain it is better than its count does.
        wordiness = len(text) / size / _PLAIN_WORD_LENGTH
        long_words = self.corpus.smallness * _LONG_WORDS * max(0, math.log(wordiness))
        is_flawed = copying != NEW or flaws >= _FLAWED_FROM
        # Doubled for a flawed candidate, or short words alone could make up for the flaw.
        long_words *= 1 + is_flawed
        penalty = estimate.penalty + flaws + dangling / size + long_words
        return Candidate(draft, route, Cost(copying, penalty), is_flawed)

    def _copying(self, draft: Draft, run: int, repeats: int) -> int:
        """Grade a draft by its longest copied run. Loops and closing marks do not make it new."""
        size = len(draft.tokens) - repeats
        adds_nothing = repeats > 0 or run >= len(self.lead) + len(draft.tokens)
        if adds_nothing and self._is_copied(run, size):
            return WHOLLY_COPIED
        return MOSTLY_COPIED if self._is_copied(run, size, _closing_marks(draft)) else NEW

    def _breaks_an_emoji(self, route: Route) -> bool:
        if self.drafter.kind != "chars":
            return False
        cuts = (route.spans[0].start, route.spans[-1].end)
        return any(splits_an_emoji(self.corpus.stream, cut) for cut in cuts)

    def _is_copied(self, run: int, size: int, marks: int = 0) -> bool:
        """Whether a copied run is too much of `size` tokens, which end in `marks` punctuation."""
        if self.drafter.words and self.drafter.words < _FEWEST_WORDS:
            return False  # almost any text this short has been said before
        most = min(_MOST_COPIED * (len(self.lead) + size), LONGEST_COPY * self.drafter.word_size)
        return run > most or run >= len(self.lead) + size - marks > 0


def _repeats(tokens: list[int], size: int) -> int:
    """Count the runs of this size that came before."""
    runs = list(zip(*(tokens[at:] for at in range(size)), strict=False))
    return len(runs) - len(set(runs))


def _closing_marks(draft: Draft) -> int:
    """Count the tokens after the last letter or digit."""
    marks = takewhile(lambda piece: not any(map(str.isalnum, piece)), reversed(draft.pieces))
    return len(list(marks))


def _share_of_symbols(text: str) -> float:
    """Return the share of punctuation and digits, which is high in code and pasted logs."""
    prose = CUSTOM_EMOJI.sub("", text, concurrent=False) if "<" in text else text
    return len(_SYMBOL.findall(prose, concurrent=False)) / len(text)


@brief_kernel
def _filler(index: Postings, glued: Flags, start: int, end: int, size: int) -> float:
    """Count the words that would often follow the one before by chance, as in "of the".

    Whatever is glued to a word, such as a comma, is passed over.
    """
    lists, _, _, tokens, _ = index
    before, count = start - 1, 0.0
    while glued[before] and tokens[before] >= MARKERS:
        before -= 1
    for at in range(start, end):
        if not glued[at]:
            if tokens[before] >= MARKERS:
                chance = lists[tokens[before]]["size"] / size * lists[tokens[at]]["size"] / size
                count += chance / (chance + _HALF_FILLER)
            before = at
    return count


def _starts_midway(stream: TokenStream, position: int) -> bool:
    """Whether a word is in lower case, though its document starts with a capital."""
    if not stream.label(position)[0].islower():
        return False
    first = stream.bounds[stream.bounds.searchsorted(position) - 1] + 1
    heads = (stream.label(at)[0] for at in range(first, position + 1))
    return next(filter(str.isalpha, heads), "").isupper()
