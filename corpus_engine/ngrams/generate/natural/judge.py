"""What makes one candidate sentence better than another: its length, fluency and novelty."""

import math
from dataclasses import dataclass
from itertools import takewhile

import regex

from corpus_engine.arrays import ABSENT
from corpus_engine.ngrams.generate.draft import Draft, Drafter
from corpus_engine.ngrams.generate.natural.glances import (
    CUSTOM_EMOJI,
    filler,
    splits_an_emoji,
    starts_midway,
)
from corpus_engine.ngrams.generate.natural.paths import Path
from corpus_engine.ngrams.generate.natural.repair import mend
from corpus_engine.ngrams.generate.natural.subcorpus import Places

#: New text has no copied run longer than this share of it, or than this many words.
MOST_COPIED, LONGEST_COPY = 0.7, 15
_FEWEST_WORDS = 6
# Characters, with the space, in a plain word.
_SHORT = 3
_SYMBOL = regex.compile(r"[!-@\[-`{-~]")
_SYMBOLS_IN_PROSE = 0.1

# Costs, on the scale of missing the wanted length by a factor of e. These are divided by length:
_CROSSING, _LIKENESS, _COPYING, _BORROWING, _SYMBOLS = 7.0, 4.5, 3.0, 1.5, 2.0
_FILLER, _OBSCURITY = 3.0, 13.0
# A dash or a name leans on what came before it, which is now some other sentence.
_JOLTS = ((regex.compile(r"--|—"), 16.0), (regex.compile(r" \p{Lu}\p{Ll}"), 5.0))
# And these are not:
_UNFINISHED, _MENDED, _REPEATING, _CURT, _BROKEN_EMOJI = 1.0, 0.5, 0.6, 0.6, 10.0
_TOLERATED, _LUCK = 0.6, 2.0
# A size of corpus, in tokens.
_PLENTY = 100_000
#: Far more than the others, so that whatever is new comes first. A whole copy costs it twice.
STALE = 1000.0


@dataclass(frozen=True)
class Sentence:
    draft: Draft
    path: Path
    cost: float
    #: Whether it is worth drawing more.
    flawed: bool

    @property
    def stale(self) -> bool:
        return self.staleness > 0

    @property
    def staleness(self) -> int:
        """0 if it is new, 1 if it is mostly copied, and 2 if all of it is, or it loops."""
        return int(self.cost // STALE)


@dataclass(frozen=True)
class Judge:
    corpus: Places
    drafter: Drafter
    #: The prompt's last tokens, which a copied run can start in.
    lead: list[int]
    #: The length to aim at, in tokens.
    length: float

    def estimate(self, path: Path) -> float:
        """Cost a path without writing it out, which can only add to this."""
        index, glued = self.corpus.occurrences.index, self.corpus.stream.glued
        size = run = longest = 0
        cost, plain, previous = 0.0, 0.0, ABSENT
        for start, end, _, shared, borrowed, likeness in path.spans:
            run = end - start + (run if start == previous else shared)
            cost += _CROSSING * (size > 0 and start != previous) - _LIKENESS * likeness
            cost += _BORROWING * borrowed * (end - start)
            if self.drafter.kind != "chars":
                plain += filler(index, glued, start, end, self.corpus.size)
            size, previous, longest = size + end - start, end, max(longest, run)
        cost = max(0, cost + _COPYING * longest) / size + abs(math.log(size / self.length))
        # Plain phrases read well. Avoiding them adds variety only if there is much else to say.
        plenty = self.corpus.size / _PLENTY
        cost += _FILLER * min(1, plenty) * plain / size
        # Luck keeps a small corpus from always giving its few best sentences.
        cost += _LUCK * self.corpus.random.random() / max(1, plenty)
        return cost + STALE * self._is_stale(longest, size)

    def write(self, path: Path, estimate: float, *, afresh: bool) -> Sentence | None:
        """Write a path out, mended, unless that leaves nothing. `afresh` starts a new sentence."""
        draft = self.drafter.write(path.steps(self.corpus.stream, afresh=afresh))
        opens = draft.pieces and not draft.prompt
        if opens and starts_midway(self.corpus.stream, path.spans[0].start):
            draft.pieces[0] = self.corpus.capitalised(draft.pieces[0])
        drawn, longest_run = draft.tokens, self.corpus.occurrences.longest_run
        run, lost = longest_run(self.lead + drawn), mend(draft)
        if lost:
            draft.drop_unwritten(spaces_are_tokens=self.drafter.kind == "chars")
            if draft.tokens != drawn:
                run = max(run, longest_run(self.lead + draft.tokens))
        text, most = "".join(draft.pieces), self.drafter.words or math.inf
        if not text.strip() or draft.words > most or not (draft.words > 0 or draft.prompt):
            return None
        repeats = _repeats(drawn, 2 * self.drafter.word_size)
        unrepeated = len(draft.tokens) - repeats
        adds_nothing = repeats > 0 or run >= len(self.lead) + len(draft.tokens)
        flaws = (
            _UNFINISHED * (len(drawn) < path.size or not path.complete)
            + _MENDED * min(lost, 3)
            + _REPEATING * min(repeats, 4)
            + _SYMBOLS * max(0, _share_of_symbols(text) - _SYMBOLS_IN_PROSE)
            + _CURT * max(0, self._fewest_words - draft.words)
            + _BROKEN_EMOJI * self._breaks_an_emoji(path)
            # Neither going round in a circle nor ending on another mark makes a copy new.
            + STALE * self._is_stale(run, unrepeated, _closing_marks(draft))
            + STALE * (adds_nothing and self._is_stale(run, unrepeated))
        )
        jolts = sum(cost * len(jolt.findall(text, concurrent=False)) for jolt, cost in _JOLTS)
        # In a scant corpus, a word's length says more of how plain it is than its count does.
        wordiness = len(text) / path.size / _SHORT
        obscurity = self.corpus.scantness * _OBSCURITY * max(0, math.log(wordiness))
        # That can vary by more than any flaw costs, so it must not buy one.
        is_flawed = flaws >= _TOLERATED
        cost = estimate % STALE + flaws + jolts / path.size + obscurity * (1 + is_flawed)
        return Sentence(draft, path, cost, is_flawed)

    def _breaks_an_emoji(self, path: Path) -> bool:
        if self.drafter.kind != "chars":
            return False
        cuts = (path.spans[0].start, path.spans[-1].end)
        return any(splits_an_emoji(self.corpus.stream, cut) for cut in cuts)

    @property
    def _fewest_words(self) -> int:
        return min(_FEWEST_WORDS, self.drafter.words or _FEWEST_WORDS)

    def _is_stale(self, run: int, size: int, marks: int = 0) -> bool:
        if self._fewest_words < _FEWEST_WORDS:
            return False  # so few words can hardly help having been said
        most = min(MOST_COPIED * (len(self.lead) + size), LONGEST_COPY * self.drafter.word_size)
        return run > most or run >= len(self.lead) + size - marks > 0


def _repeats(tokens: list[int], size: int) -> int:
    """Count the runs of this size that came before."""
    runs = list(zip(*(tokens[at:] for at in range(size)), strict=False))
    return len(runs) - len(set(runs))


def _closing_marks(draft: Draft) -> int:
    marks = takewhile(lambda piece: not any(map(str.isalnum, piece)), reversed(draft.pieces))
    return len(list(marks))


def _share_of_symbols(text: str) -> float:
    """Code and pasted logs are mostly punctuation and digits."""
    prose = CUSTOM_EMOJI.sub("", text, concurrent=False) if "<" in text else text
    return len(_SYMBOL.findall(prose, concurrent=False)) / len(text)
