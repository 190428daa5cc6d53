"""/quiz."""

from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.interactions.errors import report
from bot.interactions.options import Channel, described, query_of
from bot.interactions.responding import NETWORK_ERRORS, respond, send
from bot.services.models.pools import Reach
from bot.services.quiz import Game, Played, QuizService
from bot.views import quiz as views
from bot.views.reply import Reply
from bot.views.text import clip
from corpus_engine.identity import numbered

_LABEL_LENGTH = 80


class QuizCog(commands.Cog):
    def __init__(self, quiz: QuizService) -> None:
        self._quiz = quiz

    @app_commands.command()
    @described(game="Guess a real message's author, or whether I made a sentence up")
    async def quiz(
        self,
        interaction: discord.Interaction,
        game: Game | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
    ) -> None:
        """Play a guessing game against me and each other."""

        async def work() -> Reply:
            played = await self._quiz.round(query_of(interaction), game)
            buttons = _RoundView(interaction, self._quiz, played)
            return views.question(played.answer, buttons, is_solo=buttons.is_solo)

        await respond(interaction, work())


class _RoundView(discord.ui.View):
    """A round in play. One that only its asker can see ends with their answer."""

    def __init__(self, asked: discord.Interaction, quiz: QuizService, played: Played) -> None:
        super().__init__(timeout=views.SECONDS_TO_ANSWER)
        self._asked, answer = asked, played.answer
        self._standing = partial(quiz.standing, played)
        self._masked = partial(quiz.masked, played.shown.query.scope)
        self.is_solo = answer.private or asked.guild_id is None
        self._picks: dict[int, views.Pick] = {}
        for place, label in enumerate(numbered(answer.value.choices)):
            self._add(
                clip(label, _LABEL_LENGTH), partial(self._pick, place), discord.ButtonStyle.primary
            )
        if not self.is_solo:
            self._add("Reveal", self._end, discord.ButtonStyle.secondary)

    async def interaction_check(self, click: discord.Interaction, /) -> bool:
        """A click that is turned away here does not put the reveal off."""
        if self.is_solo or click.custom_id != getattr(self.children[-1], "custom_id", None):
            refusal = views.ANSWERED if click.user.id in self._picks else None
        else:
            refusal = None if click.user.id == self._asked.user.id else views.NOT_YOURS
        if refusal:
            await send(click, refusal, private=True)
        return not refusal

    async def on_timeout(self) -> None:
        with suppress(*NETWORK_ERRORS):
            await send(self._asked, await self._reveal())

    async def on_error(
        self, interaction: discord.Interaction, error: Exception, _: discord.ui.Item[Any], /
    ) -> None:
        await report(interaction, error)

    def _add(self, label: str, callback: Any, style: discord.ButtonStyle) -> None:
        button: discord.ui.Button[_RoundView] = discord.ui.Button(label=label, style=style)
        button.callback = callback  # type: ignore[method-assign]
        self.add_item(button)

    async def _pick(self, place: int, click: discord.Interaction) -> None:
        async def work() -> Reply:
            query_of(click, asked=self._asked)  # refuses whoever could not have asked
            pick = self._picks.setdefault(click.user.id, views.Pick(click.user.display_name, place))
            if answer := await self._standing():
                return views.locked_in(answer.value.choices[pick.choice])
            self.stop()
            await self.on_timeout()
            return views.FORGOTTEN

        if self.is_solo:
            self._picks[click.user.id] = views.Pick("You", place)
            await self._end(click)
        else:
            await respond(click, work(), private=True)

    async def _end(self, click: discord.Interaction) -> None:
        self.stop()
        await click.response.defer()
        await send(click, await self._reveal())

    async def _reveal(self) -> Reply:
        if not (answer := await self._standing()):
            return views.FORGOTTEN
        return views.reveal(answer, await self._masked(list(self._picks.values())))
