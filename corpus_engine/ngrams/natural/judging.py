"""What makes one candidate sentence better than another: its length, fluency and novelty."""

import math
from dataclasses import dataclass
from itertools import repeat

import regex

from corpus_engine.ngrams.draft import Draft
from corpus_engine.ngrams.drafting import Drafter
from corpus_engine.ngrams.natural.mending import mend
from corpus_engine.ngrams.natural.walking import Path
from corpus_engine.ngrams.occurrences import Occurrences
from corpus_engine.ngrams.pairs import ABSENT
from corpus_engine.ngrams.samplers import Steps
from corpus_engine.text.stream import END, TokenStream

#: New text has no copied run longer than this share of it, or than this many words.
MOST_COPIED, LONGEST_COPY = 2 / 3, 15
FEWEST_WORDS = 6
# Costs, on the scale of missing the wanted length by a factor of e.
_CROSSING, _COPYING, _BORROWING, _SYMBOLS = 6.0, 1.0, 1.5, 2.0
_UNFINISHED, _MENDED, _REPEATING, _CURT = 1.0, 0.3, 0.5, 0.5
#: More than any sum of the others, so that whatever is new comes first.
STALE = 100.0
_SYMBOL = regex.compile(r"[!-@\[-`{-~]")
_EMOJI = regex.compile(r"<a?:\w+:\d+>")


@dataclass(frozen=True)
class Sentence:
    draft: Draft
    cost: float
    borrowed: bool
    order: int

    @property
    def stale(self) -> bool:
        return self.cost >= STALE


@dataclass(frozen=True)
class Judge:
    stream: TokenStream
    occurrences: Occurrences
    drafter: Drafter
    #: The prompt's last tokens, which a copied run can start in.
    lead: list[int]
    #: The length to aim at, in tokens, and how many of them make a word.
    length: float
    word: int

    def estimate(self, path: Path) -> float:
        """Cost a path from its shape alone. Writing it out can only add to this."""
        size = run = longest = borrowed = 0
        roughness, previous = 0.0, ABSENT
        for start, end, _, shared, is_borrowed in path.spans:
            run = run + end - start if start == previous else shared + end - start
            if size and start != previous:
                roughness += 1 / (1 + shared)
            size, previous, longest = size + end - start, end, max(longest, run)
            borrowed += is_borrowed * (end - start)
        cost = abs(math.log(size / self.length)) + _UNFINISHED * (not path.complete)
        cost += (_CROSSING * roughness + _COPYING * longest + _BORROWING * borrowed) / size
        return cost + STALE * self._is_stale(longest - 1, size)

    def write(self, path: Path, estimate: float, *, afresh: bool) -> Sentence | None:
        """Write a path out, mended, unless that leaves nothing. `afresh` starts a new sentence."""
        draft = self.drafter.write(self._steps(path, afresh))
        cost = estimate % STALE + _UNFINISHED * (len(draft.tokens) < _size(path))
        drawn = draft.tokens
        run = self.occurrences.longest_run(self.lead + drawn)
        if lost := mend(draft):
            cost += _MENDED * min(lost, 3) ** 0.5
            draft.drop_unwritten(spaces_are_tokens=self.drafter.kind == "chars")
            if draft.tokens != drawn:
                run = max(run, self.occurrences.longest_run(self.lead + draft.tokens))
        if not (text := "".join(draft.pieces)).strip():
            return None
        phrases = list(zip(*(drawn[at:] for at in range(2 * self.word)), strict=False))
        repeats = len(phrases) - len(set(phrases))
        cost += _REPEATING * min(repeats, 4)
        cost += _SYMBOLS * max(0, _share_of_symbols(text) - 0.1)
        cost += _CURT * max(0, min(FEWEST_WORDS, self.drafter.words or FEWEST_WORDS) - draft.words)
        # Going round in a circle does not make a copy new.
        cost += STALE * self._is_stale(run, len(draft.tokens) - repeats)
        return Sentence(draft, cost, any(span.borrowed for span in path.spans), path.order)

    def _is_stale(self, run: int, size: int) -> bool:
        if (self.drafter.words or FEWEST_WORDS) < FEWEST_WORDS:
            return False  # so few words can hardly help having been said
        return run > min(MOST_COPIED * (len(self.lead) + size), LONGEST_COPY * self.word)

    def _steps(self, path: Path, afresh: bool) -> Steps:
        tokens, glued, previous = self.stream.tokens, self.stream.glued, None
        if afresh:
            yield END, None, None
        for start, end, order, shared, _ in path.spans:
            # Either place can say how two tokens are spaced, if it has them both.
            gap = None
            if previous is None:
                gap = bool(glued[start]) if shared else None
            elif tokens[previous - 1] == tokens[start - 1]:
                gap = bool(glued[start])
            elif tokens[previous] == tokens[start]:
                gap = bool(glued[previous])
            yield int(tokens[start]), gap, order
            rest = slice(start + 1, end)
            yield from zip(tokens[rest].tolist(), glued[rest].tolist(), repeat(None))
            previous = end


def _size(path: Path) -> int:
    return sum(span.end - span.start for span in path.spans)


def _share_of_symbols(text: str) -> float:
    """Code and pasted logs are mostly punctuation and digits."""
    prose = _EMOJI.sub("", text, concurrent=False) if "<" in text else text
    return len(_SYMBOL.findall(prose, concurrent=False)) / len(text)
