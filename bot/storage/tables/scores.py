"""Each player's quiz totals in each server."""

from typing import NamedTuple

import msgspec

from bot.storage.database import Database, Transaction

#: The bot's own `user_id` as a player, and the `guild_id` of scores from DMs.
BOT_PLAYER = NO_SERVER = 0


class Score(NamedTuple):
    guild_id: int
    user_id: int
    played: int
    points: int
    #: The last week in which they played, counted from 1970, and their totals in it.
    week: int
    week_played: int
    week_points: int
    streak: int
    best_streak: int
    #: Rounds that they got and the bot missed, and the other way round.
    beat_bot: int
    lost_to_bot: int


class Scores:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def in_guild(self, guild_id: int) -> list[Score]:
        return await self._where("guild_id = ?", guild_id)

    async def of_member(self, user_id: int, guild_id: int | None) -> list[Score]:
        """Return their scores in one server or, with none, in all."""
        return await self._where(
            "user_id = ? AND coalesce(?, guild_id) = guild_id", user_id, guild_id
        )

    async def _where(self, condition: str, *parameters: object) -> list[Score]:
        [(rows,)] = await self._database.read(
            f"""SELECT json_group_array(json_array({", ".join(Score._fields)}))
                FROM scores WHERE {condition}""",
            *parameters,
        )
        return msgspec.json.decode(rows, type=list[Score])


async def score_picks(transaction: Transaction, round_id: int, week: int) -> None:
    """Add a round's picks to their players' totals, once each, and note the streak on each."""
    waiting = "round_id = ?1 AND picks.streak IS NULL AND NOT is_own"
    await transaction.run(
        f"""INSERT INTO scores
            SELECT server, user_id, 1, point, ?2, 1, point, point, point,
                   point > bot_point IS TRUE, point < bot_point IS TRUE
            FROM (SELECT coalesce(guild_id, {NO_SERVER}) AS server, user_id,
                         choice = truth AS point, guess = truth AS bot_point
                  FROM picks JOIN rounds ON id = round_id WHERE {waiting})
            WHERE TRUE ON CONFLICT DO UPDATE SET
                played = played + 1, points = points + excluded.points, week = ?2,
                week_played = week_played * (week = ?2) + 1,
                week_points = week_points * (week = ?2) + excluded.points,
                streak = (streak + 1) * excluded.points,
                best_streak = max(best_streak, (streak + 1) * excluded.points),
                beat_bot = beat_bot + excluded.beat_bot,
                lost_to_bot = lost_to_bot + excluded.lost_to_bot""",
        round_id,
        week,
    )
    await transaction.run(
        f"""UPDATE picks SET streak = scores.streak FROM rounds, scores
            WHERE {waiting} AND rounds.id = round_id AND scores.user_id = picks.user_id
              AND scores.guild_id = coalesce(rounds.guild_id, {NO_SERVER})""",
        round_id,
    )


async def erase_player(transaction: Transaction, user_id: int | None, guild_id: int | None) -> None:
    """Erase their scores and picks in one server or, with none, everywhere."""
    there = "(?2 IS NULL OR guild_id = ?2)"
    for statement in (
        f"DELETE FROM scores WHERE user_id = ?1 AND {there}",
        f"""DELETE FROM picks WHERE user_id = ?1
            AND EXISTS (SELECT 1 FROM rounds WHERE id = round_id AND {there})""",
    ):
        await transaction.run(statement, user_id, guild_id)
    transaction.mark_blanked()
