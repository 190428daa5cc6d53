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
from bot.services.masking import Censor
from bot.services.naming import Naming
from bot.services.policy import policies_of
from bot.services.queries import Answer, CheckedSubject, Needs, Queries, Subject
from bot.services.resident import keyed
from bot.services.sieve import writers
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
        checked = await self._queries.check(subject)
        drawn = await self._quotable(checked)
        has_authors = len({item.author for item in drawn.documents} - {None}) > 1
        if game == "Human or bot?" or not (game or has_authors):
            return await self._human_or_bot(checked, drawn)
        drawn = drawn.where(lambda item: bool(item.author) and _is_fair(item.text))
        found, _ = await self._guessing.with_model(subject.scope, partial(self._who_said_it, drawn))
        names = await self._naming.current(subject.scope, found.choices)
        return checked.answer(replace(found, choices=list(names.values())))

    async def player(self, scope: Scope, name: str) -> str:
        """Return a player's name as it may be shown."""
        return Censor(await self._store.preferences.of(scope)).masked(name)

    async def is_forgotten(self, scope: Scope, found: Round) -> bool:
        await self._inbox.before_answering(scope.channel_id)
        return found.row is not None and not await self._store.documents.holds(found.row)

    async def _quotable(self, checked: CheckedSubject) -> Page:
        """Draw documents at random, from those that may be shown."""
        scope = checked.subject.scope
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
            partial(shuffled.where, lambda d: not checked.censor.forbids(d.text))
        )

    async def _of_the_willing(self, scope: Scope, page: Page) -> Page:
        """A server may have gone back to learning only those who joined."""
        members = {int(item.author_id or 0) for item in page.documents}
        policy = (await policies_of(self._store, [scope], members))[scope.channel_id]
        return page.where(lambda item: policy.has_consent(int(item.author_id or 0)))

    async def _who_said_it(self, drawn: Page, authorship: Authorship) -> Round:
        held = await self._workers.run(partial(writers, list(authorship.documents.values())))
        known = {author for (author, _), total in held.items() if total > 1}
        drawn = drawn.where(lambda item: item.author in known)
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

    async def _human_or_bot(self, checked: CheckedSubject, drawn: Page) -> Answer[Round]:
        """Both are prepared, so that neither a refusal nor a delay tells which it is."""

        def invent(model: Model) -> str:
            for _ in range(_TRIES):
                made = model.babble(forbidden=checked.forbidden)
                if made.copied_run < made.tokens and _is_fair(made.text):
                    return made.text
            raise _too_little("text")

        invented = (await self._queries.ask_checked(checked, Needs(counted=False), invent)).value
        row, real = await self._workers.run(partial(_sentence_as_long_as, invented, drawn))
        is_real = self._random.random() < 0.5
        found = Round(
            "Human or bot?", real if is_real else invented, [HUMAN, BOT], int(not is_real)
        )
        answer = checked.answer(found)
        return replace(answer, value=replace(found, row=row if is_real else None))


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


def _ranking(authorship: Authorship, document: Document, others: list[str]) -> list[Candidate]:
    candidates = [document.author or "", *others[: _CHOICES - 1]]
    try:
        found = authorship.model.rank(document.text, id=document.id, candidates=candidates)
    except TooLittleTextError:
        return []
    return found.ranking if found.left_out == found.learned else []


def _too_little(what: str) -> UserError:
    return UserError(f"There is too little here for that game. It takes more {what}.")
