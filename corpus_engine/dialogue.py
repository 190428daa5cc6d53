"""A made-up exchange between two authors."""

import math
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any

from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.ngrams.generate import remarks
from corpus_engine.ngrams.generate.content_filter import Forbidden
from corpus_engine.ngrams.model import Model
from corpus_engine.options import DEFAULT_TURNS, MAX_TURNS, SEEDS
from corpus_engine.originality import Write, original
from corpus_engine.results import Babble, OwnWords
from corpus_engine.text.tokenizer import tokenize

#: Speakers are picked from this many of the most active.
REGULARS = 12
_DRAFTS, _TRIES, _LONGEST, _RECENT = 4, 4, 200, 5000
#: This many tokens in a row from an earlier line are an echo.
_ECHO = 4
#: It costs as much as this many borrowed words or echoes.
_CHANGE_OF_SUBJECT = 8
_TOPIC_REMARKS = (remarks.UNKNOWN_TOPIC, remarks.PARTLY_KNOWN_TOPIC, remarks.UNUSABLE_TOPIC)


@dataclass(frozen=True)
class Line:
    author: str
    text: str


@dataclass(frozen=True)
class Dialogue:
    lines: list[Line]
    #: None if the seed alone would not give it again, because of `wait`.
    seed: int | None
    remarks: list[OwnWords]


def dialogue(
    model: Model,
    first: str | None = None,
    second: str | None = None,
    *,
    about: str | None = None,
    turns: int = DEFAULT_TURNS,
    order: int | None = None,
    seed: int | None = None,
    forbidden: Forbidden | None = None,
    cast: Mapping[str, int] | None = None,
    wait: bool = True,
) -> Dialogue:
    """Have two authors take turns, each answering the line before. No line is a real message.

    One who is not given is picked from the most active, or from a `cast` with each one's number of
    messages. The other options are as in `Model.babble`.
    """
    if not 2 <= turns <= MAX_TURNS:
        raise EngineError(f"A dialogue takes from 2 to {MAX_TURNS} turns.")
    seed = secrets.randbelow(SEEDS) if seed is None else seed
    random, said = Random(seed % 2**64), list[Babble]()
    speakers = _speakers(model, [first, second], cast, random)
    options: dict[str, Any] = {"order": order, "forbidden": forbidden, "wait": wait}
    for speaker in islice(cycle([_Speaker(model, name, options) for name in speakers]), turns):
        if not (line := speaker.line(said, about, random)):
            break
        said.append(line)
    if len(said) < 2:
        raise TooLittleTextError("They have written too little for me to make up their lines.")
    notes = [remark for remark in said[0].remarks if remark in _TOPIC_REMARKS]
    notes += ["They ran out of new things to say."] * (len(said) < turns)
    lines = [Line(line.like or "", line.text) for line in said]
    return Dialogue(lines, None if any(line.seed is None for line in said) else seed, notes)


def _speakers(
    model: Model, given: list[str | None], cast: Mapping[str, int] | None, random: Random
) -> list[str]:
    with model.open() as state:
        chosen = [state.author(name)[0] if name else "" for name in given]
        if cast is None:
            cast = {} if all(chosen) else state.corpus.authors()
    for place in (0, 1):
        if not chosen[place]:
            if not (free := [name for name in cast if name not in chosen][:REGULARS]):
                raise TooLittleTextError("A dialogue takes the messages of two or more authors.")
            [chosen[place]] = random.choices(free, [cast[name] for name in free])
    if chosen[0] == chosen[1]:
        raise EngineError("Choose two different authors.")
    return chosen


class _Speaker:
    def __init__(self, model: Model, name: str, options: dict[str, Any]) -> None:
        self._model = model
        self._options: dict[str, Any] = options | {"like": name}
        with model.open() as state:
            own = state.corpus.stream.select(state.author(name)[1][-_RECENT:])
            self._vocabulary = set(own.without_unused_words().words)

    def line(self, said: list[Babble], about: str | None, random: Random) -> Babble | None:
        """Take a draft that is in their own words and echoes nothing, or else the nearest."""
        best, least, earlier = None, math.inf, {run for line in said for run in _runs(line.text)}
        for handicap, write in self._ways(said, about):
            if least <= handicap:
                break
            start = random.randrange(SEEDS)
            made = original(partial(_unaddressed, write), range(start, start + _TRIES), _fits)
            if made and all(made.text != line.text for line in said):
                words = set(tokenize(made.text)) - set(tokenize(made.about or ""))
                cost = handicap + len(words - self._vocabulary) + len(_runs(made.text) & earlier)
                best, least = (made, cost) if cost < least else (best, least)
        return best

    def _ways(self, said: list[Babble], about: str | None) -> Iterator[tuple[int, Write]]:
        """Yield ways to write the next line, each with a cost for being a later resort."""
        babble = partial(self._model.babble, **self._options)
        last = said[-1].text if said else ""
        # A subject that was asked for is never dropped for two lines running.
        if not said or (about and _has(said[0].text, about) and not _has(last, about)):
            yield from enumerate([partial(babble, about=about)] * _DRAFTS)
        else:
            yield from enumerate(
                [partial(self._model.reply, last, about=about, **self._options)] * 2
            )
            # Then whatever else the last line touched on, if they have ever spoken of it.
            words = [word for word in dict.fromkeys(tokenize(last)) if word in self._vocabulary]
            for cost in range(2, _DRAFTS):
                if word := self._model.keyword(
                    " ".join(words), forbidden=self._options["forbidden"]
                ):
                    words = [other for other in words if other != word]
                    yield cost, partial(babble, about=word)
        yield _CHANGE_OF_SUBJECT, babble


def _unaddressed(write: Write, *, seed: int) -> Babble:
    """Drop the "sam: " that opens a line, which was meant for somebody else."""
    made = write(seed=seed)
    address, colon, rest = made.text.partition(": ")
    if not colon or " " in address:
        return made
    return replace(made, text=rest, tokens=len(tokenize(rest)))


def _has(text: str, subject: str) -> bool:
    return subject.casefold() in text.casefold()


def _fits(made: Babble) -> bool:
    return len(made.text) <= _LONGEST


def _runs(text: str) -> set[tuple[str, ...]]:
    tokens = tokenize(text.casefold())
    return {tuple(tokens[start : start + _ECHO]) for start in range(len(tokens) - _ECHO + 1)}
