"""The last guard on slurs, for text that is no model's result: a name in an error, or an echo."""

from dataclasses import replace
from typing import Any

import discord

from bot.interactions.context import services_of
from bot.services.policy.censor import Censor
from bot.services.policy.slurs import without_slurs
from bot.storage.tables.channels import Scope
from bot.storage.tables.settings import ChannelSettings
from bot.views.reply import Reply

#: Set this among an interaction's extras to leave its replies as they are.
VERBATIM = "verbatim"


async def censor_of(interaction: discord.Interaction) -> Censor:
    return Censor(await _settings_of(interaction))


async def screened(interaction: discord.Interaction, reply: Reply) -> Reply:
    """Mask the slurs in a reply. The settings are read only if there are any."""
    shown = [reply.content, reply.embed and reply.embed.to_dict()]
    if (masked := _masked(shown)) == shown or interaction.extras.get(VERBATIM):
        return reply
    if (await _settings_of(interaction)).allow_slurs:
        return reply
    content, embed = masked
    return replace(reply, content=content, embed=embed and discord.Embed.from_dict(embed))


async def _settings_of(interaction: discord.Interaction) -> ChannelSettings:
    scope = Scope(interaction.channel_id or 0, interaction.guild_id)
    return await services_of(interaction).settings.of(scope)


def _masked(item: Any) -> Any:
    match item:
        case str():
            return without_slurs(item)
        case list():
            return list(map(_masked, item))
        case dict():
            return {key: _masked(value) for key, value in item.items()}
    return item
