"""Following the servers and channels that come and go."""

from collections.abc import Awaitable, Callable, Container

from bot.logs import log
from bot.services.ingest.history import History
from bot.services.ingest.history_reader import DiscordReader
from bot.services.models.cache import ModelCache
from bot.services.policy.admission import DAY
from bot.storage.store import Store
from bot.storage.tables.channels import Scope

GRACE_DAYS = 7


class ServerService:
    def __init__(
        self,
        store: Store,
        cache: ModelCache,
        history: History,
        discord: DiscordReader,
        clock: Callable[[], float],
    ) -> None:
        self._store = store
        self._cache = cache
        self._history = history
        self._discord = discord
        self._clock = clock

    async def mark_offline(
        self, guild_id: int | None = None, shard: tuple[int, int] = (0, 1)
    ) -> None:
        """`shard` is its number, and how many there are."""
        await self._store.channels.mark_offline(guild_id, *shard)

    async def is_present(self, guild_id: int, bot_id: int) -> bool:
        return await self._store.guilds.is_present(guild_id, bot_id)

    async def arrived(self, guild_id: int, bot_id: int, visible: Container[int]) -> None:
        """Find out what happened in a server while the bot was away."""
        await self._store.guilds.mark_present(guild_id, bot_id)
        for scope in await self._store.channels.in_guild(guild_id):
            if scope.channel_id not in visible and await self._discord.is_deleted(scope.channel_id):
                await self._drop([scope])
            else:
                self._history.resume(scope)

    async def retry(self, is_present: Callable[[int], bool]) -> None:
        """Try again wherever catching up has failed."""
        for scope in await self._store.channels.behind():
            if is_present(scope.guild_id or 0):
                self._history.resume(scope)

    async def removed(self, guild_id: int, bot_id: int) -> None:
        await self._store.guilds.mark_removed(guild_id, bot_id, self._clock())

    async def used_from_outside(
        self, guild_id: int, bot_id: int, is_absent: Callable[[], Awaitable[bool]]
    ) -> None:
        """A server that has only the commands never sends a removal, so this counts as one."""
        guilds = self._store.guilds
        if not await guilds.is_removed(guild_id, bot_id) and await is_absent():
            await guilds.mark_absent(guild_id, bot_id, self._clock())

    async def review(self, bot_id: int, is_absent: Callable[[int], bool]) -> None:
        """Erase the servers that this same bot user has been out of for the grace period."""
        for guild_id, removed_at in (await self._store.guilds.seen_by(bot_id)).items():
            if not is_absent(guild_id):
                continue
            if removed_at is None:
                await self.removed(guild_id, bot_id)
            elif self._clock() >= removed_at + GRACE_DAYS * DAY:
                await self._drop(await self._store.channels.in_guild(guild_id))
                await self._store.guilds.drop_guild(guild_id)
                log.info("Erased server %d, which removed the bot.", guild_id)

    async def channels(self, guild_id: int) -> list[Scope]:
        return await self._store.channels.in_guild(guild_id)

    async def channel_deleted(self, guild_id: int, channel_id: int) -> None:
        await self._drop(await self._store.channels.under(guild_id, channel_id))

    async def _drop(self, scopes: list[Scope]) -> None:
        for scope in scopes:
            await self._history.cancel(scope)
            await self._store.guilds.drop_channel(scope.channel_id)
            await self._cache.drop(scope.channel_id)
            await self._store.eraser.erase(scope.channel_id)
