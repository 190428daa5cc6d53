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


class State(NamedTuple):
    """All that a model in memory depends on."""

    revision: int = 0
    #: The revision at which something was last forgotten.
    forgot_at: int = 0
    blocked: tuple[str, ...] = ()
    #: Pairs of an upload's author and the member who has accepted that they are that author.
    links: tuple[tuple[int, int], ...] = ()
    #: The revision at which a duplicate last became an original.
    promoted_at: int = 0

    @property
    def basis(self) -> object:
        """What a model cannot follow a document at a time. If this changes, it is built again."""
        return self.blocked, self.links, self.promoted_at


class Channels:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def state(self, channel_id: int) -> State:
        rows = await self._database.read(
            """SELECT json_array(revision, forgot_at, json(coalesce(blocked, '[]')), json((
                   SELECT json_group_array(json_array(who, user_id)) FROM links
                   WHERE channel_id = channels.id AND accepted)), promoted_at)
               FROM channels LEFT JOIN guilds ON guilds.id = guild_id WHERE channels.id = ?""",
            channel_id,
        )
        return msgspec.json.decode(rows[0][0], type=State) if rows else State()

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
    for statement in (
        "UPDATE channels SET revision = revision + 1, forgot_at = revision + 1 WHERE id",
        "UPDATE snapshots SET state = 'stale' WHERE state != 'stale' AND channel_id",
    ):
        await transaction.run(
            f"{statement} IN (SELECT value FROM json_each(?))", as_json(channel_ids)
        )


async def mark_promoted(transaction: Transaction, channel_ids: list[int]) -> None:
    await mark_forgot(transaction, channel_ids)
    await transaction.run(
        "UPDATE channels SET promoted_at = revision WHERE id IN (SELECT value FROM json_each(?))",
        as_json(channel_ids),
    )
