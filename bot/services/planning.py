"""Working out what a file adds to a channel."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, pairwise, starmap
from operator import lt

from bot.errors import AlreadyLearnedError, UserError
from bot.services.policy import REVERSIBLE, kind_of, may_be_a_chat, policy_of
from bot.services.sieve import writers
from bot.services.sightings import Sightings, lacks_id
from bot.services.workers import Workers
from bot.storage.authors import Author
from bot.storage.channels import Scope
from bot.storage.identity import author_key, discord_id, who
from bot.storage.sources import LIVE_NAME, Label, Source
from bot.storage.store import Store
from corpus_engine.document import Document, batches
from corpus_engine.readers.overlap import Overlap, is_dated
from corpus_engine.readers.reading import Reading
from corpus_engine.text.redaction import redacted

# Leaves room in an autocomplete choice for a number that tells two sources apart.
_NAME_LENGTH = 80
_BATCH_ROWS, _BATCH_CHARACTERS = 20_000, 800_000
_KNOWN = "already learned"


@dataclass(frozen=True)
class Contents:
    """What a file holds. `authors` are most active first."""

    name: str
    format: str
    documents: int
    authors: dict[str, int]
    skipped: dict[str, int]

    @classmethod
    def of(cls, reading: Reading, authors: list[Author]) -> "Contents":
        totals: Counter[str] = Counter()
        for author in authors:
            totals[author.name] += author.documents
        named = dict(totals.most_common())
        return cls(reading.name, reading.format, len(reading.documents), named, reading.skipped)


@dataclass(frozen=True)
class Plan:
    """A source that is ready to store, with its documents cut up for one transaction each."""

    label: Label
    contents: Contents
    reading: Reading
    parts: list[list[Document]]
    authors: list[Author]
    #: What it was planned against.
    earlier: list[Source]
    last_tombstone: int
    blocked: tuple[str, ...]
    #: The rows that the parts are given as they are stored.
    rows: list[range] = field(default_factory=list)


class Planner:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers

    async def plan(
        self, scope: Scope, reading: Reading, author: str | None, *, quotable: bool = False
    ) -> Plan:
        """Refuse a reading that adds nothing."""
        run, size = self._workers.run, reading.size
        last_tombstone = await self._store.tombstones.last_id()
        policy = await policy_of(self._store, scope)
        sources = await self._store.sources.ready(scope.channel_id)
        digest, admitted = await asyncio.gather(
            run(reading.digest, size),
            run(lambda: policy.admitted(_once_each(reading.by(author))), size),
        )
        if changed := await self._store.messages.changed(policy.chosen.live_source or 0):
            admitted = await run(partial(_without, changed, admitted), size)
        require_some(admitted)
        new = await self.new_to(sources, admitted, digest, size)
        is_cut = bool({*REVERSIBLE, _KNOWN} & new.skipped.keys())
        if is_cut and await run(partial(is_dated, new.documents)):
            # Of what is kept, so that the file can fill the gap later.
            digest = await run(new.digest, size)

        def planned() -> Plan:
            named = replace(new, name=_unused_name(reading.name, sources))
            parts, size, authors = [], 0, _authors_of(named)
            for part in _parts_of(named):  # measured while it is in the processor's cache
                parts.append(part)
                size += len("".join([document.text for document in part]).encode())
            may_quote = quotable or not reading.is_chat
            label = Label(named.name, digest, kind_of(named), may_quote, len(new.documents), size)
            against = (sources, last_tombstone, policy.chosen.blocked)
            return Plan(label, Contents.of(named, authors), named, parts, authors, *against)

        return await run(planned, size)

    async def is_current(self, scope: Scope, plan: Plan) -> bool:
        """Storing checks it against any new message or tombstone, but not against the rest."""
        now, then = (
            {source.id for source in sources if source.kind != "channel"}
            for sources in (await self._store.sources.ready(scope.channel_id), plan.earlier)
        )
        return now == then and plan.blocked == (await self._store.preferences.of(scope)).blocked

    async def new_to(
        self, sources: list[Source], reading: Reading, digest: bytes, size: int
    ) -> Reading:
        if twin := next((source for source in sources if source.digest == digest), None):
            raise AlreadyLearnedError(f"that here, as “{twin.name}”")
        overlap, heard = Overlap(), Sightings()

        def note(source: Source, documents: list[Document]) -> None:
            if is_dated(documents):
                # As the reading has been, which a chat stored in format 1 was not.
                overlap.add(redacted(documents) if may_be_a_chat(reading) else documents)
            if source.kind == "channel" and kind_of(reading) == "discord":
                heard.add(documents)

        def sift() -> Reading:
            new = overlap.new_in(reading, _KNOWN)
            if not heard:
                return new
            kept = [item for item in new.documents if not (lacks_id(item) and heard.take(item))]
            return new.keeping(kept, _KNOWN)

        dated: bool = await self._workers.run(partial(is_dated, reading.documents))
        for source in sources if dated else []:
            async for page in self._store.documents.pages(source.id):
                await self._workers.run(partial(note, source, page.documents))
        if not (new := await self._workers.run(sift, size)).documents:
            raise AlreadyLearnedError("every message in that file")
        return new


def require_some(admitted: Reading) -> None:
    if not admitted.documents:
        reasons = ", ".join(f"{reason}: {total:,}" for reason, total in admitted.skipped.items())
        raise UserError(f"I may not use any of that here ({reasons}).")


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


def _authors_of(reading: Reading) -> list[Author]:
    found: dict[str, Author] = {}
    for (name, author_id), total in writers(reading.documents).items():
        if name:
            key = author_key(name, author := who(name, author_id))
            found[key] = Author(author, name, total + (found[key].documents if key in found else 0))
    return list(found.values())


def _unused_name(wanted: str, sources: list[Source]) -> str:
    name = " ".join(wanted.split())[:_NAME_LENGTH]
    taken = {LIVE_NAME, *(source.name.casefold() for source in sources)}
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
