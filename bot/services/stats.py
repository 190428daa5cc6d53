"""A card of the caller's own style, or of a channel's."""

import secrets
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from bot.errors import UntrainedError, UserError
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
    def __init__(self, store: Store, queries: QueryService, author_names: AuthorNames) -> None:
        self._store = store
        self._queries = queries
        self._author_names = author_names

    async def card(self, query: Query, name: str, user_id: int | None) -> Drawn:
        """Describe the caller or, with no user, the channel. There is no card of anyone else."""
        try:
            checked = await self._queries.check(query)
            version = await self._version(checked, user_id)
            people = await self._author_names.people(checked.pool)
            question = partial(_card, checked, people, name, user_id)
            answer = await self._queries.ask_checked(
                checked, ModelSpec(order=DEFAULT_ORDER), question
            )
        except TooFewMessagesError as error:
            raise _too_few(error.missing, user_id) from None
        except (UntrainedError, TooLittleTextError):
            raise _too_few(FEWEST_MESSAGES, user_id) from None
        drawn = await self._queries.illustrate(
            answer, lambda c: stats_chart(c.stats, c.name, c.line)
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


def _card(
    checked: CheckedQuery, people: People, name: str, user_id: int | None, model: Model, order: int
) -> Card:
    def is_allowed(word: str) -> bool:
        return not (people.is_named_by(word) or checked.censor.forbids(word))

    if not user_id:
        return Card(name, chat_stats(model, is_allowed))
    card = Card(name, author_stats(model, author_key(user_id), is_allowed))
    write = partial(
        model.babble, like=author_key(user_id), order=checked.order, forbidden=checked.forbidden
    )
    seed = secrets.randbelow(SEEDS)
    try:
        line = original(write, range(seed, seed + _TRIES), lambda made: len(made.text) in _LENGTHS)
    except EngineError:  # such as that all of it is blocked
        return card
    return replace(card, line=line.text if line else None)


def _too_few(missing: int, user_id: int | None) -> UserError:
    whose = "from you" if user_id else "here"
    advice = f" {HOW_TO_BE_LEARNED}" * bool(user_id and missing == FEWEST_MESSAGES)
    return UserError(
        f"A card takes {FEWEST_MESSAGES} messages, so I need {missing} more {whose}.{advice}"
    )
