"""The three ways into a sentence: at its start, after a prompt, or from a word inside it."""

from dataclasses import dataclass

from corpus_engine.arrays import ABSENT
from corpus_engine.ngrams.generate.natural.paths import Path
from corpus_engine.ngrams.generate.natural.topics import Spellings
from corpus_engine.ngrams.generate.natural.walker import Walker
from corpus_engine.text.stream import START


@dataclass(frozen=True)
class Afresh:
    def walk(self, walker: Walker) -> Path | None:
        return walker.onwards(walker.sources[0].opening(), walker.order, 0)


@dataclass(frozen=True)
class After:
    """Carries on from the longest end of the history that something has followed."""

    history: list[int]

    def walk(self, walker: Walker) -> Path | None:
        context = self.history[-max(1, walker.order - 1) :]
        for size in range(len(context), 0, -1):
            run = context[-size:]
            for number, source in enumerate(walker.sources):
                if (start := source.after(run)) != ABSENT:
                    # To have seen all of a short prompt is not to have backed off.
                    whole = size >= len(context) - (context[0] == START)
                    order = walker.order if whole else size + 1
                    return walker.onwards(start, order, size - (run[0] == START), number > 0)
        return None


@dataclass(frozen=True)
class AfterUnknown:
    def walk(self, walker: Walker) -> Path | None:
        return walker.onwards(walker.sources[0].after_a_rare_word(), 1, 0)


@dataclass(frozen=True)
class Around:
    spellings: Spellings
    #: The most tokens before the word, so that a text cut to length still has it.
    room_before: int

    def walk(self, walker: Walker) -> Path | None:
        [first] = walker.random.choices(list(self.spellings), list(self.spellings.values()))
        for number, source in enumerate(walker.sources):
            for run in (first, *self.spellings):
                if (end := source.after(list(run), ABSENT)) != ABSENT:
                    return walker.outwards(end - len(run), end, number > 0, self.room_before)
        return None


Opening = Afresh | After | AfterUnknown | Around
