"""The stored messages that a quiz may quote, and which of them make a fair question."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple

from bot.errors import UserError
from bot.services.concurrency.workers import Workers
from bot.services.models.queries import CheckedQuery
from bot.services.policy.admission import policies_of
from bot.services.policy.cleaning import conversation_in
from bot.services.policy.people import name_words
from bot.services.policy.phrases import Phrases, words_of
from bot.storage.identity import who
from bot.storage.store import Store
from bot.storage.tables.documents import Page
from bot.storage.tables.sources import Source
from corpus_engine.document import Document
from corpus_engine.text.unsafe import unsafe_spans

# The larger draw is for when the smaller finds too few that have not been asked.
_DRAWS = (500, 5000)
#: A message of fewer characters has little style in it, and so waits until the others have gone.
_TELLING = 30
_LENGTHS, _FEWEST_WORDS = range(15, 301), 4


class Message(NamedTuple):
    row: int
    channel_id: int
    document: Document
    #: As `identity.who` gives them, or the member who has accepted that they are that author.
    author: int | None


class Draw(NamedTuple):
    """Messages, least recently asked first, with their last turns. One never asked has 0."""

    messages: list[Message]
    turns: list[int]
    #: Of all that were drawn, in a random order that favours the active.
    authors: list[int]


class QuizMessages:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers
        self._random = Random()

    async def draw(
        self, checked: CheckedQuery, count: int, suits: Callable[[Message], bool]
    ) -> Draw:
        """Draw up to `count` messages at random. `suits` runs on a worker."""
        if not (sources := await self._sources(checked)):
            raise UserError(
                "A quiz shows whole messages, and this chat's uploader did not allow that. A "
                "moderator can forget it, and learn it again with /train file quotable:True."
            )
        total = sum(source.documents for source in sources)
        for size in _DRAWS:
            pages = await (self._all(sources) if total <= size else self._some(sources, size))
            messages = await self._of_the_willing(checked, pages)
            self._random.shuffle(messages)
            turns = await self._store.rounds.turns([message.row for message in messages])
            drawn = await self._workers.run(
                partial(_chosen, checked, messages, turns, count, suits)
            )
            if total <= size:
                break
            if 3 * (fresh := drawn.turns.count(0)) >= count:
                return Draw(drawn.messages[:fresh], drawn.turns[:fresh], drawn.authors)
        return drawn

    async def get(self, checked: CheckedQuery, row: int) -> Message | None:
        """Return a message if it could still be drawn, whatever has been forgotten or locked."""
        source_id, page = await self._store.documents.get(row)
        pages = [
            (source, page) for source in await self._sources(checked) if source.id == source_id
        ]
        found = await self._of_the_willing(checked, pages)
        return next((m for m in found if not checked.censor.forbids(m.document.text)), None)

    async def _sources(self, checked: CheckedQuery) -> list[Source]:
        return [item for item in await self._store.sources.of_pool(checked.pool) if item.quotable]

    async def _all(self, sources: list[Source]) -> list[tuple[Source, Page]]:
        return [
            (item, page) for item in sources async for page in self._store.documents.pages(item.id)
        ]

    async def _some(self, sources: list[Source], size: int) -> list[tuple[Source, Page]]:
        places = defaultdict(list)
        for source in self._random.choices(sources, [item.documents for item in sources], k=size):
            places[source].append(self._random.random())
        return [(item, await self._store.documents.at(item.id, at)) for item, at in places.items()]

    async def _of_the_willing(
        self, checked: CheckedQuery, pages: list[tuple[Source, Page]]
    ) -> list[Message]:
        """A server may have gone back to learning only those who joined."""
        scope, state = checked.query.scope, await self._store.channels.state(checked.pool)
        live = [page for source, page in pages if source.kind == "channel"]
        members = {int(item.author_id or 0) for page in live for item in page.documents}
        policy = (await policies_of(self._store, [scope], members))[scope.channel_id]

        def willing() -> Iterator[Message]:
            for source, page in pages:
                links = state.members_in(source.channel_id)
                for row, item in zip(*page, strict=True):
                    author = who(item.author, item.author_id, item.service) if item.author else None
                    if source.kind != "channel" or policy.has_consent(author or 0):
                        yield Message(row, source.channel_id, item, links.get(author or 0, author))

        return await self._workers.run(lambda: list(willing()))


def _chosen(
    checked: CheckedQuery,
    messages: list[Message],
    turns: dict[int, int],
    count: int,
    suits: Callable[[Message], bool],
) -> Draw:
    """Copies of a text count as one message. If several people wrote it, nobody could place it."""
    copies = defaultdict(list)
    for message in messages:
        copies[message.document.text.casefold()].append(message)
    last = {
        same[0]: max(turns.get(copy.row, 0) for copy in same)
        for same in copies.values()
        if len({copy.author for copy in same}) == 1
    }
    fitting = filter(suits, sorted(last, key=lambda m: (last[m], len(m.document.text) < _TELLING)))
    chosen = list(
        islice((m for m in fitting if not checked.censor.forbids(m.document.text)), count)
    )
    authors = dict.fromkeys(message.author for message in messages if message.author)
    return Draw(chosen, [last[message] for message in chosen], list(authors))


def is_fair(text: str) -> bool:
    """Long enough to guess from, with no link or ping, and no spoiler or quote of someone else."""
    return (
        len(text) in _LENGTHS
        and len(set(words_of(text))) >= _FEWEST_WORDS
        and not unsafe_spans(text)
        and conversation_in(text) == text
    )


def has_name(text: str, *names: str | None) -> bool:
    """Whether a text has any of these names in it, or a word of one."""
    return Phrases.of(filter(words_of, name_words(filter(None, names)))).occur_in(text)
