"""/help."""

from typing import cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.interactions.buttons import on_button
from bot.interactions.responding import send
from bot.views import help as views


class HelpCog(commands.Cog):
    #: Shown above every page. The demo says here how it differs from Discord.
    note: str | None = None

    @app_commands.command()
    @app_commands.describe(page="course has a command for each exercise; options explains choices")
    async def help(self, interaction: discord.Interaction, page: views.Page = "start") -> None:
        """Show what Smarg can do, and how to do a course's exercises with it."""
        await self._show(interaction, page)

    @on_button(views.PAGE_BUTTON)
    async def _turn(self, click: discord.Interaction) -> None:
        page = (click.custom_id or "").removeprefix(views.PAGE_BUTTON)
        await click.response.defer()
        await self._show(click, cast(views.Page, page))

    async def _show(self, interaction: discord.Interaction, page: views.Page) -> None:
        may_listen = interaction.client.intents.message_content
        reply = views.page(page, may_listen=may_listen, note=self.note)
        await send(interaction, reply, private=True)
