"""Which version of the slash commands Discord was last sent."""

from bot.storage.database import Database


class SyncedCommands:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def are(self, digest: bytes) -> bool:
        return bool(await self._database.read("SELECT 1 FROM commands WHERE digest = ?", digest))

    async def record(self, digest: bytes) -> None:
        await self._database.write("REPLACE INTO commands (rowid, digest) VALUES (1, ?)", digest)
