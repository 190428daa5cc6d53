"""Asking before doing something that matters."""

from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.cogs.errors import report
from bot.cogs.responding import send
from bot.views.reply import Reply, Wording

# Short of the 15 minutes after which the question could no longer be withdrawn.
_SECONDS_TO_CONFIRM = 300


class Confirmation(discord.ui.View):
    """Two buttons, for the member who asked. Silence means no."""

    def __init__(
        self,
        asked: discord.Interaction,
        wording: Wording,
        proceed: Callable[[discord.Interaction], Awaitable[None]],
    ) -> None:
        super().__init__(timeout=_SECONDS_TO_CONFIRM)
        self._asked = asked
        self._wording = wording
        self._proceed = proceed
        self._confirm.label, self._confirm.style = wording.label, wording.style

    @discord.ui.button()
    async def _confirm(self, interaction: discord.Interaction, _: discord.ui.Button[Any]) -> None:
        await self._close(interaction, self._wording.accepted)
        await self._proceed(interaction)

    @discord.ui.button(label="Cancel")
    async def _cancel(self, interaction: discord.Interaction, _: discord.ui.Button[Any]) -> None:
        await self._close(interaction, self._wording.declined)

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        return interaction.user.id == self._asked.user.id

    async def on_timeout(self) -> None:
        await send(self._asked, Reply(self._wording.declined), private=True)

    async def on_error(
        self, interaction: discord.Interaction, error: Exception, _: discord.ui.Item[Any], /
    ) -> None:
        await report(interaction, error)

    async def _close(self, interaction: discord.Interaction, text: str) -> None:
        self.stop()
        await interaction.response.edit_message(content=text, embed=None, view=None)
