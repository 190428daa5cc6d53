"""The questions that any member can ask: of a channel, of a library corpus or of an upload."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from bot.errors import UntrainedError, UserError
from bot.services.concurrency.fairness import FairSemaphore
from bot.services.concurrency.workers import BULK_BYTES, Workers
from bot.services.ingest.files import Files, Upload, reading_slots
from bot.services.ingest.inbox import Inbox
from bot.services.ingest.planner import require_some
from bot.services.models.cache import ModelCache
from bot.services.models.channel_model import Language
from bot.services.models.derived_model import Derived
from bot.services.models.text_limit import TextLimit
from bot.services.policy.admission import kind_of, policy_of
from bot.services.policy.censor import Censor
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from corpus_engine.chart import Chart
from corpus_engine.ngrams.model import Model
from corpus_engine.options import DEFAULT_ORDER, Tokenization
from corpus_engine.readers.reading import Reading, with_unique_names
from corpus_engine.time_limit import time_limit

_Value = TypeVar("_Value")
#: Of processor time: several times what the costliest question takes on ordinary text.
SECONDS_FOR_A_QUESTION = 20


@dataclass(frozen=True)
class Subject:
    """The text that a question is about. A corpus or a file is used once, and never stored."""

    scope: Scope
    corpus: str | None = None
    file: Upload | None = None
    #: Whether only the member who asked may see the answer.
    private: bool = False
    #: What they typed, which the answer may repeat.
    typed: str = ""
    #: The channel's name, if it is not the one that they are in.
    elsewhere: str | None = None


@dataclass(frozen=True)
class Needs:
    """What a question takes of a model."""

    tokenization: Tokenization = Tokenization()
    #: None is the channel's own.
    order: int | None = None
    #: Whether the work grows with the size of the model.
    heavy: bool = False
    #: Whether n-grams of that order have to be counted.
    counted: bool = True


@dataclass(frozen=True)
class Answer(Generic[_Value]):
    value: _Value
    #: The name of the corpus, file or channel, if it was not about the caller's own.
    origin: str | None = None
    partial: bool = False
    chart: Chart | None = None
    #: Whether it draws on a channel or an exported chat that not everyone here may read.
    private: bool = False


@dataclass(frozen=True)
class CheckedSubject:
    """A subject that has been checked, with its server's and channel's settings."""

    subject: Subject
    #: The corpus or file, or None for a channel.
    reading: Reading | None
    censor: Censor
    order: int

    @property
    def forbidden(self) -> Callable[[str], bool] | None:
        return self.censor.forbids if self.censor else None

    def answer(self, value: _Value, *, is_partial: bool = False) -> Answer[_Value]:
        origin = self.reading.name if self.reading else self.subject.elsewhere
        private = self.subject.private or bool(self.reading and self.reading.is_chat)
        return self.censor.masked(Answer(value, origin, is_partial, private=private))


class Queries:
    """Each checks what it can before it loads a model, so a refusal never waits for a load."""

    def __init__(
        self, store: Store, cache: ModelCache, workers: Workers, files: Files, inbox: Inbox
    ) -> None:
        self._store = store
        self._cache = cache
        self._workers = workers
        self._files = files
        self._inbox = inbox
        self._readings = reading_slots()
        self._costly = FairSemaphore(total=2, per_server=1)

    def room_for(self, subject: Subject) -> AbstractAsyncContextManager[None]:
        """Hold this from `check` to the answer: the cache does not count a corpus or a file."""
        return self._readings.slot() if subject.corpus or subject.file else nullcontext()

    async def ask(
        self, subject: Subject, needs: Needs, question: Callable[[Model], _Value]
    ) -> Answer[_Value]:
        async with self.room_for(subject):
            return await self.ask_checked(await self.check(subject), needs, question)

    async def check(self, subject: Subject) -> CheckedSubject:
        checked = await self._screened(subject)
        if subject.corpus:
            reading = await self._files.library(subject.corpus)
        elif subject.file:
            reading = await self._files.for_question(subject.file)
        else:
            await self._inbox.before_answering(subject.scope.channel_id)
            if not await self._store.sources.ready(subject.scope.channel_id, limit=1):
                if subject.elsewhere:
                    raise UserError(f"I haven't learned anything in {subject.elsewhere} yet.")
                raise UntrainedError
            return checked
        policy = await policy_of(self._store, subject.scope)
        admit = partial(policy.admitted, reading, "library" if subject.corpus else kind_of(reading))
        [admitted] = await self._workers.run(lambda: with_unique_names([admit()]), reading.size)
        require_some(admitted)
        return replace(checked, reading=admitted)

    async def ask_checked(
        self, checked: CheckedSubject, needs: Needs, question: Callable[[Model], _Value]
    ) -> Answer[_Value]:
        """Ask a question of a model whose own order is the one that is wanted."""
        tokenization, channel_id = needs.tokenization, checked.subject.scope.channel_id
        order = tokenization.check_order(needs.order or checked.order)

        limit = TextLimit.of(tokenization, order if needs.counted or needs.heavy else DEFAULT_ORDER)

        def answer(model: Model, is_partial: bool = False) -> Answer[_Value]:
            usual, model.order = model.order, order
            try:
                with time_limit(SECONDS_FOR_A_QUESTION):
                    return checked.answer(question(model), is_partial=is_partial)
            finally:
                model.order = usual

        run, use = self._workers.run, self._cache.use
        if reading := checked.reading:
            async with self._turn(cost := limit.cost(reading.size)):
                self._make_room(cost)
                return await run(lambda: answer(*limit.model_of({"": reading.documents})), cost)
        is_usual = tokenization == Tokenization() and (order <= DEFAULT_ORDER or not needs.counted)
        if is_usual and not needs.heavy:
            async with use(Language, channel_id) as language:
                return await run(partial(answer, language.model))
        sources = await self._store.sources.ready(channel_id)
        async with self._turn(cost := limit.cost(sum(source.bytes for source in sources))):
            if is_usual and limit.may_hold(sources):
                async with use(Language, channel_id) as language:
                    if language.model.token_count <= limit.tokens:
                        self._make_room(cost)
                        return await run(partial(answer, language.model), cost)
            async with use(Derived, channel_id, limit) as derived:
                return await run(partial(answer, derived.model, derived.partial), cost)

    async def compute(self, subject: Subject, work: Callable[[], _Value]) -> Answer[_Value]:
        """Answer a question that needs no model."""
        checked = await self._screened(subject)
        return await self._workers.run(lambda: checked.answer(work()))

    async def illustrate(
        self, answer: Answer[_Value], draw: Callable[[_Value], Chart]
    ) -> Answer[_Value]:
        return replace(answer, chart=await self._workers.draw(partial(draw, answer.value)))

    def _turn(self, cost: int) -> AbstractAsyncContextManager[None]:
        """Costly questions wait their turn before they build a model, or lock one."""
        return self._costly.slot() if cost > BULK_BYTES else nullcontext()

    def _make_room(self, cost: int) -> None:
        if cost > BULK_BYTES:
            self._cache.trim_derived()

    async def _screened(self, subject: Subject) -> CheckedSubject:
        chosen = await self._store.preferences.of(subject.scope)
        censor = Censor(chosen)
        censor.check_typed(subject.typed)
        return CheckedSubject(subject, None, censor, chosen.order or DEFAULT_ORDER)
