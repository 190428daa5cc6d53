"""Setting quiz questions, and finding their text again."""

import math
import re
import secrets
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Literal

from cachetools import TTLCache

from bot.errors import UserError
from bot.services.babble import BabbleService
from bot.services.concurrency.workers import Workers
from bot.services.models.author_model import CachedAuthorModel
from bot.services.models.author_names import AuthorNames
from bot.services.models.queries import Answer, CheckedQuery, ModelSpec, Query, QueryService
from bot.services.models.retractions import Generated, Retractions, Shown, trace
from bot.services.policy.cleaning import conversation_in
from bot.services.policy.people import People
from bot.services.quiz_messages import Draw, Message, QuizMessages, has_name, is_fair
from bot.services.whowrote import WhoWroteService
from bot.storage.identity import author_key
from bot.storage.store import Store
from bot.storage.tables.rounds import Round
from corpus_engine.authors.results import Candidate
from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.ngrams.model import Model
from corpus_engine.options import SEEDS
from corpus_engine.originality import original

Game = Literal["Who said it?", "Human or bot?"]

_CHOICES = 4
#: How many messages are looked at for one question, and how many lines are made up for one.
_TRIES, _BABBLES = 12, 40
#: An author with fewer messages is no choice, where others have this many.
_REGULAR = 10
_SECONDS_FOR_A_LINE = 3600
_SPEC = ModelSpec(counted=False)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+|(?<=[。！？])|\n")


@dataclass(frozen=True)
class Question:
    """A round as it may be shown now."""

    #: Empty for a made-up line that its seed no longer gives.
    text: str
    choices: list[str]


class QuestionService:
    def __init__(
        self,
        store: Store,
        workers: Workers,
        retractions: Retractions,
        queries: QueryService,
        babble: BabbleService,
        whowrote: WhoWroteService,
        author_names: AuthorNames,
        clock: Callable[[], float],
    ) -> None:
        self._store = store
        self._workers = workers
        self._retractions = retractions
        self._queries = queries
        self._babble = babble
        self._whowrote = whowrote
        self._author_names = author_names
        self._clock = clock
        self._messages = QuizMessages(store, workers)
        self._lines = TTLCache[int, Shown](math.inf, _SECONDS_FOR_A_LINE, clock)
        self._random = Random()

    async def set(self, query: Query, game: Game | None) -> Round:
        """With no game chosen, it is "Who said it?" wherever that can be played."""
        checked = await self._queries.check(query)
        if game != "Human or bot?":
            try:
                [chosen], used = await self._who_said_it(checked, 1)
                await self._store_rounds(checked, [chosen], used)
                return chosen
            except (UserError, TooLittleTextError):
                if game:
                    raise
        return await self._human_or_bot(checked)

    async def set_daily(self, query: Query, day: int, count: int) -> None:
        checked = await self._queries.check(query)
        rounds, used = await self._who_said_it(checked, count)
        numbered = [item._replace(day=day, position=at) for at, item in enumerate(rounds)]
        await self._store_rounds(checked, numbered, used)

    async def show(self, query: Query, played: Round) -> Answer[Question] | None:
        """Return None if its text has since been forgotten, blocked or put out of reach."""
        query = replace(query, reach="server" if played.is_pooled else "channel")
        try:
            checked = await self._queries.check(query)
            text = await (self._quoted if played.document_id else self._made_up)(checked, played)
        except (UserError, EngineError):  # such as that nothing is left
            return None
        if text is None:
            return None
        keys = list(map(author_key, played.choices))
        names = await self._author_names.current(checked.pool, keys) if keys else {}
        answer = checked.answer(Question(text, list(names.values())))
        if keys:
            return answer
        return replace(answer, value=replace(answer.value, choices=["Human", "Bot"]))

    async def _quoted(self, checked: CheckedQuery, played: Round) -> str | None:
        if not (message := await self._messages.get(checked, played.document_id or 0)):
            return None
        text = message.document.text
        return text if played.sentence is None else _sentences(text)[played.sentence]

    async def _made_up(self, checked: CheckedQuery, played: Round) -> str | None:
        if shown := self._lines.get(played.id):
            return None if await self._retractions.is_retracted(shown) else shown.text
        for wait in (False, True):  # it may have been written with word classes, or without
            shown = await self._invent(checked, played.seed or 0, wait=wait)
            if _checksum(shown.text) == played.checksum:
                self._lines[played.id] = shown
                return shown.text
        return ""

    async def _who_said_it(
        self, checked: CheckedQuery, count: int
    ) -> tuple[list[Round], list[Message]]:
        """Also return the messages that were used or passed over."""
        people = await self._author_names.people(checked.pool)

        async def choose(cached: CachedAuthorModel) -> tuple[list[Round], list[Message]]:
            regulars = await self._workers.run(partial(_regulars, cached))

            def is_known(author: int | None) -> bool:
                key = author_key(author or 0)
                return key in regulars and not checked.censor.forbids(people.names.get(key, ""))

            def suits(message: Message) -> bool:
                text = message.document.text
                return (
                    is_known(message.author) and is_fair(text) and not _is_signed(message, people)
                )

            drawn = await self._messages.draw(checked, _TRIES + 3 * count, suits)
            drawn = drawn._replace(authors=list(filter(is_known, drawn.authors)))
            return await self._placeable(checked, cached, drawn, count)

        return (await self._whowrote.with_model(checked.pool, choose))[0]

    async def _placeable(
        self, checked: CheckedQuery, cached: CachedAuthorModel, drawn: Draw, count: int
    ) -> tuple[list[Round], list[Message]]:
        """Take the first messages with some style to go by, and others only for want of those."""
        clear, unclear, used = list[Round](), list[Round](), list[Message]()
        for message in drawn.messages:
            used.append(message)
            # The others are drawn as the author was, so being a regular gives nothing away.
            others = [author for author in drawn.authors if author != message.author]
            start = (_CHOICES - 1) * len(clear) % max(len(others), 1)
            others = (others[start:] + others[:start])[: _CHOICES - 1]
            authors = {author_key(author): author for author in (message.author or 0, *others)}
            ranking = await self._workers.run(partial(_ranking, cached, message, list(authors)))
            keys = self._random.sample([item.author for item in ranking], len(ranking))
            if (own := author_key(message.author or 0)) not in keys:
                continue
            name = (await self._author_names.current(checked.pool, [own]))[own]
            if has_name(message.document.text, name):
                continue
            found = self._round(checked, keys.index(own), message)._replace(
                guess=keys.index(ranking[0].author),
                confidence=ranking[0].probability,
                choices=tuple(authors[key] for key in keys),
            )
            (clear if _can_be_placed(own, ranking) else unclear).append(found)
            if len(clear) == count:
                break
        if len(rounds := (clear + unclear)[:count]) < count:
            raise _too_little("messages by two or more authors")
        chosen = {item.document_id for item in rounds}
        return rounds, sorted(used, key=lambda message: message.row in chosen)

    async def _human_or_bot(self, checked: CheckedQuery) -> Round:
        """Both are prepared, so that neither a refusal nor a delay tells which it is."""
        people = await self._author_names.people(checked.pool)

        def suits(message: Message) -> bool:
            text = message.document.text
            is_usable = conversation_in(text) == text and any(map(is_fair, _sentences(text)))
            return is_usable and not _is_signed(message, people)

        drawn = await self._messages.draw(checked, 5 * _TRIES, suits)
        if not drawn.messages:
            raise _too_little("sentences")
        shown = await self._invent(checked, seed := secrets.randbelow(SEEDS))
        message, place = await self._workers.run(partial(_as_long_as, shown.text, drawn))
        if self._random.random() < 0.5:
            chosen, used = self._round(checked, 0, message)._replace(sentence=place), [message]
        else:
            chosen = self._round(checked, 1)._replace(seed=seed, checksum=_checksum(shown.text))
            self._lines[chosen.id], used = shown, []
        await self._store_rounds(checked, [chosen], used)
        return chosen

    async def _invent(self, checked: CheckedQuery, seed: int, *, wait: bool = False) -> Shown:
        def invent(model: Model, *, order: int) -> tuple[str, list[int] | None]:
            write = partial(model.babble, order=order, forbidden=checked.forbidden, wait=wait)
            if not (
                made := original(write, range(seed, seed + _BABBLES), lambda m: is_fair(m.text))
            ):
                raise _too_little("text")
            self._babble.prepare(model, made.seed)
            return made.text, trace(model, made.text)

        text, runs = (await self._queries.ask_checked(checked, _SPEC, invent)).value
        return Shown(checked.query, checked.version, text, Generated(_SPEC, runs))

    def _round(self, checked: CheckedQuery, truth: int, message: Message | None = None) -> Round:
        """Its ID is random, so that no button means another round after a restore."""
        scope, is_pooled = checked.query.scope, checked.pool.is_conversation
        return Round(
            *(secrets.randbits(62), scope.channel_id, scope.guild_id, is_pooled, self._clock()),
            truth=truth,
            document_id=message.row if message else None,
            author=message.author if message else None,
        )

    async def _store_rounds(
        self, checked: CheckedQuery, rounds: list[Round], used: list[Message]
    ) -> None:
        rows = [(message.row, message.channel_id) for message in used]
        await self._store.rounds.add(checked.query.scope, rounds, rows)


def _regulars(cached: CachedAuthorModel) -> set[str | None]:
    totals = Counter([document.author for document in cached.documents.values()])
    runner_up = min((total for _, total in totals.most_common(2)), default=0)
    least = max(2, min(_REGULAR, runner_up // 2))
    return {author for author, total in totals.items() if total >= least}


def _is_signed(message: Message, people: People) -> bool:
    name = people.by_key.get(author_key(message.author or 0))
    return has_name(message.document.text, message.document.author, name.name if name else None)


def _ranking(cached: CachedAuthorModel, message: Message, keys: list[str]) -> list[Candidate]:
    """The bot guesses as if it had never seen the message."""
    try:
        found = cached.model.rank(message.document.text, id=message.document.id, candidates=keys)
    except TooLittleTextError:
        return []
    return found.ranking if found.left_out == found.learned else []


def _can_be_placed(author: str, ranking: list[Candidate]) -> bool:
    """Its style points somewhere, and not far from its author. The bot may still be wrong."""
    chance = 1 / len(ranking)
    is_near = author in [item.author for item in ranking[:2]]
    return is_near and ranking[0].probability >= chance + (1 - chance) / 3


def _sentences(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text)[:_TRIES]


def _as_long_as(invented: str, drawn: Draw) -> tuple[Message, int]:
    """Choose a sentence, and return its place. Length must give nothing away."""
    pairs = zip(drawn.messages, drawn.turns, strict=True)
    due = [message for message, turn in pairs if turn == drawn.turns[0]]
    misfits = {
        (message, place): abs(len(sentence) - len(invented))
        for message in due
        for place, sentence in enumerate(_sentences(message.document.text))
        if is_fair(sentence)
    }
    return min(misfits, key=misfits.__getitem__)


def _checksum(text: str) -> int:
    """Too short to tell anything of the text."""
    return zlib.crc32(text.encode(errors="replace")) & 0xFFFF


def _too_little(what: str) -> UserError:
    return UserError(f"There is too little here for that game. It takes more {what}.")
