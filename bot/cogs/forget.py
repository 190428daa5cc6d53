"""/forget."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.confirmation import Confirmation
from bot.cogs.context import MODERATORS, choices, scope_of
from bot.cogs.responding import respond
from bot.services.forgetting import Forgetting
from bot.storage.sources import Source
from bot.views import forgetting as views
from bot.views.reply import Reply


@app_commands.default_permissions(MODERATORS)
class Forget(commands.GroupCog, name="forget", description="Unlearn text and erase it."):
    def __init__(self, forgetting: Forgetting) -> None:
        self._forgetting = forgetting

    @app_commands.command()
    @app_commands.describe(name="The source, as /train status lists it")
    async def source(self, interaction: discord.Interaction, name: str) -> None:
        """Forget one file, pasted text or library corpus."""
        await self._ask(interaction, name)

    @source.autocomplete("name")
    async def _sources(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        sources = await self._forgetting.sources(scope_of(interaction))
        return choices(reversed(sources), typed)

    @app_commands.command()
    async def everything(self, interaction: discord.Interaction) -> None:
        """Forget all that this channel's model has learned."""
        await self._ask(interaction, None)

    async def _ask(self, interaction: discord.Interaction, name: str | None) -> None:
        scope = scope_of(interaction)
        parent_id = scope.channel_id if scope.channel_id != interaction.channel_id else None

        def question(sources: list[Source]) -> Reply:
            async def forget(click: discord.Interaction) -> None:
                """Exactly the sources that were shown."""
                work = self._forgetting.forget(scope, sources)
                await respond(click, work, views.forgotten, private=True)

            buttons = Confirmation(interaction, views.BUTTONS, forget)
            return views.question(sources, parent_id, buttons)

        await respond(interaction, self._forgetting.choose(scope, name), question, private=True)
