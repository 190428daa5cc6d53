"""/dialogue."""

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.interactions.options import Channel, Corpus, File, author_choices, described, query_of
from bot.interactions.responding import respond
from bot.services.dialogue import DialogueOptions, DialogueService
from bot.services.models.pools import Reach
from bot.views.games import dialogue as views
from bot.views.reply import Reply
from corpus_engine.options import DEFAULT_TURNS

# About as many as fit on the screen of a phone.
_MAX_TURNS = 8


class DialogueCog(commands.Cog):
    def __init__(self, dialogue: DialogueService) -> None:
        self._dialogue = dialogue

    @app_commands.command()
    @described(
        first="Who speaks first; I pick someone by default",
        second="Who answers; I pick someone by default",
        about="What they talk about",
        turns=f"How many lines; {DEFAULT_TURNS} by default",
    )
    async def dialogue(
        self,
        interaction: discord.Interaction,
        first: str | None = None,
        second: str | None = None,
        about: Range[str, 1, 100] | None = None,
        turns: Range[int, 2, _MAX_TURNS] = DEFAULT_TURNS,
        seed: int | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Make up a short exchange between two authors, each in their own voice."""

        async def work() -> Reply:
            options = DialogueOptions(first, second, about, turns, seed)
            return views.dialogue(await self._dialogue.dialogue(query_of(interaction), options))

        await respond(interaction, work())

    @dialogue.autocomplete("first")
    @dialogue.autocomplete("second")
    async def _authors(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        return await author_choices(interaction, typed)
