"""/settings."""

from dataclasses import replace
from functools import partial
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.errors import LearningOffError, UserError
from bot.interactions.access import scope_of
from bot.interactions.confirmation import confirm_forgetting
from bot.interactions.context import MANAGERS
from bot.interactions.notices import open_to_everyone
from bot.interactions.responding import respond
from bot.interactions.screening import VERBATIM
from bot.services.container import Services
from bot.services.forget import Forgotten
from bot.services.settings import Change
from bot.storage.tables.channels import Scope
from bot.views import learning
from bot.views import settings as views
from bot.views.reply import Reply
from corpus_engine.options import MAX_WORD_ORDER

_MOST_DAYS = 3650


class SettingsCog(commands.Cog):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._settings = services.settings

    @app_commands.command()
    @app_commands.default_permissions(MANAGERS)
    @app_commands.describe(
        order="This channel's usual order; 3 at first",
        consent="Whose messages this server learns: members who joined, or all who have not left",
        reply_chance="The percentage of this channel's messages that I answer unasked; 0 is off",
        share="Let channels whose viewers can all read this one draw on its chat; on at first",
        block="Words or phrases never to learn or say in this server, parted by commas",
        unblock="Words or phrases to allow again",
        allow_slurs="Let me say slurs that I have learned in this server; off at first",
        retention_days="Erase this server's messages once they are this old; 0 keeps them",
        allow_forgotten="Let what /forget removed in this channel be learned again",
    )
    async def settings(
        self,
        interaction: discord.Interaction,
        order: Range[int, 1, MAX_WORD_ORDER] | None = None,
        consent: Literal["joined", "everyone"] | None = None,
        reply_chance: Range[float, 0, 100] | None = None,
        share: bool | None = None,
        block: str | None = None,
        unblock: str | None = None,
        allow_slurs: bool | None = None,
        retention_days: Range[int, 0, _MOST_DAYS] | None = None,
        allow_forgotten: bool = False,
    ) -> None:
        """Show or change the order, consent, replies, sharing, blocked words and retention."""
        interaction.extras[VERBATIM] = True  # a manager has to see which words are blocked
        change = Change(
            order=order,
            reply_chance=reply_chance,
            everyone=None if consent is None else consent == "everyone",
            share=share,
            block=block,
            unblock=unblock,
            allow_slurs=allow_slurs,
            retention_days=retention_days,
            allow_forgotten=allow_forgotten,
        )
        has_worked = await respond(interaction, self._apply(interaction, change), private=True)
        if has_worked and change.everyone:
            await self._open_to_everyone(interaction, scope_of(interaction))

    async def _apply(self, interaction: discord.Interaction, change: Change) -> Reply:
        """Leave for later what has to be announced or confirmed first."""
        scope, is_on = scope_of(interaction), self._services.config.channel_learning
        own = Change(order=change.order, allow_forgotten=change.allow_forgotten)
        if scope.guild_id is None and change != own:
            raise UserError("Only order can be set in a DM, besides /settings allow_forgotten.")
        if change.everyone and not is_on:
            raise LearningOffError
        days = change.retention_days or 0
        expiring = await self._settings.older_than(scope, days)
        at_once = replace(change, everyone=None) if change.everyone else change
        at_once = replace(at_once, retention_days=None) if expiring else at_once
        settings = await self._settings.change(scope, at_once)
        reply = views.settings(settings, is_on=is_on, is_opening=bool(change.everyone))
        if not expiring:
            return reply
        buttons = confirm_forgetting(interaction, partial(self._retain, scope, days), views.BUTTONS)
        return views.with_retention_question(reply, expiring, days, buttons)

    async def _retain(self, scope: Scope, days: int) -> Forgotten:
        await self._settings.change(scope, Change(retention_days=days))
        return await self._settings.expire()

    async def _open_to_everyone(self, interaction: discord.Interaction, scope: Scope) -> None:
        """Only once it is announced. Learning stops in any channel that cannot be told."""
        if (await self._settings.of(scope)).everyone:
            return
        await interaction.followup.send(embed=learning.everyone_notice())
        if untold := await open_to_everyone(interaction, scope, told=[interaction.channel_id]):
            await interaction.followup.send(learning.untold(untold), ephemeral=True)
