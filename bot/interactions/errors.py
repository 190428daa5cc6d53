"""Failures that are not the user's doing: logged in full, and told in one private sentence."""

import logging

import discord
from discord import app_commands

from bot.interactions.responding import NETWORK_ERRORS, send
from bot.logs import log_failure
from bot.storage.errors import explanation_of
from bot.views import guidance

log = logging.getLogger(__name__)

_BLOCKED_BY_AUTOMOD = 200000
# An unknown interaction, an unknown webhook and an invalid webhook token.
_EXPIRED = (10062, 10015, 50027)


async def report(interaction: discord.Interaction, error: Exception) -> None:
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    code = cause.code if isinstance(cause, discord.HTTPException) else None
    name = interaction.command.qualified_name if interaction.command else "a button"
    if code in _EXPIRED:
        log.warning("The answer to %s came too late for Discord to take it", name)
        return
    if code == _BLOCKED_BY_AUTOMOD:
        reply = guidance.BLOCKED
    else:
        log_failure(f"Answering {name}", cause)
        reply = guidance.problem(trouble) if (trouble := explanation_of(cause)) else guidance.FAULT
    try:
        await send(interaction, reply, private=True)
    except NETWORK_ERRORS as failure:
        reason = getattr(failure, "status", type(failure).__name__)
        log.warning("Could not tell a user about an error: %s", reason)
