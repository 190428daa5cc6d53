"""What cogs share in reading an interaction."""

from collections.abc import Iterable
from itertools import islice

import discord
from discord import app_commands

from bot.errors import UserError
from bot.services.container import Services
from bot.views.text import clip

MODERATORS = discord.Permissions(manage_messages=True)
MANAGERS = discord.Permissions(manage_guild=True)
_MAX_CHOICES, _CHOICE_LENGTH = 25, 100


def is_moderator(interaction: discord.Interaction) -> bool:
    """For buttons, which Discord does not guard. In a DM the model is the user's own."""
    return interaction.guild_id is None or interaction.permissions >= MODERATORS


def shared_with(interaction: discord.Interaction) -> int | None:
    """Return the channel whose model is meant, if the caller is in a public thread under it."""
    channel = interaction.channel
    is_shared = isinstance(channel, discord.Thread) and not channel.is_private()
    return getattr(channel, "parent_id", None) if is_shared else None


def choices(names: Iterable[str], typed: str) -> list[app_commands.Choice[str]]:
    """Offer the first names that contain what has been typed."""
    wanted = typed.strip().casefold()
    matches = islice((name for name in names if wanted in name.casefold()), _MAX_CHOICES)
    return [
        app_commands.Choice(name=clip(name, _CHOICE_LENGTH), value=name[:_CHOICE_LENGTH])
        for name in matches
    ]


def require_an_audience(interaction: discord.Interaction) -> None:
    """A notice in a thread would be missed by its channel. A forum has nowhere else to put one."""
    parent = getattr(interaction.channel, "parent", None)
    if shared_with(interaction) and not isinstance(parent, discord.ForumChannel):
        raise UserError(
            f"This thread shares the model of <#{shared_with(interaction)}>. Run this there, so "
            "that its members see the notice."
        )


def services_of(interaction: discord.Interaction) -> Services:
    services: Services = interaction.client.services  # type: ignore[attr-defined]
    return services
