"""Who may use which channel's model, and who may see the answer.

Every command, autocomplete, button and export gets its Scope from `grant`.
"""

from typing import NamedTuple

import discord
from discord.app_commands import AppCommandChannel

from bot.errors import UserError
from bot.interactions.installation import invite_link, lacks_bot_user
from bot.interactions.responding import NETWORK_ERRORS
from bot.services.policy.audience import ChannelAccess, Overwrite, Roles, ServerAccess
from bot.storage.tables.channels import Scope

Place = discord.abc.GuildChannel | discord.Thread
READING = discord.Permissions(view_channel=True, read_message_history=True)
_CONNECTING = discord.Permissions(connect=True)
_VOCAL = (discord.ChannelType.voice, discord.ChannelType.stage_voice)
# Discord also sets a flag, which discord.py does not keep.
_HIDDEN_NAME = "___hidden___"


class Access(NamedTuple):
    scope: Scope
    #: Whether only the caller may see the answer.
    private: bool = False
    #: The channel's name, if it is not the caller's own.
    name: str | None = None


class Other(NamedTuple):
    """A channel that the caller named, if anything true is known of it, and their permissions."""

    place: Place | AppCommandChannel | None
    permissions: discord.Permissions


def grant(here: object, permissions: discord.Permissions, other: Other | None = None) -> Access:
    """Decide for someone with these permissions in a channel or a DM, or raise the reason."""
    own = home_of(here)
    if other is None or (other.place and home_of(other.place) == own):
        if own.guild_id and not permissions >= (needed := to_read(here)):
            raise UserError(
                "My model of this channel is made of its past, so using it takes the "
                f"{named(needed)} permissions here."
            )
        return Access(own)
    if not (there := other.place):
        raise UserError(
            "I can't see that channel, so I can't tell whether it is one whose history you can "
            "read. Run the command again."
        )
    scope = home_of(there)
    if not (scope.guild_id == own.guild_id and other.permissions >= to_read(there)):
        raise UserError("Choose a channel in this server whose history you can read.")
    if isinstance(there, discord.Thread) and there.is_private():
        raise UserError("What is said in a private thread can be used only there.")
    if _is_age_restricted(there) and not _is_age_restricted(here):
        raise UserError("An age-restricted channel can be used only from another such channel.")
    owner = there.parent if isinstance(there, discord.Thread) else there
    assert owner is not None  # or there would be no permissions in it
    return Access(scope, not _is_open_to_all(owner), f"#{owner.name}")


def access_of(interaction: discord.Interaction, chosen: discord.abc.Snowflake | None) -> Access:
    """`chosen` is the `channel` option, of this command or of the one that made this button."""
    here = interaction.channel
    is_elsewhere = chosen and chosen.id != home_of(here).channel_id
    other = _other(interaction, chosen.id) if chosen and is_elsewhere else None
    return grant(here, interaction.permissions, other)


def scope_of(interaction: discord.Interaction) -> Scope:
    return grant(interaction.channel, interaction.permissions).scope


async def scope_to_store(interaction: discord.Interaction) -> Scope:
    """For whatever stores text. Without the bot user, Discord would never report a removal."""
    scope, client = scope_of(interaction), interaction.client
    try:
        if not await lacks_bot_user(interaction):
            return scope
    except NETWORK_ERRORS:
        raise UserError("Discord did not say whether I am in this server. Try again.") from None
    link = invite_link(interaction.application_id, channel_learning=client.intents.message_content)
    raise UserError(
        "This server has my commands but not me, so I could not tell when to erase its text, "
        f"and I store none here. A manager can add me: {link}"
    )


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


def may_read(user: discord.abc.User, channel: Place | None) -> bool:
    """As far as the cache can tell, so never for a hidden channel."""
    return _permissions(channel, user) >= to_read(channel)


def home_of(channel: object) -> Scope:
    """Public threads and forum posts use their parent's model. Anywhere else has its own."""
    if isinstance(channel, discord.Thread):
        if channel.is_private():
            return Scope(channel.id, channel.guild.id, channel.parent_id)
        return Scope(channel.parent_id, channel.guild.id)
    if isinstance(channel, AppCommandChannel):
        return Scope(channel.id, channel.guild_id)
    assert isinstance(channel, discord.abc.Snowflake)
    guild = getattr(channel, "guild", None)
    return Scope(channel.id, guild and guild.id)


def to_read(channel: object, base: discord.Permissions = READING) -> discord.Permissions:
    """Return the permissions that reading takes. A voice or stage channel's chat adds Connect."""
    return base | _CONNECTING if getattr(channel, "type", None) in _VOCAL else base


def named(permissions: discord.Permissions) -> str:
    """List permissions as Discord's settings call them."""
    names = (name.replace("read_messages", "view_channel") for name, is_on in permissions if is_on)
    return " and ".join(name.replace("_", " ").title() for name in names)


def is_hidden(channel: object) -> bool:
    """Whether this is the stand-in for a channel that the bot cannot view. Only its ID is real."""
    return getattr(channel, "name", None) == _HIDDEN_NAME


def server_access(guild: discord.Guild) -> ServerAccess:
    """The bot's own role and overwrites are left out, since it is not one of the readers."""
    me, own = guild.me, {guild.me.id, guild.self_role and guild.self_role.id}
    roles = frozenset(
        (role.id, role.permissions.value) for role in guild.roles if role.id not in own
    )
    channels = {
        channel.id: ChannelAccess(
            # The public `overwrites` builds objects, which takes milliseconds for a server.
            frozenset(
                Overwrite(item.id, item.allow, item.deny, item.is_role())
                for item in channel._overwrites
                if item.id not in own
            ),
            to_read(channel).value,
            _is_age_restricted(channel),
        )
        for channel in guild.channels
        if not is_hidden(channel) and channel.permissions_for(me).view_channel
    }
    return ServerAccess(Roles(guild.id, roles), channels)


def _other(interaction: discord.Interaction, channel_id: int) -> Other:
    """A command brings the truth about its channel option. A button has only the cache."""
    guild, resolved = interaction.guild, interaction.namespace.channel
    place = _known(guild.get_channel_or_thread(channel_id) if guild else None)
    if isinstance(resolved, AppCommandChannel) and resolved.id == channel_id:
        return Other(place or resolved, resolved.permissions)
    return Other(place, _permissions(place, interaction.user))


def _known(place: Place | None) -> Place | None:
    owner = place.parent if isinstance(place, discord.Thread) else place
    return None if owner is None or is_hidden(owner) else place


def _permissions(place: Place | None, user: discord.abc.User) -> discord.Permissions:
    if (place := _known(place)) and isinstance(user, discord.Member):
        return place.permissions_for(user)
    return discord.Permissions.none()


def _is_age_restricted(channel: object) -> bool:
    """A thread takes after its parent, and a DM never is."""
    return bool(getattr(channel, "is_nsfw", bool)())


def _is_open_to_all(channel: discord.abc.GuildChannel | AppCommandChannel) -> bool:
    if isinstance(channel, AppCommandChannel):  # which tells only of the caller
        return False
    needed = to_read(channel)
    denials = (overwrite.pair()[1] & needed for overwrite in channel.overwrites.values())
    return channel.permissions_for(channel.guild.default_role) >= needed and not any(denials)
