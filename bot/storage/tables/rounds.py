"""Recent quiz rounds, what players picked in them, and which messages have been asked."""

from typing import NamedTuple

import msgspec

from bot.storage.database import Database, Transaction, as_json
from bot.storage.tables.channels import Scope, register
from bot.storage.tables.scores import BOT_PLAYER, NO_SERVER, score_picks
from bot.storage.tables.tombstones import has_left


class Round(NamedTuple):
    """One question. Its text is found again from a row, or made again from a seed."""

    id: int
    #: The channel whose model or pool it draws on.
    channel_id: int
    guild_id: int | None
    is_pooled: bool
    asked_at: float
    #: A place among the choices, as `guess` is.
    truth: int
    #: A real message, its author as `identity.who` gives them, and which sentence, if just one.
    document_id: int | None = None
    author: int | None = None
    sentence: int | None = None
    #: A made-up line. The checksum tells whether the seed still gives that line.
    seed: int | None = None
    checksum: int | None = None
    #: The bot makes no guess about its own work.
    guess: int | None = None
    confidence: float = 0
    #: For a question of a daily round, its day counted from 1970, and its place in that.
    day: int | None = None
    position: int | None = None
    is_closed: bool = False
    #: The channel or thread, and the message, where the reveal is due.
    place_id: int | None = None
    message_id: int | None = None
    #: The authors to choose from, or none in "Human or bot?".
    choices: tuple[int, ...] = ()


class Pick(NamedTuple):
    user_id: int
    choice: int
    #: Whether the message is their own, which never scores.
    is_own: bool = False
    #: Their streak after it, once it has been scored.
    streak: int | None = None


class Rounds:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, scope: Scope, rounds: list[Round], used: list[tuple[int, int]]) -> None:
        """`used` are the rows that have had their turn, with their channels.

        Where a daily round has just been stored for someone else, that one stands.
        """
        async with self._database.transaction(durable=False) as transaction:
            await register(transaction, scope)
            places = ", ".join("?" * len(Round._fields))
            for item in rounds:
                await transaction.run(
                    f"INSERT OR IGNORE INTO rounds VALUES ({places})",
                    *(*item[:-1], as_json(item.choices)),
                )
            await transaction.run(
                "REPLACE INTO asked SELECT NULL, value ->> 0, value ->> 1 FROM json_each(?)",
                as_json(used),
            )

    async def turns(self, document_ids: list[int]) -> dict[int, int]:
        """Return the last turn of each of these rows that has had one."""
        [(turns,)] = await self._database.read(
            """SELECT json_group_object(CAST(document_id AS TEXT), turn) FROM asked
               WHERE document_id IN (SELECT value FROM json_each(?))""",
            as_json(document_ids),
        )
        return msgspec.json.decode(turns, type=dict[int, int])

    async def get(self, round_id: int) -> Round | None:
        return next(iter(await self._where("id = ?", round_id)), None)

    async def daily(self, channel_id: int, day: int) -> list[Round]:
        return await self._where("channel_id = ? AND day = ? ORDER BY position", channel_id, day)

    async def awaiting_reveal(self) -> list[Round]:
        return await self._where("message_id AND NOT is_closed")

    async def locate(self, round_id: int, place_id: int, message_id: int) -> None:
        await self._database.write(
            "UPDATE rounds SET place_id = ?, message_id = ? WHERE id = ?",
            *(place_id, message_id, round_id),
            durable=False,
        )

    async def pick(self, played: Round, pick: Pick) -> bool:
        """Record a first pick in an open round, unless its player has left. Say whether it was.

        The bot plays only the rounds that somebody else does.
        """
        insert = """INSERT OR IGNORE INTO picks SELECT id, ?2, ?3, ?4, NULL FROM rounds
                    WHERE id = ?1 AND NOT is_closed RETURNING 1"""
        async with self._database.transaction(durable=False) as transaction:
            if await has_left(transaction, pick.user_id, played.guild_id):
                return False
            is_new = bool(await transaction.run(insert, played.id, *pick[:-1]))
            if is_new and played.guess is not None and played.guild_id and not pick.is_own:
                await transaction.run(insert, played.id, BOT_PLAYER, played.guess, False)
        return is_new

    async def picks(self, round_id: int) -> list[Pick]:
        rows = await self._database.read(
            f"""SELECT user_id, choice, is_own, streak FROM picks
                WHERE round_id = ? AND user_id != {BOT_PLAYER}""",
            round_id,
        )
        return [Pick(*row) for row in rows]

    async def picks_of(self, user_id: int, guild_id: int) -> list[tuple[float, bool]]:
        """Return when each of their recent rounds was asked, and whether they were right."""
        rows = await self._database.read(
            f"""SELECT asked_at, choice = truth FROM picks JOIN rounds ON id = round_id
               WHERE user_id = ? AND coalesce(guild_id, {NO_SERVER}) = ? AND streak IS NOT NULL
               ORDER BY asked_at, position""",
            user_id,
            guild_id,
        )
        return [(asked_at, bool(is_right)) for asked_at, is_right in rows]

    async def score(self, played: Round, week: int) -> None:
        """Score the picks so far, and close the round unless it is open all day."""
        async with self._database.transaction() as transaction:
            await score_picks(transaction, played.id, week)
            await transaction.run(
                "UPDATE rounds SET is_closed = day IS NULL WHERE id = ?", played.id
            )

    async def drop(self, round_id: int) -> None:
        async with self._database.transaction() as transaction:
            await drop_rounds(transaction, "id = ?", round_id)

    async def expire(self, before: float) -> None:
        if await self._database.read("SELECT 1 FROM rounds WHERE asked_at < ? LIMIT 1", before):
            async with self._database.transaction() as transaction:
                await drop_rounds(transaction, "asked_at < ?", before)

    async def _where(self, condition: str, *parameters: object) -> list[Round]:
        rows = await self._database.read(f"SELECT * FROM rounds WHERE {condition}", *parameters)
        return [Round._make((*row, tuple(msgspec.json.decode(choices)))) for *row, choices in rows]


async def drop_rounds(transaction: Transaction, condition: str, value: float) -> None:
    chosen = f"(SELECT id FROM rounds WHERE {condition})"
    await transaction.run(f"DELETE FROM picks WHERE round_id IN {chosen}", value)
    await transaction.run(f"DELETE FROM rounds WHERE id IN {chosen}", value)
