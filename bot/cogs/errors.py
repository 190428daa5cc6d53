"""Failures that are not the user's doing: logged in full, and told in one private sentence."""

import logging

import discord
from discord import app_commands

from bot.cogs.responding import send
from bot.logs import log_failure
from bot.views import guidance

log = logging.getLogger(__name__)

_BLOCKED_BY_AUTOMOD = 200000


async def report(interaction: discord.Interaction, error: Exception) -> None:
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    if isinstance(cause, discord.HTTPException) and cause.code == _BLOCKED_BY_AUTOMOD:
        reply = guidance.BLOCKED
    else:
        name = interaction.command.qualified_name if interaction.command else "a button"
        log_failure(f"Answering {name}", cause)
        reply = guidance.FAULT
    try:
        await send(interaction, reply, private=True)
    except discord.HTTPException as failure:
        log.warning("Could not tell a user about an error: Discord answered %s", failure.status)
