"""Setting a round of "Who said it?" or "Human or bot?"."""

import re
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Literal, NamedTuple, TypeVar

from bot.errors import UserError
from bot.services.concurrency.workers import Workers
from bot.services.models.author_model import CachedAuthorModel
from bot.services.models.author_names import AuthorNames
from bot.services.models.cached_model import keyed
from bot.services.models.queries import Answer, CheckedQuery, ModelSpec, Query, QueryService
from bot.services.models.retractions import Generated, Retractions, Shown, trace
from bot.services.policy.admission import policies_of
from bot.services.policy.censor import Censor
from bot.services.policy.cleaning import conversation_in
from bot.services.whowrote import WhoWroteService
from bot.storage.store import Store
from bot.storage.tables.channels import Pool, Scope
from bot.storage.tables.documents import Page
from corpus_engine.authors.results import Candidate
from corpus_engine.document import Document
from corpus_engine.errors import TooLittleTextError
from corpus_engine.identity import bylines
from corpus_engine.ngrams.model import Model
from corpus_engine.text.unsafe import unsafe_spans

Game = Literal["Who said it?", "Human or bot?"]
_Value = TypeVar("_Value")
HUMAN, BOT = "Human", "Bot"

_DRAWS, _CHOICES, _TRIES = 200, 4, 10
_LENGTHS = range(15, 301)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+|(?<=[。！？])|\n")


@dataclass(frozen=True)
class Round:
    game: Game
    text: str
    choices: list[str]
    #: Places among the choices. The model makes no guess about its own work.
    truth: int
    guess: int | None = None
    confidence: float = 0


class Played(NamedTuple):
    """A round, and what its reveal has to check again."""

    answer: Answer[Round]
    shown: Shown
    #: The key of each choice that is an author.
    authors: list[str]
    pool: Pool


class QuizService:
    def __init__(
        self,
        store: Store,
        workers: Workers,
        retractions: Retractions,
        queries: QueryService,
        whowrote: WhoWroteService,
        author_names: AuthorNames,
    ) -> None:
        self._store = store
        self._workers = workers
        self._retractions = retractions
        self._queries = queries
        self._whowrote = whowrote
        self._author_names = author_names
        self._random = Random()

    async def round(self, query: Query, game: Game | None) -> Played:
        """With no game chosen, it is "Who said it?" wherever there are authors to choose from."""
        async with self._queries.open(query) as checked:
            drawn = await self._quotable(checked)
            has_authors = len({item.author for item in drawn.documents} - {None}) > 1
            if game == "Human or bot?" or not (game or has_authors):
                return await self._human_or_bot(checked, drawn)
        drawn = drawn.where(lambda item: bool(item.author) and _is_fair(item.text))
        choose = partial(self._who_said_it, drawn)
        (found, row), _ = await self._whowrote.with_model(checked.pool, choose)
        names = await self._author_names.current(checked.pool, found.choices)
        answer = checked.answer(replace(found, choices=list(names.values())))
        return Played(
            answer,
            Shown(checked.query, checked.version, found.text, row),
            found.choices,
            checked.pool,
        )

    async def standing(self, played: Played) -> Answer[Round] | None:
        """Return a round as it may be shown now, or None if its text may not be."""
        answer, shown, authors, pool = played
        if await self._retractions.is_retracted(shown):
            return None
        if not authors:
            return answer
        names = await self._author_names.current(pool, authors)
        choices = await self.masked(shown.query.scope, list(names.values()))
        return replace(answer, value=replace(answer.value, choices=choices))

    async def masked(self, scope: Scope, value: _Value) -> _Value:
        return Censor(await self._store.settings.of(scope)).masked(value)

    async def _quotable(self, checked: CheckedQuery) -> Page:
        """Draw documents at random, from those that may be shown."""
        scope = checked.query.scope
        if not (
            sources := [s for s in await self._store.sources.of_pool(checked.pool) if s.quotable]
        ):
            raise UserError(
                "A quiz shows whole messages, and this chat's uploader did not allow that. A "
                "moderator can forget it, and learn it again with /train file quotable:True."
            )
        chosen = self._random.choices(sources, [source.documents for source in sources], k=_DRAWS)
        drawn, state = Page([], []), await self._store.channels.state(checked.pool)
        for source in set(chosen):
            places = [self._random.random() for _ in range(chosen.count(source))]
            page = await self._store.documents.at(source.id, places)
            if source.kind == "channel":
                page = await self._of_the_willing(scope, page)
            drawn.extend(Page(page.ids, keyed(page.documents, state.members_in(source.channel_id))))
        order = self._random.sample(range(len(drawn.ids)), len(drawn.ids))
        documents = [drawn.documents[place] for place in order]
        shuffled = Page([drawn.ids[place] for place in order], documents)
        return await self._workers.run(
            partial(shuffled.where, lambda d: not checked.censor.forbids(d.text))
        )

    async def _of_the_willing(self, scope: Scope, page: Page) -> Page:
        """A server may have gone back to learning only those who joined."""
        members = {int(item.author_id or 0) for item in page.documents}
        policy = (await policies_of(self._store, [scope], members))[scope.channel_id]
        return page.where(lambda item: policy.has_consent(int(item.author_id or 0)))

    async def _who_said_it(self, drawn: Page, cached: CachedAuthorModel) -> tuple[Round, int]:
        held = await self._workers.run(partial(bylines, list(cached.documents.values())))
        known = {author for (author, _, _), total in held.items() if total > 1}
        drawn = drawn.where(lambda item: item.author in known)
        # The others are drawn as the author was, so being a regular gives nothing away.
        authors = list(dict.fromkeys(item.author or "" for item in drawn.documents))
        for row, document in list(zip(*drawn, strict=True))[:_TRIES]:
            others = [author for author in authors if author != document.author]
            ranking = await self._workers.run(partial(_ranking, cached, document, others))
            keys = self._random.sample([item.author for item in ranking], len(ranking))
            if document.author in keys:
                best = ranking[0]
                places = (keys.index(document.author), keys.index(best.author))
                return Round("Who said it?", document.text, keys, *places, best.probability), row
        raise _too_little("messages by two or more authors")

    async def _human_or_bot(self, checked: CheckedQuery, drawn: Page) -> Played:
        """Both are prepared, so that neither a refusal nor a delay tells which it is."""

        spec = ModelSpec(counted=False)

        def invent(model: Model, *, order: int) -> tuple[str, list[int] | None]:
            for _ in range(_TRIES):
                made = model.babble(order=order, forbidden=checked.forbidden)
                if made.copied_run < made.tokens and _is_fair(made.text):
                    return made.text, trace(model, made.text)
            raise _too_little("text")

        invented, runs = (await self._queries.ask_checked(checked, spec, invent)).value
        row, real = await self._workers.run(partial(_sentence_as_long_as, invented, drawn))
        is_real = self._random.random() < 0.5
        found = Round(
            "Human or bot?", real if is_real else invented, [HUMAN, BOT], int(not is_real)
        )
        # A blocked word anywhere in a message hides all of it.
        text = drawn.documents[drawn.ids.index(row)].text if is_real else invented
        shown = Shown(
            checked.query, checked.version, text, row if is_real else Generated(spec, runs)
        )
        return Played(replace(checked.answer(found), value=found), shown, [], checked.pool)


def _sentence_as_long_as(invented: str, drawn: Page) -> tuple[int, str]:
    """So that length gives nothing away."""
    sentences = [
        (row, sentence)
        for row, item in zip(*drawn, strict=True)
        if conversation_in(item.text) == item.text
        for sentence in _SENTENCE_BREAK.split(item.text)[:_TRIES]
        if _is_fair(sentence)
    ]
    if not sentences:
        raise _too_little("sentences")
    return min(sentences, key=lambda found: abs(len(found[1]) - len(invented)))


def _is_fair(text: str) -> bool:
    """Long enough to guess from, with no link or ping, and no spoiler or quote of someone else."""
    return len(text) in _LENGTHS and not unsafe_spans(text) and conversation_in(text) == text


def _ranking(cached: CachedAuthorModel, document: Document, others: list[str]) -> list[Candidate]:
    candidates = [document.author or "", *others[: _CHOICES - 1]]
    try:
        found = cached.model.rank(document.text, id=document.id, candidates=candidates)
    except TooLittleTextError:
        return []
    return found.ranking if found.left_out == found.learned else []


def _too_little(what: str) -> UserError:
    return UserError(f"There is too little here for that game. It takes more {what}.")
