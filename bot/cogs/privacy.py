"""/privacy, and the notice's "Count me in" button."""

from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import UserError
from bot.interactions.access import may_export
from bot.interactions.buttons import on_button
from bot.interactions.responding import respond
from bot.services.container import Services
from bot.services.links import NamedLink
from bot.services.privacy import Member
from bot.views import links
from bot.views import privacy as views
from bot.views.learning import JOIN_BUTTON
from bot.views.reply import Reply

_everywhere = app_commands.describe(everywhere="In every server, not only this one")


class PrivacyCog(commands.GroupCog, name="privacy", description="Your own data."):
    def __init__(self, services: Services) -> None:
        self._privacy = services.privacy
        self._links = services.links
        self._is_on = services.config.channel_learning

    @app_commands.command()
    async def join(self, interaction: discord.Interaction) -> None:
        """Let me learn from your messages in this server."""
        await self._join(interaction)

    @app_commands.command()
    @_everywhere
    async def leave(self, interaction: discord.Interaction, everywhere: bool = False) -> None:
        """Erase all that I hold of yours, and never learn from you again."""
        member = _member(interaction, everywhere)
        work = self._privacy.leave(member)
        await respond(interaction, work, partial(views.left, member=member), private=True)

    @app_commands.command()
    @_everywhere
    async def status(self, interaction: discord.Interaction, everywhere: bool = False) -> None:
        """See whether I learn from you, and how much I hold."""
        member, gate = _member(interaction, everywhere), partial(may_export, interaction)

        async def work() -> Reply:
            standing = await self._privacy.status(member, gate)
            return views.standing(standing, member, await self._links.of_member(member, gate))

        await respond(interaction, work(), private=True)

    @app_commands.command()
    @_everywhere
    async def export(self, interaction: discord.Interaction, everywhere: bool = False) -> None:
        """Download what I hold of yours."""
        member, gate = _member(interaction, everywhere), partial(may_export, interaction)
        work = self._privacy.export(member, gate, interaction.filesize_limit)
        await respond(interaction, work, views.export, private=True)

    @on_button(JOIN_BUTTON)
    async def _join_button(self, interaction: discord.Interaction) -> None:
        await self._join(interaction)

    @on_button(links.ACCEPT_BUTTON)
    async def _accept(self, click: discord.Interaction) -> None:
        await respond(click, self._answer(click, accepts=True), links.accepted, private=True)

    @on_button(links.DECLINE_BUTTON)
    async def _decline(self, click: discord.Interaction) -> None:
        await respond(click, self._answer(click, accepts=False), links.unlinked, private=True)

    async def _answer(self, click: discord.Interaction, *, accepts: bool) -> NamedLink:
        channel_id, who = map(int, (click.custom_id or "").split(":")[-2:])
        member, gate = _member(click, everywhere=True), partial(may_export, click)
        return await self._links.answer(member, gate, channel_id, who, accepts=accepts)

    async def _join(self, interaction: discord.Interaction) -> None:
        async def work() -> Reply:
            if interaction.guild_id is None:
                raise UserError("Consent is given server by server. Run this in the one you mean.")
            backfills = await self._privacy.join(interaction.guild_id, interaction.user.id)
            return views.joined(backfills, is_on=self._is_on)

        await respond(interaction, work(), private=True)


def _member(interaction: discord.Interaction, everywhere: bool) -> Member:
    """A DM is in no server, so there it means all of them."""
    user = interaction.user
    return Member(user.id, user.name, None if everywhere else interaction.guild_id)
