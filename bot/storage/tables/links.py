"""Which authors in a channel's uploads a moderator has said are members."""

from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.tables.channels import mark_forgot
from bot.storage.tables.tombstones import Tombstone, cover_links


class Link(NamedTuple):
    channel_id: int
    #: The author, as `identity.who` gives them.
    who: int
    guild_id: int
    user_id: int
    made_by: int
    accepted: bool = False


class Links:
    """Models call an accepted author by the member's key, so a change retires their snapshots."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def in_channel(self, channel_id: int) -> list[Link]:
        return await self._where("channel_id = ?", channel_id)

    async def of_member(self, user_id: int, guild_id: int | None) -> list[Link]:
        """Return their links in one server or, with none, in all."""
        return await self._where(
            "user_id = ? AND coalesce(?, guild_id) = guild_id", user_id, guild_id
        )

    async def add(self, link: Link) -> list[Tombstone]:
        """Replace any link of that author. Return its tombstone, if the member has left."""
        async with self._database.transaction() as transaction:
            await transaction.run("REPLACE INTO links VALUES (?, ?, ?, ?, ?, ?)", *link)
            await mark_forgot(transaction, [link.channel_id])
            return await cover_links(transaction, link.user_id)

    async def accept(self, link: Link) -> bool:
        """Return whether the link still stands, and somebody else made it."""
        return await self._change(
            "UPDATE links SET accepted = 1 WHERE made_by != user_id AND", link
        )

    async def remove(self, link: Link) -> bool:
        return await self._change("DELETE FROM links WHERE", link)

    async def _change(self, statement: str, link: Link) -> bool:
        async with self._database.transaction() as transaction:
            changed = await transaction.run(
                f"{statement} channel_id = ? AND who = ? AND user_id = ? RETURNING channel_id",
                *(link.channel_id, link.who, link.user_id),
            )
            await mark_forgot(transaction, [channel_id for (channel_id,) in changed])
        return bool(changed)

    async def _where(self, condition: str, *parameters: object) -> list[Link]:
        rows = await self._database.read(f"SELECT * FROM links WHERE {condition}", *parameters)
        return [Link(*row) for row in rows]
