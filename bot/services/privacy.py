"""A member's own data: consenting, seeing it, downloading it and leaving."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

import msgspec

from bot.errors import UserError
from bot.services.concurrency.workers import Workers
from bot.services.forget import ForgetService, Forgotten, by_member
from bot.services.policy.admission import Policy, policies_of
from bot.services.policy.sweeper import Sweeper
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from bot.storage.tables.scores import Score
from bot.storage.tables.sources import Source
from bot.storage.tables.tombstones import Tombstone
from corpus_engine.document import Document

ReadCheck = Callable[[Scope], Awaitable[bool]]
_YEARS_1_TO_9999 = range(-62_135_596_800, 253_402_300_800)


@dataclass(frozen=True)
class Member:
    """Someone asking about one server or, with none, about all."""

    id: int
    username: str
    guild_id: int | None

    @property
    def tombstone(self) -> Tombstone:
        return replace(by_member(self.id, self.username), guild_id=self.guild_id)


@dataclass(frozen=True)
class StoredCounts:
    #: Documents by channel.
    visible: dict[int, int]
    #: Documents in channels that the member cannot read.
    hidden: int
    scores: list[Score]


@dataclass(frozen=True)
class PrivacyStatus:
    counts: StoredCounts
    #: The servers that they have joined.
    joined: int
    has_left: bool
    is_learned: bool


@dataclass(frozen=True)
class Export:
    counts: StoredCounts
    name: str
    data: bytes


class PrivacyService:
    def __init__(
        self, store: Store, workers: Workers, sweeper: Sweeper, forget: ForgetService
    ) -> None:
        self._store = store
        self._workers = workers
        self._sweeper = sweeper
        self._forget = forget

    async def join(self, guild_id: int, user_id: int) -> int:
        """Return in how many channels their earlier messages will follow."""
        was_learned = (await self._policy(user_id, guild_id)).has_consent(user_id)
        await self._store.tombstones.join(guild_id, user_id)
        return 0 if was_learned else await self._store.backfills.add(guild_id, user_id)

    async def leave(self, member: Member) -> Forgotten:
        return await self._forget.finish(await self._sweeper.add([member.tombstone]))

    async def status(self, member: Member, may_read: ReadCheck) -> PrivacyStatus:
        counts, _ = await self._count(member, may_read)
        policy = await self._policy(member.id, member.guild_id)
        joined = [guild for _, guild in policy.joined if member.guild_id in (None, guild)]
        return PrivacyStatus(counts, len(joined), bool(policy.left), policy.has_consent(member.id))

    async def export(self, member: Member, may_read: ReadCheck, max_bytes: int) -> Export:
        counts, readable = await self._count(member, may_read)
        lines = [
            await self._workers.run(partial(_as_lines, found.source, found.page.documents))
            async for found in self._sweeper.find_once_each(readable)
        ]
        for score in counts.scores:
            picks = await self._store.rounds.picks_of(member.id, score.guild_id)
            lines.append(_score_line(score, picks))
        name, data = "smarg-export.jsonl", b"".join(lines)
        if len(data) > max_bytes:
            name, data = (
                f"{name}.gz",
                await self._workers.run(partial(gzip.compress, data), len(data)),
            )
        if len(data) > max_bytes:
            raise UserError("That is more than Discord lets me send. Export one server at a time.")
        return Export(counts, name, data)

    async def _policy(self, user_id: int, guild_id: int | None) -> Policy:
        [policy] = (await policies_of(self._store, [Scope(0, guild_id)], [user_id])).values()
        return policy

    async def _count(
        self, member: Member, may_read: ReadCheck
    ) -> tuple[StoredCounts, list[Tombstone]]:
        """Count what is tied to their ID. Also return what selects the visible part of it.

        A name proves nothing, so another author counts only through a link that they accepted.
        """
        store = self._store
        own: defaultdict[int, list[int]] = defaultdict(lambda: [member.id])
        for link in await store.links.of_member(member.id, member.guild_id):
            own[link.channel_id] += [link.who] * link.accepted
        anyone = {member.id}.union(*own.values())
        totals: Counter[int] = Counter()
        for source in await store.sources.searchable(member.guild_id, None, anyone):
            totals[source.channel_id] += await store.authors.total(
                source.id, own[source.channel_id]
            )
        totals, allowed = +totals, {}
        for channel_id in totals:
            scope = await store.channels.scope_of(channel_id)
            allowed[channel_id] = scope is not None and await may_read(scope)
        visible = {channel: total for channel, total in totals.most_common() if allowed[channel]}
        readable = [Tombstone(channel_id=n, author=who) for n in visible for who in own[n]]
        scores = await store.scores.of_member(member.id, member.guild_id)
        return StoredCounts(visible, totals.total() - sum(visible.values()), scores), readable


def _as_lines(source: Source, documents: list[Document]) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        {
            "channel": str(source.channel_id),
            "source": source.name,
            "author": document.author,
            "time": _written(document),
            "id": document.id,
            "text": document.text,
        }
        for document in documents
    )


def _score_line(score: Score, picks: list[tuple[float, bool]]) -> bytes:
    """It has a message's keys too, so that a program can read every line alike."""
    figures = {key: value for key, value in score._asdict().items() if not key.endswith("_id")}
    recent = [{"time": datetime.fromtimestamp(at, UTC), "right": right} for at, right in picks]
    line = {
        **dict.fromkeys(("channel", "author", "time", "id")),
        "source": "quiz scores",
        "text": "",
        "server": str(score.guild_id) if score.guild_id else None,
        "scores": figures | {"recent_answers": recent},
    }
    return msgspec.json.Encoder().encode_lines([line])


def _written(document: Document) -> datetime | str | None:
    if document.time is not None and int(document.time) in _YEARS_1_TO_9999:
        return datetime.fromtimestamp(document.time, UTC)
    return document.stamp
