"""What was forgotten and must not come back, and who has joined or left. None of it is text."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter

from bot.storage.database import Database, Transaction, as_json
from bot.storage.tables.scores import erase_player


@dataclass(frozen=True)
class Tombstone:
    """Covers the documents by any of its authors, with its phrase, or else in its span of time.

    With no channel it is a member who has left a server or, with no server, every one.
    """

    guild_id: int | None = None
    channel_id: int | None = None
    user_id: int | None = None
    #: Someone with no Discord ID, as `identity.who` gives them.
    author: int | None = None
    #: Instead of that, in a tombstone from database format 2. See `identity.untagged_name`.
    untagged_name: int | None = None
    #: The one channel in which `author` is the member who left.
    linked_in: int | None = None
    #: As `phrases.fingerprint` gives it.
    phrase: str | None = None
    #: Snowflakes. A document with no time is covered unless there is a `since`.
    since: int | None = None
    until: int | None = None
    #: The newest row when a moderator was asked to confirm. Later rows are not swept.
    last_row: int | None = field(default=None, compare=False)
    id: int | None = field(default=None, compare=False)
    #: One word of the phrase, which speeds up the search. It is never stored.
    word: str = field(default="", compare=False, repr=False)

    @property
    def authors(self) -> list[int]:
        return [author for author in (self.user_id, self.author) if author]


_STORED = [column.name for column in fields(Tombstone) if column.name != "word"]
_COLUMNS = ", ".join(_STORED)


class Tombstones:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, tombstones: list[Tombstone]) -> list[Tombstone]:
        """Record them as not yet swept. Return them, and any that a leaver's links add."""
        added = []
        async with self._database.transaction() as transaction:
            for tombstone in tombstones:
                if tombstone.channel_id is None:
                    await _withdraw_consent(transaction, tombstone)
                values = attrgetter(*_STORED)(replace(tombstone, id=None))
                [(number,)] = await transaction.run(
                    f"""INSERT INTO tombstones ({_COLUMNS})
                        VALUES ({", ".join("?" * len(values))}) RETURNING id""",
                    *values,
                )
                added.append(replace(tombstone, id=number))
                if tombstone.channel_id is None:
                    added += await cover_links(transaction, tombstone.user_id)
        return added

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


async def has_left(transaction: Transaction, user_id: int, guild_id: int | None) -> bool:
    """Asked inside a transaction, so that no write can slip in after their leaving."""
    return bool(
        await transaction.run(
            """SELECT 1 FROM tombstones
               WHERE channel_id IS NULL AND user_id = ?1 AND (guild_id IS NULL OR guild_id = ?2)
                 AND NOT EXISTS (SELECT 1 FROM joined WHERE user_id = ?1 AND guild_id = ?2)""",
            user_id,
            guild_id,
        )
    )


async def _withdraw_consent(transaction: Transaction, leaver: Tombstone) -> None:
    member, there = (leaver.user_id, leaver.guild_id), "coalesce(?, guild_id) = guild_id"
    await transaction.run(f"DELETE FROM joined WHERE user_id = ? AND {there}", *member)
    await erase_player(transaction, *member)
    await transaction.run(
        f"""DELETE FROM backfills
            WHERE user_id = ? AND channel_id IN (SELECT id FROM channels WHERE {there})""",
        *member,
    )
    await transaction.run(
        f"""DELETE FROM tombstones
            WHERE {_LEFT} AND author IS ? AND untagged_name IS ? AND linked_in IS ?""",
        *(*member, leaver.author, leaver.untagged_name, leaver.linked_in),
    )


async def cover_links(transaction: Transaction, user_id: int | None) -> list[Tombstone]:
    """Add a tombstone for each of a member's links where they have left. It outlives the link."""
    rows = await transaction.run(
        f"""WITH own AS (SELECT * FROM tombstones WHERE channel_id IS NULL AND user_id = ?1)
            INSERT INTO tombstones (guild_id, user_id, author, linked_in)
            SELECT guild_id, user_id, who, channel_id FROM links
            WHERE user_id = ?1 AND (user_id, guild_id) NOT IN joined
              AND EXISTS (SELECT 1 FROM own WHERE guild_id IS NULL OR guild_id = links.guild_id)
              AND NOT EXISTS (SELECT 1 FROM own WHERE author = who AND linked_in = links.channel_id)
            RETURNING {_COLUMNS}""",
        user_id,
    )
    return [Tombstone(*row) for row in rows]
