"""/stats, and its Share button."""

from dataclasses import replace
from typing import Literal

import discord
from cachetools import TTLCache
from discord import app_commands
from discord.ext import commands

from bot.interactions.access import home_of
from bot.interactions.buttons import numbers_in, on_button
from bot.interactions.options import Channel, described, query_about, query_of
from bot.interactions.responding import respond
from bot.services.container import Services
from bot.services.models.pools import Reach
from bot.services.models.queries import Query
from bot.services.stats import Drawn
from bot.views.games import stats as views
from bot.views.reply import Reply

_CARDS_KEPT, _SECONDS_KEPT = 200, 600
_REACHES: tuple[Reach | None, ...] = (None, "channel", "server")


class StatsCog(commands.Cog):
    def __init__(self, services: Services) -> None:
        self._stats = services.stats
        #: By caller and interaction, so that what is shared is just what they saw.
        self._cards = TTLCache[tuple[int, int], Drawn](_CARDS_KEPT, _SECONDS_KEPT, services.clock)

    @app_commands.command()
    @described(of="You, or the channel as a whole")
    async def stats(
        self,
        interaction: discord.Interaction,
        of: Literal["me", "channel"] = "me",
        scope: Reach | None = None,
        channel: Channel | None = None,
    ) -> None:
        """See a card of your own style, which only you see until you share it."""

        async def work() -> Reply:
            query = query_of(interaction)
            if of == "channel":
                query = replace(query, reach=scope or "channel")
            return await self._preview(interaction, query, is_own=of == "me")

        await respond(interaction, work(), private=True)

    @on_button(views.SHARE_BUTTON)
    async def _share(self, click: discord.Interaction) -> None:
        asked_id, channel_id, reach, is_own = numbers_in(click)

        async def work() -> Reply:
            query = query_about(click, channel_id, _REACHES[reach])
            drawn = self._cards.pop((click.user.id, asked_id), None)
            user_id = click.user.id if is_own else None
            if (
                drawn
                and not query.private
                and await self._stats.still_stands(query, user_id, drawn)
            ):
                return views.shown(drawn.answer)
            return await self._preview(click, query, is_own=bool(is_own))

        await respond(click, work())

    async def _preview(self, asked: discord.Interaction, query: Query, *, is_own: bool) -> Reply:
        name = asked.user.display_name if is_own else _name_of(asked, query)
        drawn = await self._stats.card(query, name, asked.user.id if is_own else None)
        self._cards[asked.user.id, asked.id] = drawn
        options = [asked.id, query.scope.channel_id, _REACHES.index(query.reach), int(is_own)]
        return views.preview(drawn.answer, options, has_changed=asked.command is None)


def _name_of(asked: discord.Interaction, query: Query) -> str:
    if query.reach == "server" and asked.guild:
        return "this server"
    here = asked.channel
    if here and here.id != home_of(here).channel_id:
        here = getattr(here, "parent", None)
    return query.elsewhere or (f"#{name}" if (name := getattr(here, "name", "")) else "this chat")
