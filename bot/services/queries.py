"""The questions that any member can ask: of a channel, of a library corpus or of an upload."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from bot.errors import UntrainedError, UserError
from bot.services.authorship import SAMPLE_DOCUMENTS, Authorship, Sample
from bot.services.cache import ModelCache
from bot.services.derived import Derived, character_limit
from bot.services.files import Files, Upload
from bot.services.language import Language
from bot.services.workers import Workers
from bot.storage.sources import Scope
from bot.storage.store import Store
from corpus_engine.authors.results import Attribution
from corpus_engine.chart import Chart
from corpus_engine.document import newest
from corpus_engine.errors import TooFewAuthorsError
from corpus_engine.names import find_name
from corpus_engine.ngrams.model import Model
from corpus_engine.options import DEFAULT_ORDER, Tokenization
from corpus_engine.readers.reading import Reading

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Subject:
    """The text that a question is about. A corpus or a file is used once, and never stored."""

    scope: Scope
    corpus: str | None = None
    file: Upload | None = None


@dataclass(frozen=True)
class Needs:
    """What a question takes of a model."""

    tokenization: Tokenization = Tokenization()
    #: The order that has to be counted.
    order: int = DEFAULT_ORDER
    #: Whether the work grows with the size of the model.
    heavy: bool = False
    author: str | None = None


@dataclass(frozen=True)
class Answer(Generic[_Value]):
    value: _Value
    #: The name of the corpus or file, if it was not about the channel.
    origin: str | None = None
    partial: bool = False
    chart: Chart | None = None
    #: Whether it draws on an exported chat that nobody agreed to share here.
    private: bool = False


class Queries:
    """Each checks what it can before it loads a model, so a refusal never waits for a load."""

    def __init__(self, store: Store, cache: ModelCache, workers: Workers, files: Files) -> None:
        self._store = store
        self._cache = cache
        self._workers = workers
        self._files = files

    async def ask(
        self, subject: Subject, needs: Needs, question: Callable[[Model], _Value]
    ) -> Answer[_Value]:
        tokenization, channel_id = needs.tokenization, subject.scope.channel_id
        tokenization.check_order(needs.order)
        if reading := await self._text_of(subject):
            once = partial(_ask_once, reading, tokenization, question)
            return await self._workers.run(once, reading.size)
        if needs.author is not None:
            authors = await self.authors(subject.scope)
            await self._workers.run(partial(find_name, needs.author, authors, "author"))
        is_kept = tokenization == Tokenization() and needs.order <= DEFAULT_ORDER
        use = self._cache.use
        lent = use(Language, channel_id) if is_kept else use(Derived, channel_id, tokenization)
        async with lent as resident:
            size = resident.size if needs.heavy or not is_kept else 0
            value = await self._workers.run(partial(question, resident.model), size)
            return Answer(value, partial=resident.partial)

    async def whowrote(self, subject: Subject, text: str) -> Answer[Attribution]:
        if reading := await self._text_of(subject):
            return await self._workers.run(partial(_rank_once, reading, text), reading.size)
        channel_id = subject.scope.channel_id
        if len(authors := await self._store.sources.authors(channel_id, limit=2)) < 2:
            raise TooFewAuthorsError(authors)
        async with self._cache.use(Authorship, channel_id) as authorship:
            with suppress(TooFewAuthorsError):
                ranking = await self._workers.run(partial(authorship.model.rank, text))
                return Answer(ranking, partial=authorship.partial)
        raise UserError(
            f"I guess from the newest {SAMPLE_DOCUMENTS:,} messages at most, and one person wrote "
            "all of those. Train some newer text by someone else."
        )

    async def authors(self, scope: Scope) -> list[str]:
        return await self._store.sources.authors(scope.channel_id)

    async def compute(self, work: Callable[[], _Value]) -> Answer[_Value]:
        """Answer a question that needs no model."""
        return Answer(await self._workers.run(work))

    async def illustrate(
        self, answer: Answer[_Value], draw: Callable[[_Value], Chart]
    ) -> Answer[_Value]:
        return replace(answer, chart=await self._workers.draw(partial(draw, answer.value)))

    async def _text_of(self, subject: Subject) -> Reading | None:
        """Return the corpus or file, or None for a channel that has been trained."""
        if subject.corpus and subject.file:
            raise UserError("Choose a corpus or a file, but not both.")
        if subject.corpus:
            return await self._files.library(subject.corpus)
        if subject.file:
            return await self._files.upload(subject.file)
        if not await self._store.sources.any_ready(subject.scope.channel_id):
            raise UntrainedError
        return None


def _ask_once(
    reading: Reading, tokenization: Tokenization, question: Callable[[Model], _Value]
) -> Answer[_Value]:
    model, limit = Model(tokens=tokenization), character_limit(tokenization)
    model.learn(newest(reading.documents, limit))
    return Answer(question(model), reading.name, reading.size > limit, private=reading.is_chat)


def _rank_once(reading: Reading, text: str) -> Answer[Attribution]:
    sample = Sample()
    sample.add(reading.documents)
    model, is_partial = sample.model()
    return Answer(model.rank(text), reading.name, is_partial, private=reading.is_chat)
