"""/forget."""

from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.context import MODERATORS, choices, scope_of
from bot.cogs.errors import report
from bot.cogs.responding import respond, send
from bot.services.forgetting import Forgetting
from bot.storage.sources import Source
from bot.views import forgetting as views
from bot.views.reply import Reply

# Short of the 15 minutes after which the question could no longer be withdrawn.
_SECONDS_TO_CONFIRM = 300


class _Confirmation(discord.ui.View):
    """Forgets exactly the sources that were shown, if the member who asked says so."""

    def __init__(
        self, asked: discord.Interaction, forgetting: Forgetting, sources: list[Source]
    ) -> None:
        super().__init__(timeout=_SECONDS_TO_CONFIRM)
        self._asked = asked
        self._forgetting = forgetting
        self._sources = sources

    @discord.ui.button(label="Forget", style=discord.ButtonStyle.danger)
    async def _confirm(self, interaction: discord.Interaction, _: discord.ui.Button[Any]) -> None:
        await self._close(interaction, views.WORKING)
        work = self._forgetting.forget(scope_of(self._asked), self._sources)
        await respond(interaction, work, views.forgotten, private=True)

    @discord.ui.button(label="Cancel")
    async def _cancel(self, interaction: discord.Interaction, _: discord.ui.Button[Any]) -> None:
        await self._close(interaction, views.KEPT)

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        return interaction.user.id == self._asked.user.id

    async def on_timeout(self) -> None:
        await send(self._asked, views.KEPT, private=True)

    async def on_error(
        self, interaction: discord.Interaction, error: Exception, _: discord.ui.Item[Any], /
    ) -> None:
        await report(interaction, error)

    async def _close(self, interaction: discord.Interaction, reply: Reply) -> None:
        self.stop()
        await interaction.response.edit_message(content=reply.content, embed=None, view=None)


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
            buttons = _Confirmation(interaction, self._forgetting, sources)
            return views.question(sources, parent_id, buttons)

        await respond(interaction, self._forgetting.choose(scope, name), question, private=True)
