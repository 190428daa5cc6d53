"""/whowrote, and the "Who wrote this?" menu."""

from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.interactions.menus import on_message
from bot.interactions.options import Channel, Corpus, File, described, query_of
from bot.interactions.responding import respond
from bot.services.models.pools import Reach
from bot.services.models.queries import Answer
from bot.services.whowrote import Guess, WhoWroteService
from bot.views import whowrote as views
from corpus_engine.authors.results import Method


class WhoWroteCog(commands.Cog):
    def __init__(self, whowrote: WhoWroteService) -> None:
        self._whowrote = whowrote
        self.menu = app_commands.ContextMenu(name="Who wrote this?", callback=self._who_wrote_this)

    @app_commands.command()
    @described(
        text="The text whose author to guess",
        method="style (the default) gives odds; the rest are textbook methods, explained in /help",
    )
    async def whowrote(
        self,
        interaction: discord.Interaction,
        text: str,
        method: Method = "style",
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Guess which of this channel's authors wrote a text."""
        await self._guess(interaction, text, method)

    async def _who_wrote_this(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> None:
        guess = partial(self._guess, interaction, method="style", message_id=message.id)
        await on_message(interaction, message, guess)

    async def _guess(
        self,
        interaction: discord.Interaction,
        text: str,
        method: Method,
        message_id: int | None = None,
    ) -> None:
        async def work() -> Answer[Guess]:
            query = query_of(interaction, text=text)
            return await self._whowrote.whowrote(query, text, method, message_id)

        await respond(interaction, work(), partial(views.attribution, text=text))
