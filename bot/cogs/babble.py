"""/babble, and its buttons."""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import discord
from cachetools import TTLCache
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.interactions.buttons import on_button
from bot.interactions.options import (
    Channel,
    Corpus,
    File,
    Order,
    Stem,
    author_choices,
    described,
    estimator_of,
    query_of,
    spec_of,
)
from bot.interactions.responding import respond
from bot.services.babble import BabbleOptions
from bot.services.container import Services
from bot.services.models.pools import Reach
from bot.services.models.queries import ModelSpec
from bot.services.models.retractions import Shown
from bot.views import babble as views
from bot.views.reply import Reply
from corpus_engine import Babble
from corpus_engine.options import Smoothing, Style, TokenKind, implied_style

# About as many as fit in one message.
_MAX_WORDS = 250
_MAX_PROMPT = 500
_SECONDS_FOR_BUTTONS = 600
# How many of its earlier texts Again avoids.
_REMEMBERED = 50


class _Request(NamedTuple):
    asked: discord.Interaction
    spec: ModelSpec
    options: BabbleOptions


class _ButtonState(NamedTuple):
    """What a babble's buttons need. It is only ever in memory."""

    request: _Request
    result: Babble
    shown: Shown
    #: The latest texts for this request. Every babble that Again has made shares the one list.
    said: deque[str]


class BabbleCog(commands.Cog):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._states = TTLCache[int, _ButtonState](math.inf, _SECONDS_FOR_BUTTONS, services.clock)

    @app_commands.command()
    @described(
        prompt="Text to continue",
        about="A word to grow the sentence around",
        like="An author to imitate",
        words="Exactly how many words to write; one sentence by default",
        chaos="From 0, nearly sensible, to 1, word salad",
        style="natural picks a good sentence, textbook is one plain draw, invented makes up words",
        smoothing="Textbook style: none draws seen n-grams, the rest unseen too. See /help",
    )
    async def babble(
        self,
        interaction: discord.Interaction,
        prompt: Range[str, 1, _MAX_PROMPT] = "",
        about: Range[str, 1, 100] | None = None,
        like: str | None = None,
        words: Range[int, 1, _MAX_WORDS] | None = None,
        order: Order | None = None,
        chaos: Range[float, 0, 1] | None = None,
        style: Style | None = None,
        seed: int | None = None,
        smoothing: Smoothing | None = None,
        sigma: float | None = None,
        lambdas: str | None = None,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        stem: Stem | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Make up nonsense in this channel's style."""

        async def work() -> Reply:
            estimator = estimator_of(interaction, default="none")
            implied = implied_style(smoothing, needs_natural=bool(about) or chaos is not None)
            options = BabbleOptions(
                prompt, about, like, words, chaos, style or implied, estimator, seed
            )
            return await self._answer(
                interaction,
                _Request(interaction, spec_of(interaction), options),
                deque(maxlen=_REMEMBERED),
            )

        await respond(interaction, work())

    @babble.autocomplete("like")
    async def _authors(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        return await author_choices(interaction, typed)

    @on_button(views.AGAIN_BUTTON)
    async def _again(self, click: discord.Interaction) -> None:
        async def work() -> Reply:
            if not (state := self._state_for(click)):
                return replace(views.EXPIRED, private=True)
            options = replace(state.request.options, seed=None, avoid=tuple(state.said))
            return await self._answer(click, state.request._replace(options=options), state.said)

        await respond(click, work())

    @on_button(views.HOW_BUTTON)
    async def _how(self, click: discord.Interaction) -> None:
        async def work() -> Reply:
            if not (state := self._state_for(click)):
                return views.EXPIRED
            query_of(click, asked=state.request.asked)  # refuses whoever could not have asked
            if await self._services.retractions.is_retracted(state.shown):
                return views.RETRACTED
            _, spec, options = state.request
            by_letter = options.style == "invented" or spec.tokenization.kind == "chars"
            return views.how(state.result, by_letter=by_letter)

        await respond(click, work(), private=True)

    async def _answer(
        self, interaction: discord.Interaction, request: _Request, said: deque[str]
    ) -> Reply:
        query = query_of(interaction, asked=request.asked)
        answer, shown = await self._services.babble.babble(
            interaction.user.id, query, request.spec, request.options
        )
        said.append(answer.value.text)
        self._states[interaction.id] = _ButtonState(request, answer.value, shown, said)
        return views.babble(answer, interaction.id)

    def _state_for(self, click: discord.Interaction) -> _ButtonState | None:
        return self._states.get(int((click.custom_id or "").rpartition(":")[2]))
