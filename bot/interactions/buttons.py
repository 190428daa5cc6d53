"""Buttons that are heard by their IDs, so they hold no memory and work after a restart."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, TypeVar

import discord
from discord.ext import commands

from bot.interactions.errors import report

_Cog = TypeVar("_Cog")
_Handler = Callable[[_Cog, discord.Interaction], Coroutine[Any, Any, None]]


def on_button(prefix: str) -> Callable[[_Handler[_Cog]], _Handler[_Cog]]:
    def listen(handler: _Handler[_Cog]) -> _Handler[_Cog]:
        @commands.Cog.listener("on_interaction")
        @wraps(handler)
        async def listener(cog: _Cog, interaction: discord.Interaction) -> None:
            if (interaction.custom_id or "").startswith(prefix):
                try:
                    await handler(cog, interaction)
                except Exception as error:
                    await report(interaction, error)

        return listener

    return listen


def numbers_in(click: discord.Interaction) -> list[int]:
    """Return the numbers that follow a prefix such as "smarg:pick:" in a button's ID."""
    return [int(part) for part in (click.custom_id or "").split(":")[2:]]
