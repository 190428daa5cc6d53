"""Whether text that the bot has shown may be shown again, after a forget, a block or a lock."""

from dataclasses import dataclass
from operator import ge
from typing import NamedTuple

from bot.errors import UserError
from bot.services.models.queries import ModelSpec, Query, QueryService
from bot.storage.store import Store
from corpus_engine.errors import EngineError
from corpus_engine.ngrams.model import Model
from corpus_engine.options import MAX_CHARACTER_ORDER
from corpus_engine.text.stream import END, START

# No shorter than any n-gram. It bounds the work on a text that repeats itself.
_LONGEST_RUN = MAX_CHARACTER_ORDER


class Generated(NamedTuple):
    """What a generated text took from its model."""

    spec: ModelSpec
    #: From `trace`.
    runs: list[int] | None


@dataclass(frozen=True)
class Shown:
    #: As it was checked before the text was chosen.
    query: Query
    version: object
    text: str
    #: The row of a real document, or else how the text was generated.
    origin: int | Generated


def support(model: Model, text: str) -> list[int]:
    """Return, for each token, the length of the longest learned run of the text that ends at it."""
    runs, window = [], list[int]()
    with model.open() as state:
        tokens = state.corpus.vocabulary.translate(model.encode(text), add=False).tolist()
        for token in tokens:
            if token in (START, END):
                window = []
                continue
            window = [*window, token][-_LONGEST_RUN:]
            while window and state.occurrences().longest_run(window) < len(window):
                del window[0]
            runs.append(len(window))
    return runs


def trace(model: Model, text: str, prompt: str = "") -> list[int] | None:
    """Return `support`, or None if a word was invented, which any learned one may have shaped."""
    runs = support(model, text)
    is_traceable = runs.count(0) <= (support(model, prompt).count(0) if prompt else 0)
    return runs if is_traceable else None


class Retractions:
    def __init__(self, store: Store, queries: QueryService) -> None:
        self._store = store
        self._queries = queries

    async def is_retracted(self, shown: Shown) -> bool:
        """Generated text stands while every run of it that was learned still is."""
        query, origin = shown.query, shown.origin
        try:
            checked = await self._queries.check(query)
            if checked.censor.forbids(shown.text):
                return True
            if checked.version == shown.version:
                return False
            if isinstance(origin, int):
                return not await self._store.documents.holds(checked.pool, origin)
            if origin.runs is None:
                return True
            now = await self._queries.ask(
                query, origin.spec, lambda model, order: support(model, shown.text)
            )
        except (UserError, EngineError):  # such as that nothing is left
            return True
        return not all(map(ge, now.value, origin.runs))
