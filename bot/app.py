"""The bot, wired together."""

import asyncio
import hashlib
import json
import sys
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.babble import Babbler
from bot.cogs.forget import Forget
from bot.cogs.help import Help
from bot.cogs.housekeeping import Housekeeping
from bot.cogs.lab import Lab
from bot.cogs.learning import Learning
from bot.cogs.messages import Listening
from bot.cogs.perplexity import Scoring
from bot.cogs.privacy import Privacy
from bot.cogs.quiz import Quiz
from bot.cogs.replies import Chatting
from bot.cogs.settings import Preferences
from bot.cogs.soda import Soda
from bot.cogs.train import Train
from bot.cogs.whowrote import Guesser
from bot.gateway import GatewayBot
from bot.interactions.errors import report
from bot.interactions.responding import drain, wind_down
from bot.interactions.rest import DiscordArchive
from bot.logs import log_failure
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
        self.services = Services(settings, DiscordArchive(self), _now)
        self.tree.error(report)

    async def login(self, token: str) -> None:
        # First, so that a wrong key does not use up one of the day's logins.
        await self.services.open()
        await super().login(token)

    async def setup_hook(self) -> None:
        services = self.services
        scoring, guesser = Scoring(services.queries), Guesser(services.guessing)
        for menu in (scoring.menu, guesser.menu):
            self.tree.add_command(menu)
        for cog in (
            Babbler(services),
            Chatting(services),
            guesser,
            Quiz(services.quizzing),
            scoring,
            Lab(services.queries, services.guessing),
            Soda(services.queries),
            Train(services),
            Forget(services),
            Learning(services),
            Preferences(services),
            Privacy(services),
            Listening(self, services),
            Help(),
            Housekeeping(self, services),
        ):
            await self.add_cog(cog)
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

    async def on_message(self, _: discord.Message, /) -> None:
        """There are no prefix commands, and discord.py would log the words that it took for one."""

    async def on_error(self, event: str, /, *_: Any, **__: Any) -> None:
        if error := sys.exception():
            log_failure(f"Handling {event}", error)

    async def close(self) -> None:
        try:
            await drain(_SECONDS_TO_DRAIN)
            await super().close()
            # A delete that has just been heard still has to reach the database.
            others = asyncio.all_tasks() - {asyncio.current_task()}
            listeners = [task for task in others if task.get_name().startswith("discord.py: on_")]
            await wind_down(listeners, _SECONDS_TO_DRAIN)
        finally:
            await self.services.close()


def _now() -> float:
    """By way of discord.py, so that a simulator can move it."""
    return discord.utils.utcnow().timestamp()


def create_bot(settings: Settings | None = None) -> Smarg:
    """Return the bot, not yet connected. It is configured from the environment by default."""
    return Smarg(settings or load_settings())
