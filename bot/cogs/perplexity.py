"""/perplexity, and the "How surprising?" menu."""

from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import UserError
from bot.interactions.menus import on_message
from bot.interactions.options import (
    Channel,
    Corpus,
    File,
    Order,
    Stem,
    described,
    estimator_of,
    query_of,
    spec_of,
)
from bot.interactions.responding import respond
from bot.services.models.pools import Reach
from bot.services.models.queries import Answer, QueryService
from bot.views import perplexity as views
from corpus_engine import Model, Perplexity, lab
from corpus_engine.charts.surprise import surprise_chart
from corpus_engine.lab.explanation import Explanation
from corpus_engine.options import Smoothing, TokenKind


class PerplexityCog(commands.Cog):
    def __init__(self, queries: QueryService) -> None:
        self._queries = queries
        self.menu = app_commands.ContextMenu(name="How surprising?", callback=self._how_surprising)

    @app_commands.command()
    @described(text="The text to score; with none, the model is tested on its held-out 20%")
    async def perplexity(
        self,
        interaction: discord.Interaction,
        text: str | None = None,
        smoothing: Smoothing | None = None,
        order: Order | None = None,
        sigma: float | None = None,
        lambdas: str | None = None,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        stem: Stem | None = None,
        classroom: bool = False,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Measure how surprising a text is to this channel's model."""
        if text is None:
            work = self._test(interaction, classroom=classroom)
            is_plain = tokens == "whitespace"
            render = partial(views.held_out, classroom=classroom, is_split_plainly=is_plain)
            await respond(interaction, work, render)
        else:
            await self._explain(interaction, text)

    async def _how_surprising(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> None:
        await on_message(interaction, message, partial(self._explain, interaction))

    async def _test(
        self, interaction: discord.Interaction, *, classroom: bool
    ) -> Answer[Perplexity]:
        spec = spec_of(interaction, heavy=True)
        estimator = estimator_of(interaction, lab.default_smoothing(classroom))
        score = lab.classroom_perplexity if classroom else Model.held_out_perplexity
        question = partial(score, estimator=estimator)
        return await self._queries.ask(query_of(interaction), spec, question)

    async def _explain(self, interaction: discord.Interaction, text: str) -> None:
        async def work() -> Answer[Explanation]:
            if interaction.namespace.classroom:
                raise UserError("The classroom protocol scores its own last 20%. Give no text.")
            spec, estimator = spec_of(interaction), estimator_of(interaction)
            question = partial(lab.explain, text=text, estimator=estimator)
            answer = await self._queries.ask(query_of(interaction, text=text), spec, question)
            return await self._queries.illustrate(answer, surprise_chart)

        await respond(interaction, work(), partial(views.explanation, text=text))
