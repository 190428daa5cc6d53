"""Asking before doing something that matters."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord

from bot.interactions.access import scope_of
from bot.interactions.errors import report
from bot.interactions.responding import NETWORK_ERRORS, respond, send
from bot.services.forget import Forgotten
from bot.views import forget as forget_views
from bot.views.reply import ConfirmationText, Reply

# Short of the 15 minutes after which the question could no longer be withdrawn.
_SECONDS_TO_CONFIRM = 300
_Proceed = Callable[[discord.Interaction], Awaitable[None]]


class Confirmation(discord.ui.View):
    """Two buttons, for the member who asked. Silence means no."""

    def __init__(
        self,
        asked: discord.Interaction,
        wording: ConfirmationText,
        proceed: _Proceed,
    ) -> None:
        super().__init__(timeout=_SECONDS_TO_CONFIRM)
        self._asked = asked
        self._wording = wording
        #: None once answered, which also frees whatever it holds.
        self._proceed: _Proceed | None = proceed
        self._confirm.label, self._confirm.style = wording.label, wording.style

    @discord.ui.button()
    async def _confirm(self, interaction: discord.Interaction, _: discord.ui.Button[Any]) -> None:
        if proceed := await self._close(interaction, self._wording.accepted):
            await proceed(interaction)

    @discord.ui.button(label="Cancel")
    async def _cancel(self, interaction: discord.Interaction, _: discord.ui.Button[Any]) -> None:
        await self._close(interaction, self._wording.declined)

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        return interaction.user.id == self._asked.user.id

    async def on_timeout(self) -> None:
        await self.withdraw()

    async def withdraw(self, reason: str = "") -> None:
        self.stop()
        was_open, self._proceed = self._proceed, None
        if was_open:
            with suppress(*NETWORK_ERRORS):
                text = f"{self._wording.declined} {reason}".strip()
                await send(self._asked, Reply(text), private=True)

    async def on_error(
        self, interaction: discord.Interaction, error: Exception, _: discord.ui.Item[Any], /
    ) -> None:
        await report(interaction, error)

    async def _close(self, interaction: discord.Interaction, text: str) -> _Proceed | None:
        """Of two clicks at once, one counts. One that Discord drops can be made again."""
        proceed, self._proceed = self._proceed, None
        if proceed:
            try:
                await interaction.response.edit_message(content=text, embed=None, view=None)
            except NETWORK_ERRORS:
                self._proceed = None if self.is_finished() else proceed
                raise
            self.stop()
        return proceed


def confirm_forgetting(
    interaction: discord.Interaction,
    forget: Callable[[], Awaitable[Forgotten]],
    wording: ConfirmationText = forget_views.BUTTONS,
) -> Confirmation:
    async def proceed(click: discord.Interaction) -> None:
        async def work() -> Forgotten:
            scope_of(click)  # which they may have lost since they asked
            return await forget()

        await respond(click, work(), forget_views.forgotten, private=True)

    return Confirmation(interaction, wording, proceed)
