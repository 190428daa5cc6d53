"""The channels that own models, and how far each has changed."""

from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from bot.storage.database import Database, Transaction, as_json


@dataclass(frozen=True)
class Scope:
    """The channel that owns a model. Only a private thread has a parent."""

    channel_id: int
    guild_id: int | None
    parent_id: int | None = field(default=None, compare=False)


class Pool(NamedTuple):
    """What one model learns: all that one channel holds, or the conversation of some channels."""

    guild_id: int | None
    #: In rising order.
    channel_ids: tuple[int, ...]
    is_conversation: bool = False

    @classmethod
    def of(cls, scope: Scope) -> "Pool":
        return cls(scope.guild_id, (scope.channel_id,))


class Revisions(NamedTuple):
    channel_id: int
    latest: int
    #: When something was last forgotten.
    forgot_at: int
    #: When a duplicate last became an original.
    promoted_at: int


class State(NamedTuple):
    """All that a model in memory depends on."""

    channels: tuple[Revisions, ...] = ()
    blocked: tuple[str, ...] = ()
    #: A channel, an author in its uploads, and the member who has accepted that they are them.
    links: tuple[tuple[int, int, int], ...] = ()

    @property
    def forgettings(self) -> int:
        """A number that rises whenever anything is forgotten."""
        return sum(channel.forgot_at for channel in self.channels)

    @property
    def basis(self) -> object:
        """What a model cannot follow a document at a time. If this changes, it is built again."""
        promotions = [(channel.channel_id, channel.promoted_at) for channel in self.channels]
        return self.blocked, self.links, promotions

    def only_adds_to(self, earlier: "State") -> bool:
        return (self.forgettings, self.basis) == (earlier.forgettings, earlier.basis)

    def members_in(self, channel_id: int) -> dict[int, int]:
        """Return the member that each linked author counts as."""
        return {who: member for channel, who, member in self.links if channel == channel_id}


class Channels:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def state(self, pool: Pool) -> State:
        [(state,)] = await self._database.read(
            """WITH pool AS (SELECT value FROM json_each(?))
               SELECT json_array(
                   json((SELECT json_group_array(json_array(id, revision, forgot_at, promoted_at))
                         FROM channels WHERE id IN pool)),
                   json(coalesce((SELECT blocked FROM guilds WHERE id = ?), '[]')),
                   json((SELECT json_group_array(json_array(channel_id, who, user_id))
                         FROM links WHERE channel_id IN pool AND accepted)))""",
            as_json(pool.channel_ids),
            pool.guild_id,
        )
        return msgspec.json.decode(state, type=State)

    async def conversation(self, scope: Scope) -> dict[int, int]:
        """Count the messages that this channel, and each that shares in its server, could pool."""
        [(totals,)] = await self._database.read(
            """SELECT json_group_object(CAST(id AS TEXT), total) FROM (
                   SELECT channels.id, sum(documents) AS total
                   FROM channels JOIN sources ON channel_id = channels.id AND state = 'ready'
                   JOIN source_totals ON source_id = sources.id AND pooled
                   WHERE guild_id = ? AND parent_id IS NULL AND (share OR channels.id = ?)
                   GROUP BY channels.id)""",
            scope.guild_id,
            scope.channel_id,
        )
        return msgspec.json.decode(totals, type=dict[int, int])

    async def scope_of(self, channel_id: int) -> Scope | None:
        """Return None for a channel that has no server on record and holds nothing."""
        held = "SELECT 1 FROM sources WHERE channel_id = channels.id"
        found = await self._where(f"id = ? AND (guild_id OR EXISTS ({held}))", channel_id)
        return next(iter(found), None)

    async def in_guild(self, guild_id: int) -> list[Scope]:
        return await self._where("guild_id = ?", guild_id)

    async def under(self, guild_id: int, channel_id: int) -> list[Scope]:
        """Return a channel and its private threads."""
        return await self._where("guild_id = ?1 AND ?2 IN (id, parent_id)", guild_id, channel_id)

    async def behind(self) -> list[Scope]:
        return await self._where("missed_from IS NOT NULL")

    async def mark_offline(self, guild_id: int | None, shard: int, shards: int) -> None:
        """Note where catching up must start, before newer messages move `heard` on."""
        await self._database.write(
            """UPDATE channels SET missed_from = heard
               WHERE live_source AND missed_from IS NULL AND (?1 IS NULL OR guild_id = ?1)
                 AND (guild_id >> 22) % ?3 = ?2""",
            *(guild_id, shard, shards),
        )

    async def mark_caught_up(self, channel_id: int) -> None:
        await self._database.write(
            "UPDATE channels SET missed_from = NULL WHERE id = ?", channel_id
        )

    async def _where(self, condition: str, *parameters: object) -> list[Scope]:
        rows = await self._database.read(
            f"SELECT id, guild_id, parent_id FROM channels WHERE {condition}", *parameters
        )
        return [Scope(*row) for row in rows]


async def register(transaction: Transaction, scope: Scope) -> None:
    await transaction.run(
        """INSERT INTO channels (id, guild_id, parent_id) VALUES (?1, ?2, ?3)
           ON CONFLICT DO UPDATE SET guild_id = ?2, parent_id = coalesce(?3, parent_id)""",
        scope.channel_id,
        scope.guild_id,
        scope.parent_id,
    )


async def mark_learned(transaction: Transaction, channel_ids: list[int]) -> None:
    await transaction.run(
        "UPDATE channels SET revision = revision + 1 WHERE id IN (SELECT value FROM json_each(?))",
        as_json(channel_ids),
    )


async def mark_forgot(transaction: Transaction, channel_ids: list[int]) -> None:
    """Also retire every snapshot that may hold what went."""
    given = "(SELECT value FROM json_each(?1))"
    for statement in (
        f"""UPDATE channels SET revision = revision + 1, forgot_at = revision + 1
            WHERE id IN {given}""",
        f"""UPDATE snapshots SET state = 'stale' WHERE state != 'stale' AND id IN (
                SELECT snapshot_id FROM snapshot_channels WHERE channel_id IN {given})""",
    ):
        await transaction.run(statement, as_json(channel_ids))


async def mark_promoted(transaction: Transaction, channel_ids: list[int]) -> None:
    await mark_forgot(transaction, channel_ids)
    await transaction.run(
        "UPDATE channels SET promoted_at = revision WHERE id IN (SELECT value FROM json_each(?))",
        as_json(channel_ids),
    )
