"""Making up an exchange between two of a channel's authors."""

from dataclasses import dataclass, replace
from itertools import islice

from bot.errors import UserError
from bot.services.babble import BabbleService
from bot.services.models.author_names import AuthorNames
from bot.services.models.queries import Answer, CheckedQuery, ModelSpec, Query, QueryService
from bot.services.policy.voices import unwilling
from bot.storage.store import Store
from corpus_engine.dialogue import REGULARS, Dialogue, Line, dialogue
from corpus_engine.ngrams.model import Model
from corpus_engine.options import DEFAULT_TURNS

_SPEC = ModelSpec(counted=False)


@dataclass(frozen=True)
class DialogueOptions:
    first: str | None = None
    second: str | None = None
    about: str | None = None
    turns: int = DEFAULT_TURNS
    seed: int | None = None


class DialogueService:
    def __init__(
        self, store: Store, queries: QueryService, babble: BabbleService, author_names: AuthorNames
    ) -> None:
        self._store = store
        self._queries = queries
        self._babble = babble
        self._author_names = author_names

    async def dialogue(self, query: Query, options: DialogueOptions) -> Answer[Dialogue]:
        cast: dict[str, int] | None = None

        def question(model: Model, *, order: int) -> Dialogue:
            result = dialogue(
                model,
                **vars(options),
                order=order,
                forbidden=checked.forbidden,
                cast=cast,
                wait=checked.waits_for_classes(options.seed),
            )
            self._babble.prepare(model, result.seed)
            return result

        async with self._queries.open(query) as checked:
            if checked.reading:
                return await self._queries.ask_checked(checked, _SPEC, question)
            first, second = [await self._key(checked, n) for n in (options.first, options.second)]
            options, cast = replace(options, first=first, second=second), await self._cast(checked)
            answer = await self._queries.ask_checked(checked, _SPEC, question)
        lines = answer.value.lines
        names = await self._author_names.current(checked.pool, {line.author for line in lines})
        named = checked.censor.masked([Line(names[line.author], line.text) for line in lines])
        return replace(answer, value=replace(answer.value, lines=named))

    async def _key(self, checked: CheckedQuery, typed: str | None) -> str | None:
        if not typed:
            return None
        author = await self._author_names.find(checked.pool, typed)
        if await unwilling(self._store, checked.query.scope, checked.pool, [author.who]):
            raise UserError("I give lines only to members who have run /privacy join.")
        return author.key

    async def _cast(self, checked: CheckedQuery) -> dict[str, int]:
        """The most active who may speak, with enough to spare for those who may not."""
        people = await self._author_names.people(checked.pool)
        active = list(islice(people.by_key.values(), 3 * REGULARS))
        out = await unwilling(
            self._store, checked.query.scope, checked.pool, [a.who for a in active]
        )
        return {
            author.key: author.documents
            for author in active
            if author.who not in out and not checked.censor.forbids(author.name)
        }
