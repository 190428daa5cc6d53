"""/babble, and its buttons."""

from collections import OrderedDict
from dataclasses import replace
from typing import NamedTuple

import discord
from discord import app_commands
from discord.app_commands import Namespace, Range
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
    needs_of,
    subject_of,
)
from bot.interactions.responding import respond
from bot.services.babble import Wish
from bot.services.container import Services
from bot.services.models.queries import Needs
from bot.services.models.retractions import Shown
from bot.views import babble as views
from bot.views.reply import Reply
from corpus_engine import Babble
from corpus_engine.options import Smoothing, Style, TokenKind

# About as many as fit in one message.
_MAX_WORDS = 250
_MAX_PROMPT = 500
_SECONDS_FOR_BUTTONS = 600


class _Request(NamedTuple):
    given: Namespace
    needs: Needs
    wish: Wish


class _Ticket(NamedTuple):
    """What a babble's buttons need. It is only ever in memory."""

    request: _Request
    result: Babble
    shown: Shown
    expires_at: float


class Babbler(commands.Cog):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._tickets: OrderedDict[int, _Ticket] = OrderedDict()

    @app_commands.command()
    @described(
        prompt="Text to continue",
        about="A word to grow the sentence around",
        like="An author to imitate",
        words="Exactly how many words to write; one sentence by default",
        chaos="From 0, nearly sensible, to 1, word salad",
        style="natural picks a good sentence, textbook is one plain draw, invented makes up words",
        smoothing="Draw from a smoothed model, unseen n-grams included",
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
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Make up nonsense in this channel's style."""

        async def work() -> Reply:
            estimator = estimator_of(interaction, default="none")
            wish = Wish(prompt, about, like, words, chaos, style, estimator, seed)
            return await self._fill(
                interaction, _Request(interaction.namespace, needs_of(interaction), wish)
            )

        await respond(interaction, work())

    @babble.autocomplete("like")
    async def _authors(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        return await author_choices(self._services.naming, interaction, typed)

    @on_button(views.AGAIN_BUTTON)
    async def _again(self, click: discord.Interaction) -> None:
        async def work() -> Reply:
            if not (ticket := self._ticket_for(click)):
                return replace(views.EXPIRED, private=True)
            request = ticket.request
            return await self._fill(click, request._replace(wish=replace(request.wish, seed=None)))

        await respond(click, work())

    @on_button(views.HOW_BUTTON)
    async def _how(self, click: discord.Interaction) -> None:
        async def work() -> Reply:
            if not (ticket := self._ticket_for(click)):
                return views.EXPIRED
            subject_of(click, given=ticket.request.given)  # refuses whoever could not have asked
            if await self._services.retractions.is_retracted(ticket.shown):
                return views.RETRACTED
            return views.how(ticket.result)

        await respond(click, work(), private=True)

    async def _fill(self, interaction: discord.Interaction, request: _Request) -> Reply:
        subject = subject_of(interaction, given=request.given)
        answer, shown = await self._services.babbling.babble(
            interaction.user.id, subject, request.needs, request.wish
        )
        self._drop_expired()
        expires_at = self._services.clock() + _SECONDS_FOR_BUTTONS
        self._tickets[interaction.id] = _Ticket(request, answer.value, shown, expires_at)
        return views.babble(answer, interaction.id)

    def _ticket_for(self, click: discord.Interaction) -> _Ticket | None:
        self._drop_expired()
        return self._tickets.get(int((click.custom_id or "").rpartition(":")[2]))

    def _drop_expired(self) -> None:
        now = self._services.clock()
        while self._tickets and next(iter(self._tickets.values())).expires_at <= now:
            self._tickets.popitem(last=False)
