"""Guessing who wrote a text, and comparing ways of guessing."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from bot.errors import UserError
from bot.services.concurrency.workers import HEAVY, Workers
from bot.services.models.author_model import CachedAuthorModel
from bot.services.models.author_names import AuthorNames
from bot.services.models.cache import ModelCache
from bot.services.models.queries import Answer, Query, QueryService
from bot.services.models.sample import SAMPLE_DOCUMENTS, Sample
from bot.storage.tables.channels import Pool
from bot.storage.tables.documents import Page
from corpus_engine.authors.comparison import compare_methods
from corpus_engine.authors.model import AuthorModel
from corpus_engine.authors.results import Attribution, AuthorComparison, Method, Record
from corpus_engine.authors.scoring import needs_layer
from corpus_engine.document import Document
from corpus_engine.errors import TooFewAuthorsError
from corpus_engine.progress import Meter
from corpus_engine.readers.reading import Reading

_Value = TypeVar("_Value")
_SHOWN = 5


@dataclass(frozen=True)
class Guess:
    #: With only the leading candidates, out of `candidates`.
    attribution: Attribution
    candidates: int
    #: How the default method does on this text's held-out documents.
    record: Record | None


class WhoWroteService:
    def __init__(
        self, queries: QueryService, cache: ModelCache, workers: Workers, author_names: AuthorNames
    ) -> None:
        self._queries = queries
        self._cache = cache
        self._workers = workers
        self._author_names = author_names

    async def whowrote(
        self, query: Query, text: str, method: Method = "style", message_id: int | None = None
    ) -> Answer[Guess]:
        rank = partial(
            AuthorModel.rank, text=text, method=method, id=str(message_id) if message_id else None
        )

        def of_a_file(reading: Reading) -> Answer[Guess]:
            documents, is_partial = _sample_of(reading)
            found = rank(model := AuthorModel(documents))
            record = model.held_out_accuracy() if method == "style" else None
            return checked.answer(_leaders(found, record), is_partial=is_partial)

        async def prepare(cached: CachedAuthorModel) -> Callable[[], Awaitable[Guess]]:
            """Fitting and testing take seconds, so they wait until the model is given back."""
            model, size, test = (
                cached.model,
                cached.size * needs_layer(text, method),
                cached.tester(),
            )

            async def guess() -> Guess:
                found = await self._workers.run(partial(rank, model), size)
                return _leaders(found, await test() if method == "style" else None)

            return guess

        async with self._queries.open(query) as checked:
            if reading := checked.reading:
                return await self._workers.run(partial(of_a_file, reading), reading.size)
            guess, is_partial = await self.with_model(checked.pool, prepare)
            with _explaining_the_sample():
                result = await guess()
            self._cache.recount(CachedAuthorModel, checked.pool)
        ranking = result.attribution.ranking
        names = await self._author_names.current(checked.pool, [item.author for item in ranking])
        named = [replace(item, author=names[item.author]) for item in ranking]
        result = replace(result, attribution=replace(result.attribution, ranking=named))
        return checked.answer(result, is_partial=is_partial)

    async def compare(self, query: Query, method: Method, meter: Meter) -> Answer[AuthorComparison]:
        async def held(cached: CachedAuthorModel) -> list[Document]:
            return list(cached.documents.values())

        async with self._queries.open(query) as checked:
            if reading := checked.reading:
                sampling = partial(_sample_of, reading)
                documents, is_partial = await self._workers.run(sampling, reading.size)
            else:
                documents, is_partial = await self.with_model(checked.pool, held)
            work = partial(compare_methods, documents, method=method, meter=meter)
            async with self._queries.turn(HEAVY):
                result = await self._workers.run(work, HEAVY)
        if not reading:
            names = await self._author_names.current(checked.pool, result.authors)
            result = replace(result, authors=list(names.values()))
        return checked.answer(result, is_partial=is_partial or result.partial)

    async def with_model(
        self, pool: Pool, work: Callable[[CachedAuthorModel], Awaitable[_Value]]
    ) -> tuple[_Value, bool]:
        """Lend a channel's model. Also return whether it had to leave some text out."""
        if len(names := (await self._author_names.people(pool)).by_name) < 2:
            raise TooFewAuthorsError(list(names))
        with _explaining_the_sample():
            async with self._cache.use(CachedAuthorModel, pool) as cached:
                return await work(cached), cached.partial


@contextmanager
def _explaining_the_sample() -> Iterator[None]:
    try:
        yield
    except TooFewAuthorsError:
        raise UserError(
            f"I guess from the newest {SAMPLE_DOCUMENTS:,} messages at most, and one person "
            "wrote all of those. Train some newer text by someone else."
        ) from None


def _leaders(found: Attribution, record: Record | None) -> Guess:
    return Guess(replace(found, ranking=found.ranking[:_SHOWN]), len(found.ranking), record)


def _sample_of(reading: Reading) -> tuple[list[Document], bool]:
    sample = Sample()
    sample.add(Page(list(range(len(reading.documents))), reading.documents))
    chosen, is_partial = sample.chosen()
    return list(chosen.values()), is_partial
