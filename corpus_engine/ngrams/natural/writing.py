"""A natural babble: one sentence, or as many as make up the words asked for."""

from dataclasses import replace
from random import Random

from corpus_engine.arrays import Longs
from corpus_engine.ngrams import remarks
from corpus_engine.ngrams.draft import Draft
from corpus_engine.ngrams.drafting import NO_PROMPT, Drafter
from corpus_engine.ngrams.memory import Memory
from corpus_engine.ngrams.natural.choosing import Chooser
from corpus_engine.ngrams.natural.judging import LONGEST_COPY, Judge
from corpus_engine.ngrams.natural.openings import Afresh, After, AfterUnknown, Around, Opening
from corpus_engine.ngrams.natural.places import Places
from corpus_engine.ngrams.natural.topics import Spellings, cases
from corpus_engine.ngrams.natural.walking import Walker
from corpus_engine.ngrams.pairs import ABSENT
from corpus_engine.ngrams.screening import CONTEXT, NothingToSayError, Screen
from corpus_engine.text.sentences import CLOSERS, STOPS

_LENGTHS, _ROOM = (9, 22), 40
_CHARACTERS_IN_A_WORD = 5
_LONG_TEXT = 500
#: Tokens read from one place for each token of context, at no chaos. It falls to none at a half.
_REACH = 4.0
#: An author with fewer tokens than this has said little.
_LITTLE = 400


class Writer:
    def __init__(
        self,
        memory: Memory,
        drafter: Drafter,
        order: int,
        random: Random,
        screen: Screen,
        chaos: float,
        rows: Longs | None,
    ) -> None:
        self.remarks: list[str] = []
        self._memory, self._drafter, self._order, self._random = memory, drafter, order, random
        self._word = _CHARACTERS_IN_A_WORD if drafter.kind == "chars" else 1
        self._everyone = Places(memory, random)
        own = self._everyone if rows is None else Places(memory, random, rows)
        reach = min((order - 1) * _REACH * max(0, 1 - 2 * chaos), LONGEST_COPY * self._word / 2)
        first = Walker([own], random, order, reach, max(0, 2 * chaos - 1), _ROOM * self._word)
        walkers = [first, *(replace(first, order=lower) for lower in range(order - 1, 1, -1))]
        if own.size < self._everyone.size:
            leaning = [replace(walker, sources=[own, self._everyone]) for walker in walkers]
            walkers = [*leaning, first] if own.size < _LITTLE * self._word else walkers + leaning
        self._chooser = Chooser(walkers, screen)
        if (drafter.words or 0) >= _LONG_TEXT:
            self._chooser = replace(self._chooser, candidates=2)

    def write(self, topic: Spellings) -> Draft:
        whole, words = Draft(), self._drafter.words
        if self._drafter.prompt.text:
            # A sentence on the topic has to fit in as well.
            share = (words + 1) // 2 if words and topic else words
            drafter = replace(self._drafter, words=share)
            if not any(self._add(whole, opening, drafter) for opening in self._after_prompt()):
                raise NothingToSayError
        while whole.words < words if words else topic or not whole.pieces:
            drafter = replace(self._drafter, prompt=NO_PROMPT, words=words and words - whole.words)
            written = whole.words
            if topic and not self._add(whole, Around(topic), drafter):
                self.remarks.append(remarks.UNUSABLE_TOPIC)
            elif not topic and not self._add(whole, Afresh(), drafter):
                raise NothingToSayError
            elif words and whole.words == written:
                break  # its tokens never finish a word
            topic = {}
        return whole

    def _after_prompt(self) -> list[Opening]:
        """Return the ways to carry on from the prompt, best first."""
        prompt, count = self._drafter.prompt, self._everyone.occurrences.count
        if not prompt.words or prompt.text.rstrip(CLOSERS).endswith(tuple(STOPS)):
            return [Afresh()]
        history = prompt.history[-self._order :]
        for back, word in enumerate(reversed(prompt.words[-len(history) :]), 1):
            if not count([history[-back]]):
                others = self._memory.corpus.vocabulary.numbers(cases(word), add=False).tolist()
                history[-back] = max(others, key=lambda token: count([token]))
        if not count(history[-1:]):
            self.remarks.append(remarks.UNKNOWN_PROMPT)
            return [AfterUnknown(), Afresh()]
        if self._everyone.after(history[-1:]) == ABSENT:
            return [Afresh()]
        return [After(history), AfterUnknown(), Afresh()]

    def _add(self, whole: Draft, opening: Opening, drafter: Drafter) -> bool:
        length = self._random.uniform(*_LENGTHS)
        if drafter.words and drafter.words <= _LENGTHS[1]:
            length = drafter.words + 1
        lead = opening.history[-self._order :][1:] if isinstance(opening, After) else []
        places = self._everyone
        judge = Judge(
            places.stream, places.occurrences, drafter, lead, length * self._word, self._word
        )
        if not (sentence := self._chooser.choose(opening, judge, whole.tail(CONTEXT))):
            return False
        first = sentence.draft.orders[0]
        if sentence.stale:
            # Looking as hard for each later sentence would be as vain.
            self._chooser = replace(self._chooser, rounds=1)
            self.remarks.append(remarks.TOO_SMALL)
        elif sentence.order < self._order:
            self.remarks.append(remarks.backed_off(sentence.order, "to say something new"))
        elif isinstance(opening, After) and first and first < self._order:
            self.remarks.append(remarks.backed_off(first, "to follow the prompt"))
        self.remarks += [remarks.LEANED] * sentence.borrowed
        whole.extend(sentence.draft)
        return True
