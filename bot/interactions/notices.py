"""What the bot posts by itself: its welcome, and notices that a channel is learned."""

from collections.abc import Container
from contextlib import suppress

import discord

from bot.errors import UserError
from bot.interactions.access import to_read
from bot.interactions.context import services_of
from bot.interactions.responding import NETWORK_ERRORS
from bot.interactions.rest import require
from bot.services.settings import Change
from bot.storage.tables.channels import Scope
from bot.storage.tables.settings import ChannelSettings
from bot.views import learning
from bot.views.setup import WELCOME

_POSTING = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)


def check_notice(channel: discord.abc.GuildChannel) -> None:
    """Refuse, naming the permission, if the bot could not announce and follow a channel."""
    require(channel.permissions_for(channel.guild.me), to_read(channel) | _POSTING, channel.id)


async def post_notice(channel: discord.abc.GuildChannel, settings: ChannelSettings) -> int:
    """Return the notice's ID."""
    check_notice(channel)
    notice = learning.notice(settings)
    assert isinstance(channel, discord.abc.Messageable)
    try:
        return (await channel.send(**notice.fields())).id
    except NETWORK_ERRORS:
        raise UserError(f"Discord did not take my notice in <#{channel.id}>. Try again.") from None


async def open_to_everyone(
    interaction: discord.Interaction, scope: Scope, told: Container[int | None]
) -> list[int]:
    """Announce it in the other learning channels first. Return those that then stop learning."""
    settings, untold = services_of(interaction).settings, []
    for channel_id in await settings.learning_channels(scope):
        if channel_id in told:
            continue
        try:
            channel = interaction.client.get_partial_messageable(channel_id)
            await channel.send(embed=learning.everyone_notice())
        except NETWORK_ERRORS:
            untold.append(channel_id)
            await settings.set_learning(Scope(channel_id, scope.guild_id), since=None)
    await settings.change(scope, Change(everyone=True))
    return untold


async def welcome(guild: discord.Guild) -> None:
    """Post where Discord greets newcomers, or else in the first channel that allows it."""
    for channel in filter(None, (guild.system_channel, *guild.text_channels)):
        if channel.permissions_for(guild.me).send_messages:
            with suppress(*NETWORK_ERRORS):
                await channel.send(WELCOME)
            return
