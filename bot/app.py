"""The bot, wired together."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.errors import report
from bot.cogs.forget import Forget
from bot.cogs.help import Help
from bot.cogs.housekeeping import Housekeeping
from bot.cogs.lab import Lab
from bot.cogs.play import Play
from bot.cogs.responding import drain
from bot.cogs.scoring import Scoring
from bot.cogs.soda import Soda
from bot.cogs.train import Train
from bot.services.hub import Services
from bot.settings import Settings, load_settings

_SECONDS_TO_DRAIN = 3


class Smarg(commands.Bot):
    def __init__(self, services: Services) -> None:
        # Smarg never joins a voice channel, so it does not miss the libraries for that.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.services = services
        self.tree.error(report)

    async def login(self, token: str) -> None:
        # First, so that a wrong key does not use up one of the day's logins.
        await self.services.open()
        await super().login(token)

    async def setup_hook(self) -> None:
        services = self.services
        scoring = Scoring(services.queries)
        self.tree.add_command(scoring.menu)
        for cog in (
            Play(services.queries),
            scoring,
            Lab(services.queries),
            Soda(services.queries),
            Train(services.training),
            Forget(services.forgetting),
            Help(),
            Housekeeping(services),
        ):
            await self.add_cog(cog)
        await self.tree.sync()

    async def close(self) -> None:
        try:
            await drain(_SECONDS_TO_DRAIN)
            await super().close()
        finally:
            await self.services.close()


def create_bot(settings: Settings | None = None) -> Smarg:
    """Return the bot, not yet connected. It is configured from the environment by default."""
    return Smarg(Services(settings or load_settings()))
