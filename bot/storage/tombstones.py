"""What was forgotten and must not come back, and who has joined or left. None of it is text."""

from collections.abc import Collection
from dataclasses import astuple, dataclass, replace

from bot.storage.database import Database, as_json
from bot.storage.sources import Kind


@dataclass(frozen=True)
class Tombstone:
    """Covers the documents that meet every condition that it has.

    With no channel it is a member who has left a server or, with no server, every one.
    """

    guild_id: int | None = None
    channel_id: int | None = None
    user_id: int | None = None
    #: An author's name as `identity.who` gives it, for documents with no Discord ID.
    name: int | None = None
    #: As `phrases.fingerprint` gives it.
    phrase: str | None = None
    #: Snowflakes. A document with no time is covered unless there is a `since`.
    since: int | None = None
    until: int | None = None
    id: int | None = None

    @property
    def authors(self) -> list[int]:
        return [author for author in (self.user_id, self.name) if author]

    def reaches(self, author: int, kind: Kind) -> bool:
        """Anyone can take any name, so a leaver's counts only where it is a Discord username."""
        return author > 0 or self.channel_id is not None or kind == "discord"

    def spans(self, moment: int | None) -> bool:
        if moment is None:
            return self.since is None
        return (self.since or 0) <= moment and (self.until is None or moment <= self.until)


_COLUMNS = "guild_id, channel_id, user_id, name, phrase, since, until, id"


class Tombstones:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, tombstone: Tombstone) -> Tombstone:
        """Record one as not yet swept. Leaving also withdraws the member's consent."""
        async with self._database.transaction() as transaction:
            if tombstone.channel_id is None:
                member = (tombstone.user_id, tombstone.guild_id)
                await transaction.run(
                    "DELETE FROM joined WHERE user_id = ? AND coalesce(?, guild_id) = guild_id",
                    *member,
                )
                await transaction.run(
                    f"DELETE FROM tombstones WHERE {_LEFT} AND name IS ?", *member, tombstone.name
                )
            [(number,)] = await transaction.run(
                f"INSERT INTO tombstones ({_COLUMNS}) VALUES (?,?,?,?,?,?,?,?) RETURNING id",
                *astuple(replace(tombstone, id=None)),
            )
        return replace(tombstone, id=number)

    async def join(self, guild_id: int, user_id: int) -> None:
        async with self._database.transaction() as transaction:
            await transaction.run("INSERT OR IGNORE INTO joined VALUES (?, ?)", user_id, guild_id)
            await transaction.run(f"DELETE FROM tombstones WHERE {_LEFT}", user_id, guild_id)

    async def joined(self, user_ids: Collection[int] | None) -> set[tuple[int, int]]:
        """Return each of these users, or of all, with each server that they have joined."""
        if user_ids is None:
            return set(await self._database.read("SELECT * FROM joined"))
        rows = await self._database.read(
            "SELECT * FROM joined WHERE user_id IN (SELECT value FROM json_each(?))",
            as_json(list(user_ids)),
        )
        return set(rows)

    async def leavers(self, user_ids: Collection[int] | None) -> list[Tombstone]:
        """Return the tombstones of these members, or of all, who have left anywhere."""
        if user_ids is None:
            return await self._where("channel_id IS NULL")
        return await self._where(
            "channel_id IS NULL AND user_id IN (SELECT value FROM json_each(?))",
            as_json(list(user_ids)),
        )

    async def in_channels(self, channel_ids: Collection[int]) -> list[Tombstone]:
        return await self._where(
            "channel_id IN (SELECT value FROM json_each(?))", as_json(list(channel_ids))
        )

    async def every(self) -> list[Tombstone]:
        return await self._where("TRUE ORDER BY id")

    async def unswept(self) -> list[Tombstone]:
        return await self._where("NOT swept")

    async def mark_swept(self, tombstone: Tombstone) -> None:
        await self._database.write("UPDATE tombstones SET swept = 1 WHERE id = ?", tombstone.id)

    async def last_id(self) -> int:
        [(last,)] = await self._database.read("SELECT coalesce(max(id), 0) FROM tombstones")
        return int(last)

    async def lift(self, channel_id: int) -> None:
        """Let what moderators forgot in a channel be learned again."""
        await self._database.write(
            "DELETE FROM tombstones WHERE channel_id = ? AND swept", channel_id
        )

    async def _where(self, condition: str, *parameters: object) -> list[Tombstone]:
        rows = await self._database.read(
            f"SELECT {_COLUMNS} FROM tombstones WHERE {condition}", *parameters
        )
        return [Tombstone(*row) for row in rows]


_LEFT = "channel_id IS NULL AND user_id = ? AND guild_id IS ?"
