"""Working out what a file adds to a channel."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, pairwise, starmap
from operator import lt
from typing import NamedTuple

from bot.errors import AlreadyLearnedError, UserError
from bot.services.concurrency.workers import Workers
from bot.services.ingest.overlaps import OverlapFinder
from bot.services.policy.admission import cures, kind_of, policy_of
from bot.services.policy.people import People
from bot.storage.identity import who
from bot.storage.store import Store
from bot.storage.tables.authors import Author
from bot.storage.tables.channels import Scope
from bot.storage.tables.sources import LIVE_NAME, Kind, Label, Source
from corpus_engine.document import Document, batches
from corpus_engine.identity import bylines, discord_id, mentioned_id
from corpus_engine.readers.reading import Reading

# Leaves room in an autocomplete choice for a number that tells two sources apart.
_NAME_LENGTH = 80
_BATCH_ROWS, _BATCH_CHARACTERS = 20_000, 800_000


class TrainOptions(NamedTuple):
    #: Who wrote the text that names no author: a name, or a mention of a member.
    author: str | None = None
    #: What that member is called.
    member_name: str | None = None
    quotable: bool = False
    #: Unless it is a file.
    kind: Kind | None = None


@dataclass(frozen=True)
class Contents:
    """What a file adds. `authors` are most active first."""

    name: str
    format: str
    documents: int
    authors: dict[str, int]
    skipped: dict[str, int]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """A source that is ready to store, with its documents cut up for one transaction each."""

    label: Label
    contents: Contents
    reading: Reading
    parts: list[list[Document]]
    authors: list[Author]
    #: The rows that some of the documents duplicate, by their places in the reading.
    originals: dict[int, int]
    #: The same file, as it was learned in part or before its format was known.
    replaces: list[int]
    #: What it was planned against.
    earlier: list[Source]
    last_tombstone: int
    blocked: tuple[str, ...]
    #: The rows that the parts are given as they are stored.
    rows: list[range] = field(default_factory=list)


class Planner:
    def __init__(self, store: Store, workers: Workers, clock: Callable[[], float]) -> None:
        self._store = store
        self._workers = workers
        self._clock = clock
        self.overlaps = OverlapFinder(store, workers)

    async def plan(self, scope: Scope, reading: Reading, options: TrainOptions) -> Plan:
        """Refuse a reading that adds nothing."""
        run, size, kind = self._workers.run, reading.size, options.kind or kind_of(reading)
        last_tombstone = await self._store.tombstones.last_id()
        policy = await policy_of(self._store, scope)
        if (member := mentioned_id(options.author)) and policy.has_left(member):
            raise UserError(
                "That member has left with /privacy leave, so I learn nothing of theirs."
            )
        sources, now = await self._store.sources.ready(scope.channel_id), int(self._clock())
        digest, admitted = await asyncio.gather(
            run(reading.digest, size),
            run(lambda: policy.cleaned(_once_each(reading.by(options.author)), kind, now), size),
        )
        if changed := await self._store.messages.changed(policy.settings.live_source or 0):
            admitted = await run(partial(_without, changed, admitted), size)
        same_file = [source for source in sources if source.digest == digest]
        if policy.blocked and admitted.documents:
            # A block only hides what the source that this replaces holds, so that is kept.
            held = await self.overlaps.originals(same_file, admitted, digest)
            admitted = await run(partial(policy.unblocked, admitted, held), size)
        require_some(admitted)
        originals = await self._originals(sources, same_file, admitted, digest)
        if (former := reading.former) and any(source.kind != "channel" for source in sources):
            former_digest = await run(lambda: former().digest(), size)
            same_file += [source for source in sources if source.digest == former_digest != digest]

        def planned() -> Plan:
            name = _unused_name(reading.name, [s for s in sources if s not in same_file])
            named, documents = replace(admitted, name=name), admitted.documents
            parts, size, authors = [], 0, _authors_of(documents, options)
            for part in _parts_of(named):  # measured while it is in the processor's cache
                parts.append(part)
                size += len("".join([document.text for document in part]).encode())
            may_quote = options.quotable or not reading.is_chat
            # A zip can hold a book beside a chat.
            pooled = kind == "chat" and all(document.service for document in documents)
            label = Label(name, digest, kind, may_quote, len(documents), size, now, pooled)
            contents = _contents(named, authors, originals, options)
            against = (sources, last_tombstone, policy.settings.blocked)
            replaces = [source.id for source in same_file]
            return Plan(label, contents, named, parts, authors, originals, replaces, *against)

        return await run(planned, size)

    async def is_current(self, scope: Scope, plan: Plan) -> bool:
        """Whether nothing has changed but the channel's messages, which storing checks."""
        if await self._store.tombstones.last_id() != plan.last_tombstone:
            return False
        now, then = (
            {source.id for source in sources if plan.originals or source.kind != "channel"}
            for sources in (await self._store.sources.ready(scope.channel_id), plan.earlier)
        )
        return now == then and plan.blocked == (await self._store.settings.of(scope)).blocked

    async def _originals(
        self, sources: list[Source], same_file: list[Source], reading: Reading, digest: bytes
    ) -> dict[int, int]:
        originals = await self.overlaps.originals(sources, reading, digest)
        if len(originals) == len(reading.documents):
            what = (
                f"that here, as “{same_file[0].name}”"
                if same_file
                else "every message in that file"
            )
            raise AlreadyLearnedError(what, cures(reading.skipped))
        return originals


def require_some(admitted: Reading) -> None:
    if not admitted.documents:
        reasons = ", ".join(f"{reason}: {total:,}" for reason, total in admitted.skipped.items())
        problem = f"I may not use any of that here ({reasons})."
        raise UserError(f"{problem} {cures(admitted.skipped)}".strip())


def _contents(
    reading: Reading, authors: list[Author], originals: dict[int, int], options: TrainOptions
) -> Contents:
    if originals:
        new = [item for place, item in enumerate(reading.documents) if place not in originals]
        reading, authors = reading.keeping(new, "already learned"), _authors_of(new, options)
    people = People(sorted(authors, key=lambda author: -author.documents))
    totals = {name: author.documents for name, author in people.by_name.items()}
    return Contents(
        reading.name, reading.format, len(reading.documents), totals, reading.skipped, reading.notes
    )


def _once_each(reading: Reading) -> Reading:
    """A zip can hold two exports that overlap."""
    ids = (document.id or "" for document in reading.documents)
    if not discord_id(reading.documents[0].id) or all(starmap(lt, pairwise(ids))):
        return reading
    seen: dict[object, Document] = {}
    for place, document in enumerate(reading.documents):
        seen.setdefault((document.id, document.text) if document.id else place, document)
    return reading.keeping(list(seen.values()), "repeated")


def _without(message_ids: list[int], reading: Reading) -> Reading:
    changed = set(map(str, message_ids))
    kept = [document for document in reading.documents if document.id not in changed]
    return reading.keeping(kept, "edited or deleted since")


def _parts_of(reading: Reading) -> Iterator[list[Document]]:
    for some in batches(reading.documents, _BATCH_CHARACTERS):
        for start in range(0, len(some), _BATCH_ROWS):
            yield some[start : start + _BATCH_ROWS]


def _authors_of(documents: list[Document], options: TrainOptions) -> list[Author]:
    totals: Counter[int] = Counter()
    latest = {}
    for (name, author_id, service), total in bylines(documents).items():
        if name:
            totals[author := who(name, author_id, service)] += total
            is_credited = options.member_name and author == mentioned_id(options.author)
            latest[author] = (options.member_name if is_credited else name), service
    return [Author(n, name or "", totals[n], service) for n, (name, service) in latest.items()]


def _unused_name(wanted: str, sources: list[Source]) -> str:
    name = " ".join(wanted.split())[:_NAME_LENGTH]
    taken = {LIVE_NAME, *(source.name.casefold() for source in sources)}
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
