"""Babbling on request, and in answer to a message."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from bot.errors import UserError
from bot.services.concurrency.cooldowns import Cooldown
from bot.services.models.author_names import Naming
from bot.services.models.queries import Answer, Needs, Queries, Subject
from bot.services.models.retractions import Generated, Retractions, Shown, trace
from bot.services.policy.cleaning import conversation_in
from bot.storage.tables.channels import Scope
from corpus_engine.ngrams.model import Model
from corpus_engine.options import UNSMOOTHED, Estimator, Style
from corpus_engine.results import Babble


@dataclass(frozen=True)
class Wish:
    """The options of `Model.babble`."""

    prompt: str = ""
    about: str | None = None
    like: str | None = None
    words: int | None = None
    chaos: float | None = None
    style: Style | None = None
    estimator: Estimator = UNSMOOTHED
    seed: int | None = None


class Babbling:
    def __init__(
        self, queries: Queries, naming: Naming, retractions: Retractions, clock: Callable[[], float]
    ) -> None:
        self._queries = queries
        self._naming = naming
        self._retractions = retractions
        self._requests = Cooldown(clock, seconds=2, burst=20)
        self._mentions = Cooldown(clock, seconds=10, burst=5)
        self._interjections = Cooldown(clock, seconds=60)
        self._random = Random()

    async def babble(
        self, user_id: int, subject: Subject, needs: Needs, wish: Wish
    ) -> tuple[Answer[Babble], Shown]:
        if seconds := self._requests.wait(user_id):
            raise UserError(f"Let me catch my breath. Try again in {math.ceil(seconds)} s.")
        async with self._queries.room_for(subject):
            return await self._babble(subject, needs, wish)

    async def _babble(
        self, subject: Subject, needs: Needs, wish: Wish
    ) -> tuple[Answer[Babble], Shown]:
        # Only a smoothed model is sampled from counts.
        is_smoothed = wish.estimator.smoothing != "none"
        goes_through_the_text = wish.style == "textbook" and bool(wish.words or wish.like)
        is_heavy = is_smoothed or wish.style == "invented" or goes_through_the_text
        needs = replace(needs, heavy=is_heavy, counted=is_smoothed)
        version = await self._retractions.version(subject)
        checked, name = await self._queries.check(subject), None
        if wish.like and not checked.reading:
            key = (await self._naming.find(subject.scope, wish.like)).key
            name = (await self._naming.current(subject.scope, [key]))[key]
            wish = replace(wish, like=key)

        runs: list[int] | None = None

        def question(model: Model) -> Babble:
            nonlocal runs
            result = model.babble(**vars(wish), forbidden=checked.forbidden, safe=True)
            runs = trace(model, result.text, wish.prompt)
            return replace(result, like=name or result.like)

        answer = await self._queries.ask_checked(checked, needs, question)
        return answer, Shown(subject, answer.value.text, version, Generated(needs, runs))

    def may_answer_mention(self, user_id: int) -> bool:
        return not self._mentions.wait(user_id)

    def feels_like_it(self, channel_id: int, percent: float) -> bool:
        return 100 * self._random.random() < percent and not self._interjections.wait(channel_id)

    async def answer(self, scope: Scope, content: str) -> Answer[Babble]:
        """Say something about a message's most distinctive word, which is never a spoiler."""
        checked = await self._queries.check(Subject(scope))

        def question(model: Model) -> Babble:
            topic = model.keyword(conversation_in(content), forbidden=checked.forbidden)
            return model.babble(about=topic, forbidden=checked.forbidden, safe=True)

        return await self._queries.ask_checked(checked, Needs(counted=False), question)
