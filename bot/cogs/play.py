"""/babble and /whowrote."""

from dataclasses import replace
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.options import (
    Channel,
    Corpus,
    File,
    Order,
    Stem,
    author_choices,
    described,
    estimator_of,
    needs_of,
    subject_of,
)
from bot.cogs.responding import respond
from bot.services.queries import Answer, Queries
from bot.views import play as views
from corpus_engine import Attribution, Babble, Model
from corpus_engine.options import Smoothing, Style, TokenKind

# About as many as fit in one message.
_MAX_WORDS = 250
_MAX_PROMPT = 500


class Play(commands.Cog):
    def __init__(self, queries: Queries) -> None:
        self._queries = queries

    @app_commands.command()
    @described(
        prompt="Text to continue",
        like="An author to imitate",
        words="Exactly how many words to write; one sentence by default",
        style="natural picks a good sentence, textbook is one plain draw, invented makes up words",
        smoothing="Draw from a smoothed model, unseen n-grams included",
    )
    async def babble(
        self,
        interaction: discord.Interaction,
        prompt: Range[str, 1, _MAX_PROMPT] = "",
        like: str | None = None,
        words: Range[int, 1, _MAX_WORDS] | None = None,
        order: Order | None = None,
        style: Style | None = None,
        seed: int | None = None,
        smoothing: Smoothing | None = None,
        sigma: float | None = None,
        lambdas: str | None = None,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        stem: Stem | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Make up nonsense in this channel's style."""

        async def work() -> Answer[Babble]:
            estimator = estimator_of(interaction, default="none")
            smoothed = estimator.smoothing != "none"
            needs = needs_of(interaction, heavy=smoothed or style not in (None, "natural"))
            # Only a smoothed model is sampled from counts.
            needs = replace(needs, counted=smoothed)
            occasion = await self._queries.check(subject_of(interaction))
            author = None
            if like and not occasion.reading:
                author = (await self._queries.people(occasion.subject.scope)).find(like)
            question = partial(
                Model.babble,
                prompt=prompt,
                words=words,
                order=order,
                like=author.key if author else like,
                style=style,
                estimator=estimator,
                seed=seed,
            )
            answer = await self._queries.put(occasion, needs, question)
            return (
                replace(answer, value=replace(answer.value, like=author.name)) if author else answer
            )

        await respond(interaction, work(), views.babble)

    @babble.autocomplete("like")
    async def _authors(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        return await author_choices(self._queries, interaction, typed)

    @app_commands.command()
    @described(text="The text whose author to guess")
    async def whowrote(
        self,
        interaction: discord.Interaction,
        text: str,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Guess which of this channel's authors wrote a text."""

        async def work() -> Answer[Attribution]:
            return await self._queries.whowrote(subject_of(interaction), text)

        await respond(interaction, work(), partial(views.attribution, text=text))
