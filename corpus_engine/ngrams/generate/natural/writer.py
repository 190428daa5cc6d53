"""A natural babble: one sentence, or as many as make up the words asked for."""

from dataclasses import dataclass, replace
from operator import itemgetter
from random import Random

from corpus_engine.arrays import ABSENT, Longs
from corpus_engine.ngrams.generate import remarks
from corpus_engine.ngrams.generate.content_filter import (
    FILTER_CONTEXT,
    ContentFilter,
    NothingToSayError,
)
from corpus_engine.ngrams.generate.draft import GIVEN, NO_PROMPT, Draft, Drafter
from corpus_engine.ngrams.generate.natural.judge import MOSTLY_COPIED, NEW, Candidate, Cost, Judge
from corpus_engine.ngrams.generate.natural.openings import (
    AfterPrompt,
    AfterUnknownWord,
    AroundTopic,
    AtStart,
    Opening,
)
from corpus_engine.ngrams.generate.natural.subcorpus import Subcorpus
from corpus_engine.ngrams.generate.natural.topics import Spellings, cases
from corpus_engine.ngrams.generate.natural.walker import (
    MAX_WORDS_EACH_WAY,
    Route,
    Walker,
    plan_walkers,
)
from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.roles import CLOSERS, STOPS

# The range of words to aim at.
_SHORTEST, _LONGEST = 9, 22
# From this many words on, fewer candidates are drawn for each sentence.
_LONG_TEXT = 500
# How many more rounds to go on for while the filter has stopped everything.
_LAST_ROUNDS = 25
# A walker that finds fewer new sentences than this would give the same one time after time.
_VARIED = 3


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
    ) -> None:
        self.remarks: list[str] = []
        self._state, self._drafter, self._order, self._random = state, drafter, order, random
        self._everyone = Subcorpus(state, random)
        own = self._everyone if rows is None else Subcorpus(state, random, rows)
        plan = plan_walkers(own, self._everyone, order, chaos, drafter.word_size)
        self._chooser = Chooser(plan, content_filter)
        if (drafter.words or 0) >= _LONG_TEXT:
            self._chooser = replace(self._chooser, candidates=2)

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
        return whole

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
        return [AfterPrompt(history), AfterUnknownWord(), AtStart()]

    def _add_any(self, whole: Draft, openings: list[Opening], drafter: Drafter) -> None:
        if not any(self._add(whole, opening, drafter) for opening in openings):
            raise NothingToSayError

    def _add(self, whole: Draft, opening: Opening, drafter: Drafter) -> bool:
        """Append the best sentence from this opening, and return whether there was one."""
        length = self._random.uniform(_SHORTEST, _LONGEST)
        if drafter.words and drafter.words <= _LONGEST:
            length = drafter.words + 1
        lead = opening.history[1:] if isinstance(opening, AfterPrompt) else []
        judge = Judge(self._everyone, drafter, lead, length * drafter.word_size)
        if not (sentence := self._chooser.choose(opening, judge, whole.tail(FILTER_CONTEXT))):
            return False
        order, first = sentence.route.order, sentence.route.spans[0].order
        if not sentence.is_new:
            self.remarks.append(remarks.TOO_SMALL)
            # The corpus has little that is new, so spend less on each later sentence.
            self._chooser = replace(self._chooser, rounds=1)
        elif order < self._order:
            self.remarks.append(remarks.backed_off(order, "to say something new"))
        elif isinstance(opening, AfterPrompt) and first < order:
            self.remarks.append(remarks.backed_off(first, "to follow the prompt"))
        self.remarks += [remarks.BORROWED] * sentence.route.borrowed
        whole.extend(sentence.draft)
        return True


@dataclass(frozen=True)
class Chooser:
    """Picks the best of several candidates for one sentence, backing off until one is new."""

    #: Each is freer than the one before, and is used only if that one has little new to say.
    walkers: list[Walker]
    content_filter: ContentFilter
    #: How many are drawn in a round, and the most rounds for each walker.
    candidates: int = 5
    rounds: int = 5

    def choose(self, opening: Opening, judge: Judge, before: str) -> Candidate | None:
        """Return a sentence that may follow the text `before`, if there is any."""
        fallbacks: list[Candidate] = []
        for walker in self.walkers:
            best, new = None, set()
            for _ in range(self.rounds):
                routes = self._routes(walker, opening, judge)
                new |= {tuple(route.spans) for estimate, route in routes if estimate.copying == NEW}
                best = self._best(routes, best, opening, judge, before)
                varied = len(new) >= min(_VARIED, self.rounds)
                if best and varied and not best.flawed:
                    break
            if best and varied and best.is_new:
                return best
            fallbacks += [best] if best else []
        if fresh := [sentence for sentence in fallbacks if sentence.is_new]:
            return walker.random.choice(fresh)
        own_first = sorted(fallbacks, key=lambda found: (found.route.borrowed, found.cost.copying))
        return own_first[0] if own_first else self._word_by_word(opening, judge, before)

    def _word_by_word(self, opening: Opening, judge: Judge, before: str) -> Candidate | None:
        """Avoid whatever the filter stops, in ever shorter sentences."""
        walker = max(self.walkers, key=lambda walker: len(walker.sources))
        for attempt in range(_LAST_ROUNDS):
            loose = replace(
                walker, order=1, stretch=0, max_tokens=max(1, walker.max_tokens >> attempt // 3)
            )
            if best := self._best(
                self._routes(loose, opening, judge), None, opening, judge, before
            ):
                return best
        return None

    def _routes(self, walker: Walker, opening: Opening, judge: Judge) -> list[tuple[Cost, Route]]:
        routes = filter(None, (opening.walk(walker) for _ in range(self.candidates)))
        return sorted(((judge.estimate(route), route) for route in routes), key=itemgetter(0))

    def _best(
        self,
        routes: list[tuple[Cost, Route]],
        best: Candidate | None,
        opening: Opening,
        judge: Judge,
        before: str,
    ) -> Candidate | None:
        """Write out routes from the most promising down, until none that is left could win."""
        for estimate, route in routes:
            if best and (
                best.cost <= estimate or best.cost.copying == estimate.copying == MOSTLY_COPIED
            ):
                break
            found = judge.write(route, estimate, new_sentence=isinstance(opening, AtStart))
            if found and (not best or found.cost < best.cost):
                keeps_topic = not isinstance(opening, AroundTopic) or GIVEN in found.draft.orders
                if keeps_topic and self.content_filter.allows(before + found.draft.text):
                    best = found
        return best
