"""Which servers the bot has been removed from, and dropping what is gone for good."""

from bot.storage.database import Database
from bot.storage.tables.channels import mark_forgot
from bot.storage.tables.rounds import drop_rounds


class Guilds:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_present(self, guild_id: int, bot_id: int) -> bool:
        current = "SELECT 1 FROM guilds WHERE id = ? AND seen_by = ? AND removed_at IS NULL"
        return bool(await self._database.read(current, guild_id, bot_id))

    async def mark_present(self, guild_id: int, bot_id: int) -> None:
        if not await self.is_present(guild_id, bot_id):
            await self._database.write(
                """INSERT INTO guilds (id, seen_by) VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET seen_by = ?2, removed_at = NULL""",
                guild_id,
                bot_id,
            )

    async def mark_removed(self, guild_id: int, bot_id: int, now: float) -> None:
        await self._database.write(
            "UPDATE guilds SET removed_at = coalesce(removed_at, ?) WHERE id = ? AND seen_by = ?",
            *(now, guild_id, bot_id),
        )

    async def mark_absent(self, guild_id: int, bot_id: int, now: float) -> None:
        """Like a removal, from a server that this bot user may never have been in."""
        await self._database.write(
            """INSERT INTO guilds (id, seen_by, removed_at) VALUES (?1, ?2, ?3)
               ON CONFLICT DO UPDATE SET seen_by = ?2, removed_at = ?3
               WHERE seen_by IS NOT ?2 OR removed_at IS NULL""",
            *(guild_id, bot_id, now),
        )

    async def is_removed(self, guild_id: int, bot_id: int) -> bool:
        removed = "SELECT 1 FROM guilds WHERE id = ? AND seen_by = ? AND removed_at IS NOT NULL"
        return bool(await self._database.read(removed, guild_id, bot_id))

    async def seen_by(self, bot_id: int) -> dict[int, float | None]:
        """Return the servers that this bot user was the last to be in, and when it was removed."""
        return dict(
            await self._database.read("SELECT id, removed_at FROM guilds WHERE seen_by = ?", bot_id)
        )

    async def drop_channel(self, channel_id: int) -> None:
        """Retire all that a channel has. Its revision stays, so that no model outlives that."""
        async with self._database.transaction() as transaction:
            await mark_forgot(transaction, [channel_id])
            await drop_rounds(transaction, "channel_id = ?", channel_id)
            for statement in (
                "UPDATE sources SET state = 'stale' WHERE channel_id = ?",
                "DELETE FROM removals WHERE channel_id = ?",
                "DELETE FROM tombstones WHERE channel_id = ?",
                "DELETE FROM asked WHERE channel_id = ?",
                "DELETE FROM links WHERE channel_id = ?",
                "DELETE FROM backfills WHERE channel_id = ?",
                "DELETE FROM history_jobs WHERE channel_id = ?",
                """REPLACE INTO channels (id, revision, forgot_at)
                   SELECT id, revision, forgot_at FROM channels WHERE id = ?""",
            ):
                await transaction.run(statement, channel_id)

    async def drop_guild(self, guild_id: int) -> None:
        """Whoever left stays out, should the bot ever be invited back."""
        async with self._database.transaction() as transaction:
            await transaction.run("DELETE FROM joined WHERE guild_id = ?", guild_id)
            await transaction.run("DELETE FROM scores WHERE guild_id = ?", guild_id)
            await transaction.run("DELETE FROM guilds WHERE id = ?", guild_id)
            transaction.mark_blanked()
