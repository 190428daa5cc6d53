"""/quiz, and its buttons."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import discord
from cachetools import TTLCache
from discord import app_commands
from discord.ext import commands

from bot.errors import UserError
from bot.interactions.buttons import numbers_in, on_button
from bot.interactions.countdowns import Countdowns
from bot.interactions.options import Channel, described, query_about, query_of
from bot.interactions.responding import NETWORK_ERRORS, respond, send
from bot.interactions.screening import censor_of
from bot.services.container import Services
from bot.services.models.pools import Reach
from bot.services.models.queries import Query
from bot.services.privacy import Member
from bot.services.quiz_questions import Game
from bot.storage.tables.channels import Scope
from bot.storage.tables.rounds import Round
from bot.views.games import quiz as views
from bot.views.reply import Reply

#: Where a public round is shown. After a restart, only its message is known.
_Post = discord.Interaction | discord.PartialMessage


class QuizCog(commands.Cog):
    def __init__(self, client: discord.Client, services: Services) -> None:
        self._client = client
        self._services = services
        self._quiz = services.quiz
        #: Each public round that is counting down to its reveal.
        self._posts: dict[int, _Post] = {}
        self._timers = Countdowns(services.clock, views.SECONDS_TO_ANSWER)
        #: The messages whose Next has just been pressed.
        self._followed = TTLCache[int, int](math.inf, views.SECONDS_TO_ANSWER, services.clock)

    async def cog_unload(self) -> None:
        self._timers.close()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for played in await self._services.store.rounds.awaiting_reveal():
            if played.id not in self._timers and self._client.get_guild(played.guild_id or 0):
                place = self._client.get_partial_messageable(played.place_id or 0)
                query = Query(Scope(played.channel_id, played.guild_id))
                self._count_down(played, query, place.get_partial_message(played.message_id or 0))

    @app_commands.command()
    @described(game="Guess a message's author, or whether I made it up, or play today's five")
    async def quiz(
        self,
        interaction: discord.Interaction,
        game: Literal["Who said it?", "Human or bot?", "Daily round"] | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
    ) -> None:
        """Play a guessing game against me and each other."""

        async def work() -> Reply:
            query = query_of(interaction)
            if game != "Daily round":
                return await self._start(interaction, query, game)
            if scope:
                raise UserError("The daily round is the same for everyone here. Leave out scope.")
            return await self._daily(interaction, query)

        await respond(interaction, work(), private=game == "Daily round")

    @on_button(views.NEXT_BUTTON)
    async def _next(self, click: discord.Interaction) -> None:
        channel_id, is_pooled, has_authors = numbers_in(click)
        message_id = click.message.id if click.message else 0

        async def work() -> Reply:
            query = query_about(click, channel_id, "server" if is_pooled else "channel")
            if self._followed.setdefault(message_id, click.id) != click.id:
                raise UserError("The next round has already started.")
            try:
                return await self._start(click, query, None if has_authors else "Human or bot?")
            finally:
                if query.private:
                    self._followed.pop(message_id, None)

        if not await respond(click, work()) and self._followed.get(message_id) == click.id:
            del self._followed[message_id]

    @on_button(views.PICK_BUTTON)
    async def _pick(self, click: discord.Interaction) -> None:
        round_id, choice = numbers_in(click)

        async def work() -> Reply:
            played, query = await self._opened(click, round_id)
            assert click.message is not None
            post = self._posts.get(round_id, click.message)
            asked = None if played.is_closed else await self._quiz.ask_again(query, played)
            if not asked or query.private:
                await self._reveal(played, query, post)
                return views.TOO_LATE if played.is_closed else views.WITHDRAWN
            if not (pick := await self._quiz.pick(query, played, self._player(click), choice)):
                return views.ANSWERED
            self._count_down(played, query, post)
            if not (played.message_id or query.elsewhere):
                rounds = self._services.store.rounds
                await rounds.locate(round_id, click.message.channel.id, click.message.id)
            return views.locked_in(asked, pick)

        await respond(click, work(), private=True)

    @on_button(views.REVEAL_BUTTON)
    async def _reveal_early(self, click: discord.Interaction) -> None:
        round_id, asker_id = numbers_in(click)
        allowed: list[tuple[Round, Query]] = []

        async def check() -> None:
            allowed.append(await self._opened(click, round_id))
            if click.user.id != asker_id and round_id in self._timers:
                raise UserError("Only whoever started the round can end it early.")

        if await respond(click, check(), private=True):
            if not click.response.is_done():
                await click.response.defer()
            await self._reveal(*allowed[0], click)

    @on_button(views.SOLO_BUTTON)
    async def _answer_alone(self, click: discord.Interaction) -> None:
        """Nobody else sees such a round, so it ends with its one answer."""
        round_id, choice = numbers_in(click)

        async def work() -> Reply:
            (played, query), player = await self._opened(click, round_id), self._player(click)
            if played.day is not None:
                last, progress = await self._quiz.answer_daily(query, played, player, choice)
                return views.daily(progress, last, may_share=not query.private)
            await self._quiz.pick(query, played, player, choice)
            result = await self._quiz.reveal(query, played)
            return views.reveal(result) if result else views.withdrawn(played)

        await click.response.defer()
        await respond(click, work())

    @on_button(views.PLAY_BUTTON)
    async def _play(self, click: discord.Interaction) -> None:
        async def work() -> Reply:
            [channel_id] = numbers_in(click)
            return await self._daily(click, query_about(click, channel_id))

        await respond(click, work(), private=True)

    @on_button(views.SHARE_BUTTON)
    async def _share(self, click: discord.Interaction) -> None:
        async def work() -> Reply:
            channel_id, day = numbers_in(click)
            query = query_about(click, channel_id)
            progress = await self._quiz.daily(query, click.user.id, day)
            if progress.next or query.private:
                return views.daily(progress, may_share=False)
            shown = (await censor_of(click)).masked((click.user.display_name, query.elsewhere))
            return views.daily_result(progress, *shown)

        await respond(click, work())

    async def _start(self, asked: discord.Interaction, query: Query, game: Game | None) -> Reply:
        started = await self._quiz.start(query, game)
        if not (is_solo := query.private or asked.guild_id is None):
            self._count_down(started.round, query, asked)
        return views.question(started, asked.user.id, is_solo=is_solo)

    async def _daily(self, asked: discord.Interaction, query: Query) -> Reply:
        progress = await self._quiz.daily(query, asked.user.id)
        return views.daily(progress, may_share=not query.private)

    async def _opened(self, click: discord.Interaction, round_id: int) -> tuple[Round, Query]:
        """Refuse whoever could not have asked for the round."""
        played = await self._quiz.find(round_id)
        return played, query_about(click, played.channel_id)

    def _player(self, click: discord.Interaction) -> Member:
        user = click.user
        self._services.leaderboard.remember(click.guild_id, user.id, user.display_name)
        return Member(user.id, user.name, click.guild_id)

    def _count_down(self, played: Round, query: Query, post: _Post) -> None:
        self._posts[played.id] = post
        self._timers.start(played.id, lambda: self._reveal(played, _now(query, post), post))

    async def _reveal(self, played: Round, query: Query, post: _Post) -> None:
        """A public round is off if its channel is no longer open to all."""
        self._timers.cancel(played.id)
        self._posts.pop(played.id, None)
        if not (result := None if query.private else await self._quiz.reveal(query, played)):
            await self._quiz.call_off(played)
        reply = views.reveal(result) if result else views.withdrawn(played)
        with suppress(*NETWORK_ERRORS):  # the next click on it tries again
            if isinstance(post, discord.Interaction):
                await send(post, reply)
            else:
                await post.edit(content=reply.content, embed=reply.embed, view=reply.view)


def _now(query: Query, post: _Post) -> Query:
    """Another channel may have been locked since the round was asked for."""
    if not (query.elsewhere and isinstance(post, discord.Interaction)):
        return query
    try:
        return query_about(post, query.scope.channel_id)
    except UserError:
        return replace(query, private=True)
