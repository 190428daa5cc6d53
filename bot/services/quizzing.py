"""Setting a round of "Who said it?" or "Human or bot?"."""

import re
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Literal

from bot.errors import UserError
from bot.services.authorship import Authorship
from bot.services.cleaning import conversation_in
from bot.services.guessing import Guessing
from bot.services.inbox import Inbox
from bot.services.naming import Naming
from bot.services.policy import policies_of
from bot.services.queries import Answer, Needs, Occasion, Queries, Subject
from bot.services.resident import keyed
from bot.services.workers import Workers
from bot.storage.channels import Scope
from bot.storage.documents import Page
from bot.storage.store import Store
from corpus_engine.authors.results import Candidate
from corpus_engine.document import Document
from corpus_engine.errors import TooLittleTextError
from corpus_engine.ngrams.model import Model
from corpus_engine.text.unsafe import unsafe_spans

Game = Literal["Who said it?", "Human or bot?"]
HUMAN, BOT = "Human", "Bot"

_DRAWS, _CHOICES, _TRIES = 200, 4, 10
_LENGTHS = range(15, 301)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+|(?<=[。！？])")


@dataclass(frozen=True)
class Round:
    game: Game
    text: str
    choices: list[str]
    #: Places among the choices. The model makes no guess about its own work.
    truth: int
    guess: int | None = None
    confidence: float = 0
    #: The row of a real message.
    row: int | None = None


class Quizzing:
    def __init__(
        self,
        store: Store,
        workers: Workers,
        inbox: Inbox,
        queries: Queries,
        guessing: Guessing,
        naming: Naming,
    ) -> None:
        self._store = store
        self._workers = workers
        self._inbox = inbox
        self._queries = queries
        self._guessing = guessing
        self._naming = naming
        self._random = Random()

    async def round(self, subject: Subject, game: Game | None) -> Answer[Round]:
        """With no game chosen, it is "Who said it?" wherever there are authors to choose from."""
        occasion = await self._queries.check(subject)
        drawn = await self._quotable(occasion)
        has_authors = len({item.author for item in drawn.documents} - {None}) > 1
        if game == "Human or bot?" or not (game or has_authors):
            return occasion.answer(await self._human_or_bot(occasion, drawn))
        drawn = drawn.where(lambda item: bool(item.author) and _is_fair(item.text))
        found, _ = await self._guessing.using(subject.scope, partial(self._who_said_it, drawn))
        names = await self._naming.current(subject.scope, found.choices)
        return occasion.answer(replace(found, choices=list(names.values())))

    async def is_forgotten(self, scope: Scope, found: Round) -> bool:
        await self._inbox.before_answering(scope.channel_id)
        return found.row is not None and not await self._store.documents.holds(found.row)

    async def _quotable(self, occasion: Occasion) -> Page:
        """Draw documents at random, from those that may be shown."""
        scope = occasion.subject.scope
        if not (
            sources := [s for s in await self._store.sources.ready(scope.channel_id) if s.quotable]
        ):
            raise UserError(
                "A quiz shows whole messages, and this chat's uploader did not allow that. A "
                "moderator can forget it, and learn it again with /train file quotable:True."
            )
        chosen = self._random.choices(sources, [source.documents for source in sources], k=_DRAWS)
        drawn = Page([], [])
        for source in set(chosen):
            places = [self._random.random() for _ in range(chosen.count(source))]
            page = await self._store.documents.at(source.id, places)
            if source.kind == "channel":
                page = await self._of_the_willing(scope, page)
            drawn.extend(page)
        order = self._random.sample(range(len(drawn.ids)), len(drawn.ids))
        documents = keyed([drawn.documents[place] for place in order])
        shuffled = Page([drawn.ids[place] for place in order], documents)
        return await self._workers.run(
            partial(shuffled.where, lambda d: not occasion.blocked.occur_in(d.text))
        )

    async def _of_the_willing(self, scope: Scope, page: Page) -> Page:
        """A server may have gone back to learning only those who joined."""
        members = {int(item.author_id or 0) for item in page.documents}
        policy = (await policies_of(self._store, [scope], members))[scope.channel_id]
        return page.where(lambda item: policy.has_consent(int(item.author_id or 0)))

    async def _who_said_it(self, drawn: Page, authorship: Authorship) -> Round:
        # The others are drawn as the author was, so being a regular gives nothing away.
        authors = list(dict.fromkeys(item.author or "" for item in drawn.documents))
        for row, document in list(zip(*drawn, strict=True))[:_TRIES]:
            others = [author for author in authors if author != document.author]
            ranking = await self._workers.run(partial(_ranking, authorship, document, others))
            keys = self._random.sample([item.author for item in ranking], len(ranking))
            if document.author in keys:
                best = ranking[0]
                places = (keys.index(document.author), keys.index(best.author))
                return Round("Who said it?", document.text, keys, *places, best.probability, row)
        raise _too_little("messages by two or more authors")

    async def _human_or_bot(self, occasion: Occasion, drawn: Page) -> Round:
        """Both are prepared, so that neither a refusal nor a delay tells which it is."""
        real = (
            Round("Human or bot?", self._random.choice(fair), [HUMAN, BOT], 0, row=row)
            for row, item in zip(*drawn, strict=True)
            if (fair := list(filter(_is_fair, _SENTENCE_BREAK.split(item.text))))
        )

        def invent(model: Model) -> Round:
            for _ in range(_TRIES):
                made = model.babble(forbidden=occasion.forbidden)
                if made.copied_run < made.tokens and _is_fair(made.text):
                    return Round("Human or bot?", made.text, [HUMAN, BOT], 1)
            raise _too_little("text, so that I can say something new")

        if not (human := await self._workers.run(partial(next, real, None))):
            raise _too_little("sentences")
        invented = await self._queries.put(occasion, Needs(counted=False), invent)
        return self._random.choice([human, invented.value])


def _is_fair(text: str) -> bool:
    """Long enough to guess from, with no link or ping, and no spoiler or quote of someone else."""
    return len(text) in _LENGTHS and not unsafe_spans(text) and conversation_in(text) == text


def _ranking(authorship: Authorship, document: Document, others: list[str]) -> list[Candidate]:
    candidates = [document.author or "", *others[: _CHOICES - 1]]
    try:
        found = authorship.model.rank(document.text, id=document.id, candidates=candidates)
    except TooLittleTextError:
        return []
    return found.ranking if found.left_out == found.learned else []


def _too_little(what: str) -> UserError:
    return UserError(f"There is too little here for that game. It takes more {what}.")
