"""The questions that any member can ask of a channel's models."""

from functools import partial

from bot.errors import UntrainedError
from bot.services.authorship import Authorship
from bot.services.cache import ModelCache
from bot.services.language import Language
from bot.services.workers import Workers
from bot.storage.sources import Scope
from bot.storage.store import Store
from corpus_engine.errors import TooFewAuthorsError
from corpus_engine.names import find_name
from corpus_engine.options import DEFAULT_ORDER
from corpus_engine.results import Attribution, Babble, Perplexity


class Queries:
    """Each checks what it can before it loads a model, so a refusal never waits for a load."""

    def __init__(self, store: Store, cache: ModelCache, workers: Workers) -> None:
        self._store = store
        self._cache = cache
        self._workers = workers

    async def babble(
        self,
        scope: Scope,
        prompt: str,
        *,
        words: int | None,
        order: int,
        like: str | None,
        seed: int | None,
    ) -> Babble:
        await self._require_training(scope)
        if like is not None:
            authors = await self.authors(scope)
            like = await self._workers.run(partial(find_name, like, authors, "author"))
        async with self._cache.use(Language, scope.channel_id) as language:
            babble = language.model.babble
            return await self._workers.run(
                partial(babble, prompt, words=words, order=order, like=like, seed=seed)
            )

    async def perplexity(self, scope: Scope, text: str | None, order: int) -> Perplexity:
        """Score a text or, with none, the model's held-out part."""
        await self._require_training(scope)
        async with self._cache.use(Language, scope.channel_id) as language:
            model = language.model
            score = model.held_out_perplexity if text is None else partial(model.perplexity, text)
            recounts = text is None or order > DEFAULT_ORDER
            return await self._workers.run(partial(score, order=order), language.size * recounts)

    async def whowrote(self, scope: Scope, text: str) -> Attribution:
        await self._require_training(scope)
        if len(authors := await self._store.sources.authors(scope.channel_id, limit=2)) < 2:
            raise TooFewAuthorsError(authors)
        async with self._cache.use(Authorship, scope.channel_id) as authorship:
            return await self._workers.run(partial(authorship.model.rank, text))

    async def authors(self, scope: Scope) -> list[str]:
        return await self._store.sources.authors(scope.channel_id)

    async def _require_training(self, scope: Scope) -> None:
        if not await self._store.sources.any_ready(scope.channel_id):
            raise UntrainedError
