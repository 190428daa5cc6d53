"""/help."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.interactions.responding import send
from bot.views import guidance


class HelpCog(commands.Cog):
    @app_commands.command()
    async def help(self, interaction: discord.Interaction) -> None:
        """Show what Smarg can do."""
        await send(
            interaction,
            guidance.tour(may_listen=interaction.client.intents.message_content),
            private=True,
        )
