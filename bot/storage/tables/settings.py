"""What a server's managers have chosen, for it and for each channel."""

from collections.abc import Collection

import msgspec

from bot.storage.database import Database, as_json
from bot.storage.tables.channels import Scope, mark_forgot, register
from bot.storage.tables.sources import open_live_source


class ChannelSettings(msgspec.Struct, frozen=True, array_like=True):
    channel_id: int
    guild_id: int | None
    live_source: int | None = None
    learning: bool = False
    #: The last message heard before going offline, until the channel has caught up.
    missed_from: int | None = None
    order: int | None = None
    #: As a percentage.
    reply_chance: float = 0
    #: Whether its conversation may count in other channels' pools.
    share: bool = True
    # The rest are the server's.
    everyone: bool = False
    blocked: tuple[str, ...] = ()
    retention_days: int = 0
    allow_slurs: bool = False


_decode = msgspec.json.Decoder(list[ChannelSettings], strict=False).decode


class SettingsTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, scope: Scope) -> ChannelSettings:
        [settings] = await self.of_each([scope])
        return settings

    async def of_each(self, scopes: Collection[Scope]) -> list[ChannelSettings]:
        [(rows,)] = await self._database.read(
            """SELECT json_group_array(json_array(
                   value ->> 0, value ->> 1, live_source, coalesce(learning, 0), missed_from,
                   ngram_order, coalesce(reply_chance, 0), coalesce(share, 1),
                   coalesce(everyone, 0),
                   json(coalesce(blocked, '[]')), coalesce(retention_days, 0),
                   coalesce(allow_slurs, 0)))
               FROM jsonb_each(?) LEFT JOIN channels ON channels.id = value ->> 0
               LEFT JOIN guilds ON guilds.id = value ->> 1""",
            as_json([(scope.channel_id, scope.guild_id) for scope in scopes]),
        )
        return _decode(rows)

    async def with_retention(self) -> list[ChannelSettings]:
        rows = await self._database.read(
            """SELECT channels.id, guild_id FROM guilds JOIN channels ON guild_id = guilds.id
               WHERE retention_days AND live_source"""
        )
        return await self.of_each([Scope(*row) for row in rows])

    async def reply_chances(self) -> dict[int, float]:
        return dict(
            await self._database.read("SELECT id, reply_chance FROM channels WHERE reply_chance")
        )

    async def listen(self, scope: Scope) -> None:
        """From now on, follow the edits and deletes in a channel."""
        async with self._database.transaction() as transaction:
            await register(transaction, scope)
            await open_live_source(transaction, scope.channel_id)

    async def set_channel(self, scope: Scope, **columns: float | str | None) -> None:
        async with self._database.transaction() as transaction:
            await register(transaction, scope)
            await transaction.run(_update("channels", columns), *columns.values(), scope.channel_id)

    async def set_guild(self, guild_id: int, **columns: float | str) -> None:
        async with self._database.transaction() as transaction:
            await transaction.run("INSERT OR IGNORE INTO guilds (id) VALUES (?)", guild_id)
            await transaction.run(_update("guilds", columns), *columns.values(), guild_id)
            if "blocked" in columns:  # which decides what the models hold
                rows = await transaction.run("SELECT id FROM channels WHERE guild_id = ?", guild_id)
                await mark_forgot(transaction, [channel_id for (channel_id,) in rows])


def _update(table: str, columns: Collection[str]) -> str:
    return f"UPDATE {table} SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?"
