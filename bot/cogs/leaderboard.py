"""/leaderboard."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import UserError
from bot.interactions.access import home_of
from bot.interactions.responding import respond
from bot.services.leaderboard import Leaderboard, LeaderboardService
from bot.views.games import leaderboard as views


class LeaderboardCog(commands.Cog):
    def __init__(self, leaderboard: LeaderboardService) -> None:
        self._leaderboard = leaderboard

    @app_commands.command()
    async def leaderboard(self, interaction: discord.Interaction) -> None:
        """See who leads this server's quiz, this week and of all time."""

        async def work() -> Leaderboard:
            if not interaction.guild_id:
                raise UserError("Each server has its own leaderboard. Run this in one.")
            return await self._leaderboard.of(home_of(interaction.channel), interaction.user.id)

        await respond(interaction, work(), views.leaderboard)
