"""A request for babble: checked, handed to its style, and measured."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.ngrams.generate import remarks
from corpus_engine.ngrams.generate.content_filter import (
    FILTER_CONTEXT,
    ContentFilter,
    Forbidden,
    NothingToSayError,
)
from corpus_engine.ngrams.generate.draft import GIVEN, Draft, Drafter
from corpus_engine.ngrams.generate.natural import fluency
from corpus_engine.ngrams.generate.natural.topics import topic
from corpus_engine.ngrams.generate.natural.writer import Writer
from corpus_engine.ngrams.generate.textbook import Generator
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import (
    DEFAULT_CHAOS,
    MAX_WORDS,
    UNSMOOTHED,
    Estimator,
    Style,
    Tokenization,
    check_choice,
)
from corpus_engine.results import Babble
from corpus_engine.text.stream import MARKERS
from corpus_engine.wording import method


@dataclass(frozen=True)
class BabbleRequest:
    tokenization: Tokenization
    order: int
    seed: int
    content_filter: ContentFilter
    prompt: str = ""
    about: str = ""
    like: str | None = None
    words: int | None = None
    chaos: float | None = None
    style: Style = "natural"
    estimator: Estimator = UNSMOOTHED
    #: Whether to make the class model if it is missing, even if that would be slow.
    wait: bool = True
    #: Where stock lines start, of which the first that may be said is the whole answer.
    lines: tuple[int, ...] = ()
    #: What else not to write, which unlike the filter does not apply to the prompt or the topic.
    unwanted: Forbidden | None = None

    def __post_init__(self) -> None:
        check_choice("style", self.style, Style)
        if self.estimator.smoothing == "mixture":
            raise EngineError(
                "The mixture only scores and predicts: its caches would make a babble repeat "
                "itself. Choose kneser-ney."
            )
        if self.estimator.smoothing != "none" and self.style != "textbook":
            raise EngineError("Only the textbook style samples from a smoothed model. Choose that.")
        if self.style == "invented" and self.tokenization.kind == "chars":
            raise EngineError("Invented words are modelled on whole words. Leave out `tokens`.")
        if self.style != "natural" and (self.about or self.chaos is not None):
            raise EngineError("Only the natural style takes about or chaos. Choose that.")
        if self.words is not None and not 1 <= self.words <= MAX_WORDS:
            raise EngineError(f"Cannot write {self.words} words. Choose from 1 to {MAX_WORDS:,}.")
        if self.chaos is not None and not 0 <= self.chaos <= 1:
            raise EngineError("Chaos runs from 0, nearly sensible, to 1, word salad.")

    def answer(self, state: ModelState) -> Babble:
        like, rows = (None, None) if self.like is None else state.author(self.like)
        if rows is not None and self.style != "natural":
            state = state.subset(rows)
        prompt, said = self.content_filter.prompt(self.prompt)
        random = Random(self.seed % 2**64)
        drafter = Drafter.of(state.corpus.vocabulary, self.tokenization, prompt, self.words)
        shared = (state, drafter, self.order, random, self.content_filter.also(self.unwanted))
        is_repeatable, is_stock = True, False
        if self.style == "natural":
            class_model = fluency.class_model(state, wait=self.wait)
            chaos = DEFAULT_CHAOS if self.chaos is None else self.chaos
            writer = Writer(*shared, chaos, rows, class_model)
            draft, more = self._natural(state, writer)
            is_repeatable, is_stock = class_model is not None, writer.is_stock
            said += more
        elif self.style == "textbook":
            draft = Generator(*shared).textbook(self.estimator)
            if (lowest := min(filter(None, draft.orders), default=self.order)) < self.order:
                said.append(remarks.backed_off(lowest, "for want of a longer match"))
        else:
            draft = Generator(*shared).invented()
        # Each part was filtered with only the end of the text before it, so check the whole.
        if len(draft.pieces) > FILTER_CONTEXT and not self.content_filter.allows(draft.text):
            raise NothingToSayError
        invented = self.style == "invented"
        return Babble(
            text=draft.text,
            copied_run=0 if invented else state.occurrences().longest_run(draft.tokens),
            like=like,
            seed=self.seed if is_repeatable else None,
            method=self._method(),
            tokens=draft.words if invented else sum(token >= MARKERS for token in draft.tokens),
            stretches=draft.stretches(),
            remarks=tuple(dict.fromkeys(said)),
            about=self.about if self.about and GIVEN in draft.orders else None,
            stock=is_stock,
        )

    def answer_unlike(self, state: ModelState, said: Collection[str]) -> Babble:
        """Answer with a text that has not been said, unless there is nothing else."""
        first = self.answer(state)
        if first.text in said:
            with suppress(NothingToSayError, TooLittleTextError):
                return replace(replace(self, unwanted=said.__contains__).answer(state), seed=None)
        return first

    def _natural(self, state: ModelState, writer: Writer) -> tuple[Draft, list[str]]:
        """Return the text, and remarks on it."""
        for start in self.lines:
            if line := writer.quote(start + 1, self.content_filter):
                return line, []
        spellings, said = (
            topic(state, self.tokenization, self.about, self.content_filter)
            if self.about
            else ({}, [])
        )
        return writer.write(spellings), said + writer.remarks

    def _method(self) -> str:
        if self.style == "invented":
            return method(self.order, "characters", "invented words")
        if self.style == "natural":
            chaos = [] if self.chaos is None else [f"chaos {self.chaos:g}"]
            return method(self.order, self.tokenization, *chaos)
        restarts = ["restarts at a dead end"] * (bool(self.words) and self.estimator == UNSMOOTHED)
        return method(self.order, self.tokenization, self.style, self.estimator, *restarts)
