"""The questions that any member can ask: of a channel, of a library corpus or of an upload."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, Protocol, TypeVar

from bot.errors import UntrainedError, UserError
from bot.services.concurrency.fairness import FairSemaphore
from bot.services.concurrency.workers import BULK_BYTES, Workers
from bot.services.ingest.files import Files, Upload, reading_slots
from bot.services.ingest.inbox import Inbox
from bot.services.ingest.planner import require_some
from bot.services.models.cache import ModelCache
from bot.services.models.channel_model import ChannelModel
from bot.services.models.derived_model import DerivedModel
from bot.services.models.pools import Pools, Reach, Selection
from bot.services.models.text_limit import TextLimit
from bot.services.policy.admission import kind_of, policy_of
from bot.services.policy.censor import Censor
from bot.storage.store import Store
from bot.storage.tables.channels import Pool, Scope
from corpus_engine.chart import Chart
from corpus_engine.ngrams.model import Model
from corpus_engine.options import DEFAULT_ORDER, Tokenization
from corpus_engine.readers.reading import Reading, with_unique_names
from corpus_engine.time_limit import time_limit

_Value = TypeVar("_Value")
_Result = TypeVar("_Result", covariant=True)
#: Of processor time: several times what the costliest question takes on ordinary text.
SECONDS_FOR_A_QUESTION = 20


class Question(Protocol[_Result]):
    """Runs on a worker. `order` is the one that was asked for, or else the channel's."""

    def __call__(self, model: Model, /, *, order: int) -> _Result: ...


@dataclass(frozen=True)
class Query:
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
    #: None leaves it to how much the channel has of its own.
    reach: Reach | None = None


@dataclass(frozen=True)
class ModelSpec:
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
    #: Set if it draws on other channels.
    pooled: Selection | None = None


@dataclass(frozen=True)
class CheckedQuery:
    """A query that has been checked, with its server's and channel's settings."""

    query: Query
    selection: Selection
    #: Changes whenever what is asked about may have lost text.
    version: object
    #: The corpus or file, or None for a channel.
    reading: Reading | None
    censor: Censor
    order: int

    @property
    def pool(self) -> Pool:
        return self.selection.pool

    @property
    def forbidden(self) -> Callable[[str], bool] | None:
        return self.censor.forbids if self.censor else None

    def waits_for_classes(self, seed: int | None) -> bool:
        """A seed must give the same text every time, and a file's model is not used again."""
        return seed is not None or bool(self.reading)

    def answer(self, value: _Value, *, is_partial: bool = False) -> Answer[_Value]:
        origin = self.reading.name if self.reading else self.query.elsewhere
        pooled = self.selection if self.pool.is_conversation else None
        private = self.query.private or bool(self.reading and self.reading.is_chat)
        return self.censor.masked(Answer(value, origin, is_partial, private=private, pooled=pooled))


class QueryService:
    """Each checks what it can before it loads a model, so a refusal never waits for a load."""

    def __init__(
        self,
        store: Store,
        cache: ModelCache,
        workers: Workers,
        files: Files,
        inbox: Inbox,
        pools: Pools,
    ) -> None:
        self._store = store
        self._cache = cache
        self._workers = workers
        self._files = files
        self._inbox = inbox
        self._pools = pools
        self._readings = reading_slots()
        self._costly = FairSemaphore(total=2, per_server=1)

    async def ask(
        self, query: Query, spec: ModelSpec, question: Question[_Value]
    ) -> Answer[_Value]:
        async with self.open(query) as checked:
            return await self.ask_checked(checked, spec, question)

    @asynccontextmanager
    async def open(self, query: Query) -> AsyncIterator[CheckedQuery]:
        """Check a query. A corpus or a file is read, and holds one of a few slots meanwhile."""
        checked = await self.check(query)
        if query.corpus or query.file:
            async with self._readings.slot():
                yield replace(checked, reading=await self._read(query))
        else:
            yield checked

    async def check(self, query: Query) -> CheckedQuery:
        """Refuse a query, or else choose its model. No corpus or file is read."""
        checked = await self._screened(query)
        if query.corpus or query.file:  # which are filtered each time that they are read
            blocked = (await self._store.settings.of(query.scope)).blocked
            return replace(checked, version=(blocked, await self._store.tombstones.last_id()))
        await self._inbox.before_working(query.scope.guild_id)
        pool = (selection := await self._pools.select(query.scope, query.reach)).pool
        await self._inbox.require_changes_stored(pool)
        if not (pool.is_conversation or await self._store.sources.ready(pool.channel_ids[0], 1)):
            if query.elsewhere:
                raise UserError(f"I haven't learned anything in {query.elsewhere} yet.")
            raise UntrainedError
        return replace(
            checked,
            query=replace(query, reach="server" if pool.is_conversation else "channel"),
            selection=selection,
            version=(pool, (await self._store.channels.state(pool)).forgettings),
        )

    async def ask_checked(
        self, checked: CheckedQuery, spec: ModelSpec, question: Question[_Value]
    ) -> Answer[_Value]:
        tokenization, pool = spec.tokenization, checked.pool
        order = tokenization.check_order(spec.order or checked.order)

        limit = TextLimit.of(tokenization, order if spec.counted or spec.heavy else DEFAULT_ORDER)

        def answer(model: Model, is_partial: bool = False) -> Answer[_Value]:
            with time_limit(SECONDS_FOR_A_QUESTION):
                return checked.answer(question(model, order=order), is_partial=is_partial)

        run, use = self._workers.run, self._cache.use
        if reading := checked.reading:
            async with self.turn(cost := limit.cost(reading.size)):
                self._make_room(cost)
                return await run(lambda: answer(*limit.model_of({"": reading.documents})), cost)
        is_usual = tokenization == Tokenization() and (order <= DEFAULT_ORDER or not spec.counted)
        if is_usual and not spec.heavy:
            async with use(ChannelModel, pool) as cached:
                return await run(partial(answer, cached.model))
        sources = await self._store.sources.of_pool(pool)
        async with self.turn(cost := limit.cost(sum(source.bytes for source in sources))):
            if is_usual and limit.may_hold(sources):
                async with use(ChannelModel, pool) as cached:
                    if cached.model.token_count <= limit.tokens:
                        self._make_room(cost)
                        return await run(partial(answer, cached.model), cost)
            async with use(DerivedModel, pool, limit) as derived:
                return await run(partial(answer, derived.model, derived.partial), cost)

    async def compute(self, query: Query, work: Callable[[], _Value]) -> Answer[_Value]:
        """Answer a question that needs no model."""
        checked = await self._screened(query)
        return await self._workers.run(lambda: checked.answer(work()))

    async def illustrate(
        self, answer: Answer[_Value], draw: Callable[[_Value], Chart]
    ) -> Answer[_Value]:
        return replace(answer, chart=await self._workers.draw(partial(draw, answer.value)))

    async def _read(self, query: Query) -> Reading:
        if query.file:
            reading = await self._files.for_question(query.file)
        else:
            reading = await self._files.library(query.corpus or "")
        policy = await policy_of(self._store, query.scope)
        admit = partial(policy.admitted, reading, kind_of(reading) if query.file else "library")
        [admitted] = await self._workers.run(lambda: with_unique_names([admit()]), reading.size)
        require_some(admitted)
        return admitted

    def turn(self, cost: int) -> AbstractAsyncContextManager[None]:
        """Costly questions wait their turn before they build a model, or lock one."""
        return self._costly.slot() if cost > BULK_BYTES else nullcontext()

    def _make_room(self, cost: int) -> None:
        if cost > BULK_BYTES:
            self._cache.trim_derived()

    async def _screened(self, query: Query) -> CheckedQuery:
        settings = await self._store.settings.of(query.scope)
        censor = Censor(settings)
        censor.check_typed(query.typed)
        return CheckedQuery(
            query,
            Selection(Pool.of(query.scope)),
            None,
            None,
            censor,
            settings.order or DEFAULT_ORDER,
        )
