"""A natural babble: one sentence, or as many as make up the words asked for."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from corpus_engine.arrays import ABSENT, Longs
from corpus_engine.ngrams.generate import remarks
from corpus_engine.ngrams.generate.content_filter import (
    FILTER_CONTEXT,
    ContentFilter,
    NothingToSayError,
)
from corpus_engine.ngrams.generate.draft import NO_PROMPT, Draft, Drafter
from corpus_engine.ngrams.generate.natural import stock
from corpus_engine.ngrams.generate.natural.chooser import CANDIDATES, ROUNDS, Chooser
from corpus_engine.ngrams.generate.natural.fluency import NO_CLASSES, ClassModel
from corpus_engine.ngrams.generate.natural.judge import FEWEST_WORDS, ROOMY_WORDS, Judge
from corpus_engine.ngrams.generate.natural.openings import (
    AfterPrompt,
    AfterUnknownWord,
    AroundTopic,
    AtStart,
    Opening,
)
from corpus_engine.ngrams.generate.natural.repair import repair
from corpus_engine.ngrams.generate.natural.subcorpus import Subcorpus
from corpus_engine.ngrams.generate.natural.topics import Spellings, cases
from corpus_engine.ngrams.generate.natural.walker import (
    FORWARDS,
    MAX_WORDS_EACH_WAY,
    Route,
    Span,
    plan_walkers,
)
from corpus_engine.ngrams.index.search import words_left
from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.roles import CLOSERS, STOPS
from corpus_engine.text.stream import MARKERS

# From this many words on, only a few candidates are drawn for each sentence.
_LONG_TEXT, _FEW = 500, 4
# A context that has been seen this many times is kept for half of the prompts that end in it.
_FAMILIAR = 5


class Writer:
    """Writes one babble, and collects `remarks` on it. `rows` are the imitated author's."""

    def __init__(
        self,
        state: ModelState,
        drafter: Drafter,
        order: int,
        random: Random,
        content_filter: ContentFilter,
        chaos: float,
        rows: Longs | None,
        class_model: ClassModel | None,
    ) -> None:
        self.remarks: list[str] = []
        #: Whether the text is a stock line, said whole.
        self.is_stock = False
        self._state, self._drafter, self._order, self._random = state, drafter, order, random
        self._filter, self._class_model = content_filter, class_model
        self._everyone = Subcorpus(state, random)
        self._own = self._everyone if rows is None else Subcorpus(state, random, rows)
        classes = class_model.likeness if class_model else NO_CLASSES
        self._walkers = plan_walkers(
            self._own, self._everyone, classes, order, chaos, drafter.word_size
        )
        self._candidates = _FEW if (drafter.words or 0) >= _LONG_TEXT else CANDIDATES
        self._rounds, self._lowest_order = ROUNDS, order

    def write(self, topic: Spellings) -> Draft:
        """Finish the prompt's sentence, then write one on the topic, then any more."""
        whole, drafter, words = Draft(), self._drafter, self._drafter.words
        if drafter.prompt.text and not (topic and words == 1):
            share = words // 2 if words and topic else words
            self._add_any(whole, self._prompt_openings(), replace(drafter, words=share))
            drafter = replace(drafter, prompt=NO_PROMPT, words=words and words - whole.words)
        if topic and (not words or whole.words < words):
            before = (drafter.words - 1) // 2 if drafter.words else MAX_WORDS_EACH_WAY
            if not self._add(whole, AroundTopic(topic, before * drafter.word_size), drafter):
                self.remarks.append(remarks.UNUSABLE_TOPIC)
        while whole.words < words if words else not whole.pieces:
            prompt, written = NO_PROMPT if whole.pieces else drafter.prompt, whole.words
            drafter = replace(drafter, prompt=prompt, words=words and words - written)
            self._add_any(whole, [AtStart()], drafter)
        if self._lowest_order < self._order:
            self.remarks.append(remarks.backed_off(self._lowest_order, "to say something new"))
        return whole

    def quote(self, start: int, content_filter: ContentFilter) -> Draft | None:
        """Write out the stock line whose first token is here, if it may be said."""
        stream = self._everyone.stream
        end = start + words_left(stream.tokens, start, FORWARDS, len(stream.tokens))
        route = Route([Span(start, end, self._order, 0, False)], True, self._order)
        draft = self._drafter.write(route.steps(stream, new_sentence=False))
        self.is_stock = not repair(draft) and content_filter.allows(draft.text)
        return draft if self.is_stock else None

    def _prompt_openings(self) -> list[Opening]:
        """Return the ways to carry on from the prompt, best first."""
        prompt, count = self._drafter.prompt, self._everyone.occurrences.count
        if not prompt.words or prompt.text.rstrip(CLOSERS).endswith(tuple(STOPS)):
            return [AtStart()]
        history = prompt.history[-self._order :]
        for back, word in enumerate(reversed(prompt.words[-len(history) :]), 1):
            if not count([history[-back]]):
                others = self._state.corpus.vocabulary.numbers(cases(word), add=False).tolist()
                history[-back] = max(others, key=lambda token: count([token]))
        if not count(history[-1:]):
            self.remarks.append(remarks.UNKNOWN_PROMPT)
            return [AfterUnknownWord(), AtStart()]
        if self._everyone.after(history[-1:]) == ABSENT:
            return [AtStart()]
        # Too few things have followed a rare context for it to be kept every time.
        most = min(len(history), max(1, self._order - 1))
        while most > 1 and self._random.random() * (count(history[-most:]) + _FAMILIAR) < _FAMILIAR:
            most -= 1
        return [AfterPrompt(history, most), AfterUnknownWord(), AtStart()]

    def _add_any(self, whole: Draft, openings: list[Opening], drafter: Drafter) -> None:
        if not any(self._add(whole, opening, drafter) for opening in openings):
            raise NothingToSayError

    def _add(self, whole: Draft, opening: Opening, drafter: Drafter) -> bool:
        """Append the best sentence from this opening, and return whether there was one."""
        message = self._own.random_message(MAX_WORDS_EACH_WAY * drafter.word_size)
        is_free = isinstance(opening, AtStart) and not (drafter.words or drafter.prompt.text)
        if (
            is_free
            and self._is_stock(message)
            and (line := self.quote(message.start, self._filter))
        ):
            whole.extend(line)
            return True
        lead = opening.history[1:] if isinstance(opening, AfterPrompt) else []
        length = self._length(message, opening, drafter)
        judge = Judge(self._state, self._everyone, self._class_model, drafter, lead, length)
        before = whole.tail(FILTER_CONTEXT)
        chooser = Chooser(opening, judge, self._filter, before, self._candidates, self._rounds)
        if not (sentence := chooser.choose(self._walkers)):
            return False
        if sentence.is_new:
            self._lowest_order = min(self._lowest_order, sentence.route.order)
        else:
            self.remarks.append(remarks.TOO_SMALL)
            # The corpus has little that is new, so spend less on each later sentence.
            self._candidates, self._rounds = _FEW, 1
        self.remarks += [remarks.BORROWED] * sentence.route.borrowed
        whole.extend(sentence.draft)
        return True

    def _is_stock(self, message: range) -> bool:
        stream = self._everyone.stream
        tokens = stream.tokens[message.start : message.stop].tolist()
        if min(tokens) < MARKERS:
            return False
        words = [stream.words[token - MARKERS] for token in tokens]
        return stock.is_stock(self._state, words, self._drafter.word_size)

    def _length(self, message: range, opening: Opening, drafter: Drafter) -> int:
        """Return how many tokens to aim at: a real message's, or all the `words` that are left."""
        tokens = self._everyone.stream.tokens[message.start : message.stop]
        fewest, size = (
            FEWEST_WORDS if isinstance(opening, AtStart) else ROOMY_WORDS,
            drafter.word_size,
        )
        length = max(int(np.count_nonzero(tokens >= MARKERS)), fewest * size)
        left = (drafter.words or math.inf) * size
        is_last = left <= max(length + ROOMY_WORDS * size, MAX_WORDS_EACH_WAY * size // 2)
        return int(left) + 1 if is_last else length
