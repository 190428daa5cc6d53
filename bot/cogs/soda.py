"""/soda."""

import asyncio
from itertools import combinations

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.context import choices
from bot.cogs.responding import respond
from bot.views import results
from corpus_engine.soda import classroom_table, infer_dialect

_Name = app_commands.Range[str, 1, 100]


class Soda(commands.Cog):
    def __init__(self) -> None:
        self._table = classroom_table()

    @app_commands.command()
    @app_commands.describe(
        said="The word she used",
        didnt_say="A word she did not use, or several parted by commas",
        state="Where she is from, if you know",
    )
    async def soda(
        self,
        interaction: discord.Interaction,
        said: _Name | None = None,
        didnt_say: _Name = "",
        state: _Name | None = None,
    ) -> None:
        """Soda, pop or coke? Infer a speaker's word and home state by Bayes' rule."""
        work = asyncio.to_thread(infer_dialect, said, didnt_say, state)
        await respond(interaction, work, results.inference)

    @soda.autocomplete("said")
    async def _words(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices(self._table.words, typed)

    @soda.autocomplete("didnt_say")
    async def _pairs(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        words = self._table.words
        return choices([*words, *map(", ".join, combinations(words, 2))], typed)

    @soda.autocomplete("state")
    async def _states(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices(self._table.prior, typed)
