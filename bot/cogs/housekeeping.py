"""Work that nobody asks for: erasing, saving idle models, and following servers."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

import discord
from discord.ext import commands, tasks

from bot.interactions.access import is_hidden
from bot.interactions.installation import lacks_bot_user
from bot.interactions.notices import welcome
from bot.interactions.responding import NETWORK_ERRORS
from bot.logs import attempted
from bot.services.container import Services

# Or a new database would greet every server that the bot has long been in.
_RECENTLY = timedelta(days=7)
_attempted = partial(attempted, "Housekeeping, which will be tried again,")


class HousekeepingCog(commands.Cog):
    def __init__(self, client: discord.Client, services: Services) -> None:
        self._client = client
        self._services = services
        self._servers = services.servers
        self._has_started = False

    async def cog_load(self) -> None:
        for loop in (self._erase, self._tidy, self._review):
            loop.start()

    async def cog_unload(self) -> None:
        for loop in (self._erase, self._tidy, self._review):
            loop.cancel()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        """A new session, unlike a resumed one, does not replay what it missed."""
        await self._servers.mark_offline(shard=(shard_id, self._client.shard_count or 1))

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self._has_started:
            self._has_started = True
            for guild in self._client.guilds:
                await _attempted(self.on_guild_join(guild))
        await self._review()

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self._servers.mark_offline(guild.id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """At the start too, for a server that invited the bot while it was offline."""
        joined_at = guild.me and guild.me.joined_at
        is_recent = not joined_at or discord.utils.utcnow() - joined_at < _RECENTLY
        is_new = is_recent and not await self._servers.is_present(guild.id, self._bot_id)
        await self._arrived(guild)
        if is_new and not guild.unavailable:
            await welcome(guild)

    @commands.Cog.listener("on_guild_available")
    async def _arrived(self, guild: discord.Guild) -> None:
        if self._has_started and not guild.unavailable:
            visible = {channel.id for channel in (*guild.channels, *guild.threads)}
            await self._servers.arrived(guild.id, self._bot_id, visible)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._servers.removed(guild.id, self._bot_id)

    @commands.Cog.listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        """No edit or delete was heard from a channel while it was hidden."""
        if is_hidden(before) and not is_hidden(after):
            await self._servers.mark_offline(after.guild.id)
            await self._arrived(after.guild)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if (guild_id := interaction.guild_id) and not self._client.get_guild(guild_id):
            with suppress(*NETWORK_ERRORS):  # the next interaction asks again
                is_absent = partial(lacks_bot_user, interaction)
                await self._servers.used_from_outside(guild_id, self._bot_id, is_absent)

    @tasks.loop(seconds=30)
    async def _erase(self) -> None:
        await _attempted(self._services.erase())

    @tasks.loop(minutes=1)
    async def _tidy(self) -> None:
        await _attempted(self._services.tidy())

    @tasks.loop(hours=1)
    async def _review(self) -> None:
        if self._client.is_ready():
            await _attempted(self._servers.review(self._bot_id, self._is_absent))
            await _attempted(self._servers.retry(lambda n: bool(self._client.get_guild(n))))

    @property
    def _bot_id(self) -> int:
        assert self._client.user is not None
        return self._client.user.id

    def _is_absent(self, guild_id: int) -> bool:
        """A server in an outage is still listed, and one on another process's shard never is."""
        client = self._client
        own_shards = getattr(client, "shard_ids", None)
        is_ours = not own_shards or (guild_id >> 22) % (client.shard_count or 1) in own_shards
        return is_ours and client.get_guild(guild_id) is None
