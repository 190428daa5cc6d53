"""The bot, wired together."""

import hashlib
import json
import sys
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.babble import BabbleCog
from bot.cogs.dialogue import DialogueCog
from bot.cogs.forget import ForgetCog
from bot.cogs.help import HelpCog
from bot.cogs.housekeeping import HousekeepingCog
from bot.cogs.lab import LabCog
from bot.cogs.leaderboard import LeaderboardCog
from bot.cogs.learning import LearningCog
from bot.cogs.messages import MessagesCog
from bot.cogs.perplexity import PerplexityCog
from bot.cogs.privacy import PrivacyCog
from bot.cogs.quiz import QuizCog
from bot.cogs.replies import RepliesCog
from bot.cogs.settings import SettingsCog
from bot.cogs.setup import SetupCog
from bot.cogs.soda import SodaCog
from bot.cogs.stats import StatsCog
from bot.cogs.train import TrainCog
from bot.cogs.whowrote import WhoWroteCog
from bot.gateway import GatewayBot
from bot.interactions.errors import report
from bot.interactions.responding import running_commands
from bot.interactions.rest import RestReader
from bot.logs import log, log_failure
from bot.services.concurrency.task_set import TaskSet
from bot.services.container import Services
from bot.settings import Settings, load_settings

_SECONDS_TO_DRAIN = 3


class Smarg(GatewayBot):
    def __init__(self, settings: Settings) -> None:
        # Smarg never joins a voice channel, so it does not miss the libraries for that.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(
                guilds=True, guild_messages=True, message_content=settings.channel_learning
            ),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.services = Services(settings, RestReader(self), _now)
        self._running_listeners = TaskSet()
        self.tree.error(report)

    def add_listener(
        self, func: Callable[..., Coroutine[Any, Any, Any]], /, name: str = discord.utils.MISSING
    ) -> None:
        """Cogs' listeners come through here, and are followed so that `close` can wait for them."""

        @wraps(func)
        async def followed(*arguments: Any) -> None:
            self._running_listeners.add_current()
            await func(*arguments)

        super().add_listener(followed, name)

    async def login(self, token: str) -> None:
        # First, so that a wrong key does not use up one of the day's logins.
        await self.services.open()
        await super().login(token)

    async def setup_hook(self) -> None:
        services = self.services
        perplexity, whowrote = PerplexityCog(services.queries), WhoWroteCog(services.whowrote)
        for menu in (perplexity.menu, whowrote.menu):
            self.tree.add_command(menu)
        for cog in (
            BabbleCog(services),
            RepliesCog(services),
            whowrote,
            QuizCog(self, services),
            LeaderboardCog(services.leaderboard),
            StatsCog(services),
            DialogueCog(services.dialogue),
            perplexity,
            LabCog(services.queries, services.whowrote),
            SodaCog(services.queries),
            TrainCog(services),
            ForgetCog(services),
            LearningCog(services),
            SettingsCog(services),
            SetupCog(services),
            PrivacyCog(services),
            MessagesCog(self, services),
            HelpCog(),
            HousekeepingCog(self, services),
        ):
            await self.add_cog(cog)
        for command in self.tree.get_commands():
            if command.guild_only:  # which discord.py lets the tree's own contexts override
                command.allowed_contexts = app_commands.AppCommandContext(dm_channel=False)
        await self._sync_if_changed()

    async def _sync_if_changed(self) -> None:
        """Discord allows 200 command creations a day."""
        own, synced = self.tree.get_commands(), self.services.store.commands
        payload = json.dumps([self.application_id, *(item.to_dict(self.tree) for item in own)])
        if await synced.are(digest := hashlib.sha256(payload.encode()).digest()):
            names = {item.name for item in own}
            # Unless some other program has replaced them.
            if {item.name for item in await self.tree.fetch_commands()} == names:
                return
        await self.tree.sync()
        await synced.record(digest)

    async def on_ready(self) -> None:
        log.info("Ready as %s. Servers: %d.", self.user, len(self.guilds))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        log.info("Joined server %d.", guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.info("Left server %d.", guild.id)

    async def on_message(self, _: discord.Message, /) -> None:
        """There are no prefix commands, and discord.py would log the words that it took for one."""

    async def on_error(self, event: str, /, *_: Any, **__: Any) -> None:
        if error := sys.exception():
            log_failure(f"Handling {event}", error)

    async def close(self) -> None:
        try:
            await running_commands.drain(_SECONDS_TO_DRAIN)
            await super().close()
            # A delete that has just been heard still has to reach the database.
            await self._running_listeners.drain(_SECONDS_TO_DRAIN)
        finally:
            await self.services.close()


def _now() -> float:
    """By way of discord.py, so that a simulator can move it."""
    return discord.utils.utcnow().timestamp()


def create_bot(settings: Settings | None = None) -> Smarg:
    """Return the bot, not yet connected. It is configured from the environment by default."""
    return Smarg(settings or load_settings())
