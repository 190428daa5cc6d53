"""The one place where a failure becomes a private message."""

import logging

import discord
from discord import app_commands

from bot.cogs.context import is_moderator
from bot.cogs.responding import send
from bot.errors import UntrainedError, UserError
from bot.views import guidance
from bot.views.reply import Reply
from corpus_engine.errors import EngineError

log = logging.getLogger(__name__)

_BLOCKED_BY_AUTOMOD = 200000
_UNEXPECTED = (
    "Something went wrong on my side. Try again, and tell whoever hosts me if it persists."
)


async def report(interaction: discord.Interaction, error: Exception) -> None:
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    try:
        await send(interaction, _explain(interaction, cause), private=True)
    except discord.HTTPException as failure:
        log.warning("Could not tell a user about an error: Discord answered %s", failure.status)


def _explain(interaction: discord.Interaction, error: Exception) -> Reply:
    match error:
        case UntrainedError():
            return guidance.untrained(str(error), may_train=is_moderator(interaction))
        case UserError() | EngineError():
            return guidance.problem(str(error))
        case discord.HTTPException(code=code) if code == _BLOCKED_BY_AUTOMOD:
            return guidance.problem("This server's AutoMod blocked my reply. Try again.")
    name = interaction.command.qualified_name if interaction.command else "a button"
    log.error("Failed to answer %s", name, exc_info=error)
    return guidance.problem(_UNEXPECTED)
