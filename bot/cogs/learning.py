"""/learning."""

from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import LearningOffError, UserError
from bot.interactions.access import scope_of, scope_to_store, to_read
from bot.interactions.context import MANAGERS, require_an_audience
from bot.interactions.responding import NETWORK_ERRORS, respond
from bot.interactions.rest import require
from bot.services.container import Services
from bot.views import learning as views
from bot.views.reply import Reply

_HEARING = discord.Permissions(view_channel=True)


@app_commands.guild_only()
@app_commands.default_permissions(MANAGERS)
class LearningCog(commands.GroupCog, name="learning", description="Learn from new messages here."):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._settings = services.settings

    @app_commands.command()
    async def on(self, interaction: discord.Interaction) -> None:
        """Learn from the members here who consent, and post a notice that says so."""

        async def work() -> Reply:
            if not self._services.config.channel_learning:
                raise LearningOffError
            scope = await scope_to_store(interaction)
            require_an_audience(interaction)
            needed = to_read(interaction.channel, _HEARING)
            require(interaction.app_permissions, needed, scope.channel_id)
            return views.notice(await self._settings.set_learning(scope, since=interaction.id))

        try:
            await respond(interaction, work())
        except NETWORK_ERRORS:
            # Nobody is learned where the notice could not be posted.
            with suppress(UserError):
                await self._settings.set_learning(scope_of(interaction), since=None)
            raise

    @app_commands.command()
    async def off(self, interaction: discord.Interaction) -> None:
        """Stop learning from new messages here."""

        async def work() -> Reply:
            await self._settings.set_learning(scope := scope_of(interaction), since=None)
            return views.stopped(scope.channel_id)

        await respond(interaction, work())
