"""A natural babble: one sentence, or as many as make up the words asked for."""

from dataclasses import replace
from random import Random

from corpus_engine.arrays import ABSENT, Longs
from corpus_engine.ngrams.generate import remarks
from corpus_engine.ngrams.generate.content_filter import (
    FILTER_CONTEXT,
    ContentFilter,
    NothingToSayError,
)
from corpus_engine.ngrams.generate.draft import NO_PROMPT, Draft, Drafter
from corpus_engine.ngrams.generate.natural.choosing import Chooser
from corpus_engine.ngrams.generate.natural.judge import Judge
from corpus_engine.ngrams.generate.natural.openings import (
    Afresh,
    After,
    AfterUnknown,
    Around,
    Opening,
)
from corpus_engine.ngrams.generate.natural.plan import ROOM, walkers
from corpus_engine.ngrams.generate.natural.subcorpus import Places
from corpus_engine.ngrams.generate.natural.topics import Spellings, cases
from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.sentences import CLOSERS, STOPS

# The range of words to aim at.
_SHORTEST, _LONGEST = 9, 22
# From this many words on, fewer candidates are drawn for each sentence.
_LONG_TEXT = 500


class Writer:
    def __init__(
        self,
        state: ModelState,
        drafter: Drafter,
        order: int,
        random: Random,
        content_filter: ContentFilter,
        chaos: float,
        rows: Longs | None,
    ) -> None:
        self.remarks: list[str] = []
        self._state, self._drafter, self._order, self._random = state, drafter, order, random
        self._everyone = Places(state, random)
        own = self._everyone if rows is None else Places(state, random, rows)
        plan = walkers(own, self._everyone, order, chaos, drafter.word_size)
        self._chooser = Chooser(plan, content_filter)
        if (drafter.words or 0) >= _LONG_TEXT:
            self._chooser = replace(self._chooser, candidates=2)

    def write(self, topic: Spellings) -> Draft:
        """Finish the prompt's sentence, then write one on the topic, then any more."""
        whole, drafter, words = Draft(), self._drafter, self._drafter.words
        if drafter.prompt.text and not (topic and words == 1):
            share = words // 2 if words and topic else words
            self._add_any(whole, self._after_prompt(), replace(drafter, words=share))
            drafter = replace(drafter, prompt=NO_PROMPT, words=words and words - whole.words)
        if topic and (not words or whole.words < words):
            before = (drafter.words - 1) // 2 if drafter.words else ROOM
            if not self._add(whole, Around(topic, before * drafter.word_size), drafter):
                self.remarks.append(remarks.UNUSABLE_TOPIC)
        while whole.words < words if words else not whole.pieces:
            prompt, written = NO_PROMPT if whole.pieces else drafter.prompt, whole.words
            drafter = replace(drafter, prompt=prompt, words=words and words - written)
            self._add_any(whole, [Afresh()], drafter)
        return whole

    def _after_prompt(self) -> list[Opening]:
        """Return the ways to carry on from the prompt, best first."""
        prompt, count = self._drafter.prompt, self._everyone.occurrences.count
        if not prompt.words or prompt.text.rstrip(CLOSERS).endswith(tuple(STOPS)):
            return [Afresh()]
        history = prompt.history[-self._order :]
        for back, word in enumerate(reversed(prompt.words[-len(history) :]), 1):
            if not count([history[-back]]):
                others = self._state.corpus.vocabulary.numbers(cases(word), add=False).tolist()
                history[-back] = max(others, key=lambda token: count([token]))
        if not count(history[-1:]):
            self.remarks.append(remarks.UNKNOWN_PROMPT)
            return [AfterUnknown(), Afresh()]
        if self._everyone.after(history[-1:]) == ABSENT:
            return [Afresh()]
        return [After(history), AfterUnknown(), Afresh()]

    def _add_any(self, whole: Draft, openings: list[Opening], drafter: Drafter) -> None:
        if not any(self._add(whole, opening, drafter) for opening in openings):
            raise NothingToSayError

    def _add(self, whole: Draft, opening: Opening, drafter: Drafter) -> bool:
        length = self._random.uniform(_SHORTEST, _LONGEST)
        if drafter.words and drafter.words <= _LONGEST:
            length = drafter.words + 1
        lead = opening.history[1:] if isinstance(opening, After) else []
        judge = Judge(self._everyone, drafter, lead, length * drafter.word_size)
        if not (sentence := self._chooser.choose(opening, judge, whole.tail(FILTER_CONTEXT))):
            return False
        order, first = sentence.path.order, sentence.path.spans[0].order
        if sentence.stale:
            self.remarks.append(remarks.TOO_SMALL)
            # Looking as hard for each later sentence would be as vain.
            self._chooser = replace(self._chooser, rounds=1)
        elif order < self._order:
            self.remarks.append(remarks.backed_off(order, "to say something new"))
        elif isinstance(opening, After) and first < order:
            self.remarks.append(remarks.backed_off(first, "to follow the prompt"))
        self.remarks += [remarks.LEANED] * sentence.path.borrowed
        whole.extend(sentence.draft)
        return True
