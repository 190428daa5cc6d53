"""/babble, /perplexity and /whowrote."""

import asyncio

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.context import choices, scope_of
from bot.cogs.responding import respond
from bot.services.queries import Queries
from bot.views import results
from corpus_engine.options import DEFAULT_ORDER, MAX_WORD_ORDER

# About as many as fit in one message.
_MAX_WORDS = 250
_MAX_PROMPT = 500
_ORDER = "How many tokens make an n-gram: 1 to 5, and 3 by default"


class Play(commands.Cog):
    def __init__(self, queries: Queries) -> None:
        self._queries = queries

    @app_commands.command()
    @app_commands.describe(
        prompt="Text to continue",
        like="An author to imitate",
        words="Exactly how many words to write; one sentence by default",
        order=_ORDER,
        seed="The same seed gives the same text",
    )
    async def babble(
        self,
        interaction: discord.Interaction,
        prompt: Range[str, 1, _MAX_PROMPT] = "",
        like: str | None = None,
        words: Range[int, 1, _MAX_WORDS] | None = None,
        order: Range[int, 1, MAX_WORD_ORDER] = DEFAULT_ORDER,
        seed: int | None = None,
    ) -> None:
        """Make up nonsense in this channel's style."""
        work = self._queries.babble(
            scope_of(interaction), prompt, words=words, order=order, like=like, seed=seed
        )
        await respond(interaction, work, results.babble)

    @babble.autocomplete("like")
    async def _authors(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        authors = await self._queries.authors(scope_of(interaction))
        return await asyncio.to_thread(choices, authors, typed)

    @app_commands.command()
    @app_commands.describe(
        text="The text to score; with none, the model is tested on its held-out 20%", order=_ORDER
    )
    async def perplexity(
        self,
        interaction: discord.Interaction,
        text: str | None = None,
        order: Range[int, 1, MAX_WORD_ORDER] = DEFAULT_ORDER,
    ) -> None:
        """Measure how surprising a text is to this channel's model."""
        work = self._queries.perplexity(scope_of(interaction), text, order)
        await respond(interaction, work, lambda result: results.perplexity(result, text))

    @app_commands.command()
    @app_commands.describe(text="The text whose author to guess")
    async def whowrote(self, interaction: discord.Interaction, text: str) -> None:
        """Guess which of this channel's authors wrote a text."""
        work = self._queries.whowrote(scope_of(interaction), text)
        await respond(interaction, work, lambda result: results.attribution(result, text))
