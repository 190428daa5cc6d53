"""Keeping a private reply up to date while a job runs."""

import time
from contextlib import suppress

import discord

from bot.interactions.responding import NETWORK_ERRORS, send
from bot.views.reply import Reply

_SECONDS_BETWEEN_UPDATES = 1.5
# Short of the 15 minutes after which the reply can no longer be edited.
_SECONDS_TO_FOLLOW = 14 * 60
_HANDOVER = Reply("This is taking a while, and goes on. Follow it with `/train status`.")


class PrivateProgress:
    """Edits no more often than Discord's rate limit likes. A lost edit never costs the job."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._next_update = 0.0
        self._has_handed_over = False

    async def show(self, reply: Reply, *, is_last: bool = False) -> None:
        if self._has_handed_over or not (is_last or time.monotonic() >= self._next_update):
            return
        age = discord.utils.utcnow() - self._interaction.created_at
        if age.total_seconds() > _SECONDS_TO_FOLLOW and not is_last:
            reply, self._has_handed_over = _HANDOVER, True
        with suppress(*NETWORK_ERRORS):
            await send(self._interaction, reply, private=True)
        self._next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES
