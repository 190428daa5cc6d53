"""What makes one candidate sentence better than another: its novelty, fluency and length."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Floats, offsets
from corpus_engine.ngrams.generate.draft import Draft, Drafter
from corpus_engine.ngrams.generate.natural import stock
from corpus_engine.ngrams.generate.natural.fluency import ClassModel
from corpus_engine.ngrams.generate.natural.repair import repair
from corpus_engine.ngrams.generate.natural.subcorpus import Subcorpus, splits_an_emoji
from corpus_engine.ngrams.generate.natural.walker import LONGEST_COPY, Route
from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.stream import END, MARKERS, START, TokenStream

#: How much of a candidate is copied. Worst is a copy that goes round in a loop.
NEW, MOSTLY_COPIED, WHOLLY_COPIED, LOOPING = range(4)
#: Fewer words than this seldom make a sentence that nobody has said.
FEWEST_WORDS = 4
#: Enough words for a sentence that must also hold a topic, follow a prompt or end on cue.
ROOMY_WORDS = 8

# New text has no copied run longer than this share of it.
_MOST_COPIED = 0.7
# Penalties are in bits of a sentence's worst point. These are for copying all of it, and for
# missing the wanted length by a factor of e.
_COPYING, _MISSING = 20.0, 12.0
# The most that is added at random in a corpus of one sentence, or its best would always win.
_NOISE = 100.0


class Cost(NamedTuple):
    """Lower is better. It compares as a tuple, so anything new beats anything copied."""

    copying: int
    #: Whether it was cut short or repaired, repeats itself, or leaves `words` hard to make up.
    flawed: bool
    penalty: float


@dataclass(frozen=True)
class Candidate:
    draft: Draft
    route: Route
    cost: Cost

    @property
    def is_new(self) -> bool:
        return self.cost.copying == NEW


@dataclass(frozen=True)
class Judge:
    state: ModelState
    corpus: Subcorpus
    #: None while it is being made. Fluency then goes unjudged.
    class_model: ClassModel | None
    drafter: Drafter
    #: The prompt's last tokens, which a copied run can start in.
    lead: list[int]
    #: The length to aim at, in tokens.
    length: int

    def estimates(self, routes: list[Route]) -> list[Cost]:
        """Cost routes without writing them out, which can only add to this."""
        costs, noise = [], _NOISE / math.sqrt(self.corpus.sentences)
        for route, worst in zip(routes, self._worst_points(routes).tolist(), strict=True):
            size, run = route.size, route.longest_run
            penalty = worst + _COPYING * run / size + _MISSING * abs(math.log(size / self.length))
            penalty += noise * self.corpus.random.random()
            copying = MOSTLY_COPIED if self._is_copied(run, size) else NEW
            costs.append(Cost(copying, not route.complete, penalty))
        return costs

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
        text, spare = "".join(draft.pieces), (self.drafter.words or math.inf) - draft.words
        if not text.strip() or spare < 0 or not (draft.words > 0 or draft.prompt):
            return None
        repeats = _repeats(drawn, 2 * self.drafter.word_size)
        is_cut = len(drawn) < route.size or self._breaks_an_emoji(route)
        flawed = estimate.flawed or is_cut or lost > 0 or repeats > 0 or 0 < spare < ROOMY_WORDS
        cost = Cost(self._copying(draft.tokens, run, repeats), flawed, estimate.penalty)
        return Candidate(draft, route, cost)

    def _worst_points(self, routes: list[Route]) -> Floats:
        """Return the bits of each route's most surprising token. One bad join spoils a sentence."""
        if not (self.class_model and routes):
            return np.zeros(len(routes))
        tokens, before = self.corpus.stream.tokens, [START, *self.lead]
        texts = [[*before, *route.tokens(tokens), END] for route in routes]
        bits = self.class_model.bits(np.concatenate(texts, dtype=np.int32))
        starts = offsets(np.array([*map(len, texts)]))[:-1]
        for given in range(len(before)):
            bits[starts + given] = 0
        return np.maximum.reduceat(bits, starts)

    def _copying(self, tokens: list[int], run: int, repeats: int) -> int:
        """Grade a text by its longest copied run. Loops and closing marks do not make it new."""
        size = len(tokens) - repeats
        if repeats and self._is_copied(run, size):
            return LOOPING
        words = self.corpus.stream.words
        line = [words[token - MARKERS] for token in self.lead + tokens if token >= MARKERS]
        line = stock.without_closing_marks(line)
        # The first word may differ by its capital.
        if run >= len(line) - 1 and len(stock.said_whole(self.state, line)):
            return (
                NEW if stock.is_stock(self.state, line, self.drafter.word_size) else WHOLLY_COPIED
            )
        is_all_copied = run >= len(line) and not self._is_brief()
        return MOSTLY_COPIED if is_all_copied or self._is_copied(run, size) else NEW

    def _breaks_an_emoji(self, route: Route) -> bool:
        if self.drafter.kind != "chars":
            return False
        cuts = (route.spans[0].start, route.spans[-1].end)
        return any(splits_an_emoji(self.corpus.stream, cut) for cut in cuts)

    def _is_copied(self, run: int, size: int) -> bool:
        """Whether a copied run is too much of `size` tokens."""
        size, word_size = len(self.lead) + size, self.drafter.word_size
        most = max(_MOST_COPIED * size, min(size - 1, FEWEST_WORDS * word_size))
        return run > min(most, LONGEST_COPY * word_size) and not self._is_brief()

    def _is_brief(self) -> bool:
        """Whether so few words are asked for that any would have been said before."""
        return (self.drafter.words or math.inf) < FEWEST_WORDS


def _repeats(tokens: list[int], size: int) -> int:
    """Count the runs of this size that came before."""
    runs = list(zip(*(tokens[at:] for at in range(size)), strict=False))
    return len(runs) - len(set(runs))


def _starts_midway(stream: TokenStream, position: int) -> bool:
    """Whether a word is in lower case, though its document starts with a capital."""
    if not stream.label(position)[0].islower():
        return False
    first = stream.bounds[stream.bounds.searchsorted(position) - 1] + 1
    heads = (stream.label(at)[0] for at in range(first, position + 1))
    return next(filter(str.isalpha, heads), "").isupper()
