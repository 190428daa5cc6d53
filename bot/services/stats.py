"""A card of the caller's own style, or of a channel's."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from bot.errors import UntrainedError, UserError
from bot.services.babble import BabbleService
from bot.services.models.author_names import HOW_TO_BE_LEARNED, AuthorNames
from bot.services.models.queries import Answer, CheckedQuery, ModelSpec, Query, QueryService
from bot.services.policy.people import People
from bot.services.policy.voices import unwilling
from bot.storage.identity import author_key
from bot.storage.store import Store
from corpus_engine.charts.stats import stats_chart
from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.ngrams.model import Model
from corpus_engine.options import DEFAULT_ORDER, SEEDS
from corpus_engine.originality import original
from corpus_engine.stats.card import (
    FEWEST_MESSAGES,
    Stats,
    TooFewMessagesError,
    author_stats,
    chat_stats,
)

_TRIES, _LENGTHS = 12, range(20, 141)


@dataclass(frozen=True)
class Card:
    name: str
    stats: Stats
    #: Made up, in their voice.
    line: str | None = None


class Drawn(NamedTuple):
    answer: Answer[Card]
    #: Changes whenever anything on the card may have been forgotten, blocked or withdrawn.
    version: object


class StatsService:
    def __init__(
        self, store: Store, queries: QueryService, babble: BabbleService, author_names: AuthorNames
    ) -> None:
        self._store = store
        self._queries = queries
        self._babble = babble
        self._author_names = author_names

    async def card(self, query: Query, name: str, user_id: int | None) -> Drawn:
        """Describe the caller or, with no user, the channel. There is no card of anyone else."""
        try:
            checked = await self._queries.check(query)
            version = await self._version(checked, user_id)
            people = await self._author_names.people(checked.pool)
            question = partial(self._describe, checked, people, user_id)
            answer = await self._queries.ask_checked(
                checked, ModelSpec(order=DEFAULT_ORDER), question
            )
        except TooFewMessagesError as error:
            raise _too_few(error.missing, user_id) from None
        except (UntrainedError, TooLittleTextError):
            raise _too_few(FEWEST_MESSAGES, user_id) from None
        drawn = await self._queries.illustrate(
            checked.answer(Card(name, *answer.value), is_partial=answer.partial),
            lambda c: stats_chart(c.stats, c.name, c.line),
        )
        return Drawn(drawn, version)

    async def still_stands(self, query: Query, user_id: int | None, drawn: Drawn) -> bool:
        try:
            return drawn.version == await self._version(await self._queries.check(query), user_id)
        except UserError:
            return False

    async def _version(self, checked: CheckedQuery, user_id: int | None) -> object:
        scope = checked.query.scope
        if user_id and await unwilling(self._store, scope, checked.pool, [user_id]):
            raise UserError("This server learns only members who join. Run /privacy join first.")
        settings = await self._store.settings.of(scope)
        return checked.version, settings.blocked, settings.allow_slurs

    def _describe(
        self, checked: CheckedQuery, people: People, user_id: int | None, model: Model, order: int
    ) -> tuple[Stats, str | None]:
        def is_allowed(word: str) -> bool:
            return not (people.is_named_by(word) or checked.censor.forbids(word))

        if not user_id:
            return chat_stats(model, is_allowed), None
        key = author_key(user_id)
        return author_stats(model, key, is_allowed), self._line(checked, model, key)

    def _line(self, checked: CheckedQuery, model: Model, key: str) -> str | None:
        write = partial(
            model.babble, like=key, order=checked.order, forbidden=checked.forbidden, wait=False
        )
        seeds = range(first := secrets.randbelow(SEEDS), first + _TRIES)
        with suppress(EngineError):  # such as that all of it is blocked
            if made := original(write, seeds, lambda made: len(made.text) in _LENGTHS):
                self._babble.prepare(model, made.seed)
                return made.text
        return None


def _too_few(missing: int, user_id: int | None) -> UserError:
    whose = "from you" if user_id else "here"
    advice = f" {HOW_TO_BE_LEARNED}" * bool(user_id and missing == FEWEST_MESSAGES)
    return UserError(
        f"A card takes {FEWEST_MESSAGES} messages, so I need {missing} more {whose}.{advice}"
    )
