"""The `author` option of /train, which takes a name or a mention of a member."""

import discord

from bot.errors import UserError
from bot.services.ingest.planner import TrainOptions
from bot.services.models.author_names import ME
from corpus_engine.identity import mentioned_id
from corpus_engine.names import tidy_name


async def credit_to(interaction: discord.Interaction, typed: str | None) -> TrainOptions:
    typed = (typed or "").strip()
    if not (user := await _user_meant(interaction, typed)):
        return TrainOptions(typed or None)
    return TrainOptions(f"<@{user.id}>", tidy_name(user.display_name) or user.name)


async def _user_meant(interaction: discord.Interaction, typed: str) -> discord.abc.User | None:
    """Discord sends @name as typed, with no ID, unless it was picked from the list."""
    if typed.casefold() == ME:
        return interaction.user
    if typed.startswith("@"):
        if typed[1:].casefold() == interaction.user.name:
            return interaction.user
        raise UserError(
            "To credit a member, pick them from the list that opens when you type @. "
            "For any other name, leave out the @."
        )
    if not (user_id := mentioned_id(typed)):
        return None
    try:
        return await interaction.client.fetch_user(user_id)
    except discord.NotFound:
        raise UserError("Discord knows no user with that ID. Pick them from the list.") from None
