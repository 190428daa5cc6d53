"""Who may use which channel's model, and who may see the answer.

Every command, autocomplete, button and export gets its Scope from `grant`.
"""

from typing import NamedTuple

import discord

from bot.errors import UserError
from bot.storage.channels import Scope

Place = discord.abc.GuildChannel | discord.Thread
READING = discord.Permissions(view_channel=True, read_message_history=True)


class Access(NamedTuple):
    scope: Scope
    #: Whether only the caller may see the answer.
    private: bool = False
    #: The channel's name, if it is not the caller's own.
    name: str | None = None


def grant(here: object, permissions: discord.Permissions, other: "Other | None" = None) -> Access:
    """Decide for someone with these permissions in a channel or a DM, or raise the reason."""
    own = home_of(here)
    if other is None or (other.place and home_of(other.place) == own):
        if own.guild_id and not permissions >= READING:
            raise UserError(
                "My model of this channel is made of its past, so using it takes the View Channel "
                "and Read Message History permissions here."
            )
        return Access(own)
    there = other.place
    if not (there and there.guild.id == own.guild_id and other.permissions >= READING):
        raise UserError("Choose a channel in this server whose history you can read.")
    if isinstance(there, discord.Thread) and there.is_private():
        raise UserError("What is said in a private thread can be used only there.")
    if _is_age_restricted(there) and not _is_age_restricted(here):
        raise UserError("An age-restricted channel can be used only from another such channel.")
    owner = there.parent if isinstance(there, discord.Thread) else there
    assert owner is not None  # or there would be no permissions in it
    return Access(home_of(there), not _is_open_to_all(owner), f"#{owner.name}")


class Other(NamedTuple):
    """A channel that the caller named, if the bot knows it, and their permissions there."""

    place: Place | None
    permissions: discord.Permissions


def access_of(interaction: discord.Interaction, chosen: discord.abc.Snowflake | None) -> Access:
    """`chosen` is the `channel` option."""
    other = None
    if chosen:
        guild = interaction.guild
        place = guild.get_channel_or_thread(chosen.id) if guild else None
        other = Other(place, _permissions(place, interaction.user))
    return grant(interaction.channel, interaction.permissions, other)


def scope_of(interaction: discord.Interaction) -> Scope:
    return grant(interaction.channel, interaction.permissions).scope


async def may_export(interaction: discord.Interaction, scope: Scope) -> bool:
    """Whether the caller could use a model by going to its channel, in whichever server."""
    client, user = interaction.client, interaction.user
    try:
        if scope == home_of(interaction.channel):
            return scope_of(interaction) == scope
        if not (guild := client.get_guild(scope.guild_id or 0)):
            return False
        member = user if guild == interaction.guild else await guild.fetch_member(user.id)
        place = guild.get_channel(scope.channel_id) or await guild.fetch_channel(scope.channel_id)
        if isinstance(place, discord.Thread):
            await place.fetch_member(user.id)
        return grant(place, _permissions(place, member)).scope == scope
    except (UserError, discord.HTTPException):
        return False


def home_of(channel: object) -> Scope:
    """Public threads and forum posts use their parent's model. Anywhere else has its own."""
    if isinstance(channel, discord.Thread):
        if channel.is_private():
            return Scope(channel.id, channel.guild.id, channel.parent_id)
        return Scope(channel.parent_id, channel.guild.id)
    assert isinstance(channel, discord.abc.Snowflake)
    guild = getattr(channel, "guild", None)
    return Scope(channel.id, guild and guild.id)


def _permissions(place: Place | None, user: discord.abc.User) -> discord.Permissions:
    is_orphan = isinstance(place, discord.Thread) and place.parent is None
    if place is None or is_orphan or not isinstance(user, discord.Member):
        return discord.Permissions.none()
    return place.permissions_for(user)


def _is_age_restricted(channel: object) -> bool:
    """A thread takes after its parent, and a DM never is."""
    return bool(getattr(channel, "is_nsfw", bool)())


def _is_open_to_all(channel: discord.abc.GuildChannel) -> bool:
    denials = (overwrite.pair()[1] & READING for overwrite in channel.overwrites.values())
    return channel.permissions_for(channel.guild.default_role) >= READING and not any(denials)
