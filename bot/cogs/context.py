"""What an interaction says about where it happened and who sent it."""

from collections.abc import Iterable
from itertools import islice

import discord
from discord import app_commands

from bot.storage.sources import Scope
from bot.views.text import clip

MODERATORS = discord.Permissions(manage_messages=True)
_MAX_CHOICES, _CHOICE_LENGTH = 25, 100


def scope_of(interaction: discord.Interaction) -> Scope:
    """Public threads and forum posts use their parent's model. Anywhere else has its own."""
    channel = interaction.channel
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return Scope(channel.parent_id, interaction.guild_id)
    assert interaction.channel_id is not None
    return Scope(interaction.channel_id, interaction.guild_id)


def is_moderator(interaction: discord.Interaction) -> bool:
    """For buttons, which Discord does not guard. In a DM the model is the user's own."""
    return interaction.guild_id is None or interaction.permissions >= MODERATORS


def choices(names: Iterable[str], typed: str) -> list[app_commands.Choice[str]]:
    """Offer the first names that contain what has been typed."""
    wanted = typed.strip().casefold()
    matches = islice((name for name in names if wanted in name.casefold()), _MAX_CHOICES)
    return [app_commands.Choice(name=clip(name, _CHOICE_LENGTH), value=name) for name in matches]
