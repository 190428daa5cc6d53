"""Where a walk begins: at a sentence's start, after a prompt, or at a topic inside it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from corpus_engine.arrays import ABSENT
from corpus_engine.ngrams.generate.natural.topics import Spellings
from corpus_engine.ngrams.generate.natural.walker import Route, Walker
from corpus_engine.text.stream import START

#: Each call takes another route from the same place.
Walk = Callable[[], Route]


@dataclass(frozen=True)
class AtStart:
    def begin(self, walker: Walker) -> Walk | None:
        return partial(walker.forwards, walker.sources[0].random_start(), walker.order, 0)


@dataclass(frozen=True)
class AfterPrompt:
    """Carries on from the longest end of the history that something has followed."""

    history: list[int]
    #: The most tokens of it to look for.
    most: int

    def begin(self, walker: Walker) -> Walk | None:
        context = self.history[-max(1, walker.order - 1) :]
        for size in range(min(len(context), self.most), 0, -1):
            run = context[-size:]
            for number, source in enumerate(walker.sources):
                if (start := source.after(run)) != ABSENT:
                    # To have seen all of a short prompt is not to have backed off.
                    whole = size >= len(context) - (context[0] == START)
                    order = walker.order if whole else size + 1
                    shared = size - (run[0] == START)
                    return partial(walker.forwards, start, order, shared, number > 0)
        return None


@dataclass(frozen=True)
class AfterUnknownWord:
    def begin(self, walker: Walker) -> Walk | None:
        return partial(walker.forwards, walker.sources[0].after_a_rare_word(), 1, 0)


@dataclass(frozen=True)
class AroundTopic:
    """Grows a sentence both ways from an occurrence of the topic."""

    spellings: Spellings
    #: The most tokens before the word, so that a text cut to length still has it.
    max_before: int

    def begin(self, walker: Walker) -> Walk | None:
        [first] = walker.random.choices(list(self.spellings), list(self.spellings.values()))
        for number, source in enumerate(walker.sources):
            for run in (first, *self.spellings):
                if (end := source.after(list(run), ABSENT)) != ABSENT:
                    start = end - len(run)
                    return partial(walker.both_ways, start, end, number > 0, self.max_before)
        return None


Opening = AtStart | AfterPrompt | AfterUnknownWord | AroundTopic
