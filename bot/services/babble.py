"""Babbling on request, and in answer to a message."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from weakref import WeakSet

from cachetools import TTLCache

from bot.errors import UserError
from bot.services.concurrency.cooldowns import Cooldown
from bot.services.concurrency.workers import Workers
from bot.services.models.author_names import AuthorNames
from bot.services.models.queries import Answer, ModelSpec, Query, QueryService
from bot.services.models.retractions import Generated, Shown, trace
from bot.services.policy.cleaning import conversation_in
from bot.storage.tables.channels import Scope
from corpus_engine.ngrams.model import Model
from corpus_engine.options import UNSMOOTHED, Estimator, Style
from corpus_engine.results import Babble

_SUBJECTS, _SECONDS_FOR_A_SUBJECT = 10_000, 3600


@dataclass(frozen=True)
class BabbleOptions:
    """The options of `Model.babble`."""

    prompt: str = ""
    about: str | None = None
    like: str | None = None
    words: int | None = None
    chaos: float | None = None
    style: Style | None = None
    estimator: Estimator = UNSMOOTHED
    seed: int | None = None
    avoid: tuple[str, ...] = ()


class BabbleService:
    def __init__(
        self,
        queries: QueryService,
        author_names: AuthorNames,
        workers: Workers,
        clock: Callable[[], float],
    ) -> None:
        self._queries = queries
        self._author_names = author_names
        self._workers = workers
        self._preparing = WeakSet[Model]()
        #: What each recent reply was about, by its message's ID.
        self._subjects = TTLCache[int, str](_SUBJECTS, _SECONDS_FOR_A_SUBJECT, clock)
        self._requests = Cooldown(clock, seconds=2, burst=20)
        self._mentions = Cooldown(clock, seconds=10, burst=5)
        self._signs = Cooldown(clock, seconds=10)
        self._interjections = Cooldown(clock, seconds=60)
        self._random = Random()

    async def babble(
        self, user_id: int, query: Query, spec: ModelSpec, options: BabbleOptions
    ) -> tuple[Answer[Babble], Shown]:
        if seconds := self._requests.wait(user_id):
            raise UserError(f"Let me catch my breath. Try again in {math.ceil(seconds)} s.")
        # Only a smoothed model is sampled from counts.
        is_smoothed = options.estimator.smoothing != "none"
        goes_through_the_text = options.style == "textbook" and bool(options.words or options.like)
        is_heavy = is_smoothed or options.style == "invented" or goes_through_the_text
        spec = replace(spec, heavy=is_heavy, counted=is_smoothed)
        name: str | None = None
        runs: list[int] | None = None

        def question(model: Model, *, order: int) -> Babble:
            nonlocal runs
            wait = checked.waits_for_classes(options.seed)
            result = model.babble(
                **vars(options), order=order, forbidden=checked.forbidden, safe=True, wait=wait
            )
            self.prepare(model, result.seed)
            runs = trace(model, result.text, options.prompt)
            return replace(result, like=name or result.like)

        async with self._queries.open(query) as checked:
            if options.like and not checked.reading:
                key = (await self._author_names.find(checked.pool, options.like)).key
                name = (await self._author_names.current(checked.pool, [key]))[key]
                options = replace(options, like=key)
            answer = await self._queries.ask_checked(checked, spec, question)
        return answer, Shown(
            checked.query, checked.version, answer.value.text, Generated(spec, runs)
        )

    def may_answer_mention(self, user_id: int) -> bool:
        return not self._mentions.wait(user_id)

    def may_show_cooldown(self, user_id: int) -> bool:
        return not self._signs.wait(user_id)

    def may_interject(self, channel_id: int, percent: float) -> bool:
        return 100 * self._random.random() < percent and not self._interjections.wait(channel_id)

    async def reply(
        self, scope: Scope, content: str, replied_to: tuple[int, str] | None = None
    ) -> Answer[Babble]:
        """Answer a message, less its spoilers. `replied_to` is the ID and text of the bot's own."""
        message_id, earlier = replied_to or (0, "")
        subject = self._subjects.get(message_id)

        def question(model: Model, *, order: int) -> Babble:
            result = model.reply(
                conversation_in(content),
                earlier=earlier,
                about=subject,
                order=order,
                forbidden=checked.forbidden,
                wait=False,
            )
            self.prepare(model, result.seed)
            return result

        async with self._queries.open(Query(scope)) as checked:
            return await self._queries.ask_checked(checked, ModelSpec(counted=False), question)

    def remember(self, message_id: int, reply: Babble) -> None:
        """Note a reply's subject, which its own words may hide, for whoever answers it."""
        if reply.about:
            self._subjects[message_id] = reply.about

    def prepare(self, model: Model, seed: int | None) -> None:
        """A babble with no seed may have done without word classes. Make them in the background."""
        if seed is None and model not in self._preparing:
            self._preparing.add(model)
            if not self._workers.background.offer(partial(self._make_classes, model)):
                self._preparing.discard(model)

    def _make_classes(self, model: Model) -> None:
        try:
            model.prepare()
        finally:
            self._preparing.discard(model)
