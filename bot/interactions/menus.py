"""What the message menus share."""

from collections.abc import Awaitable, Callable

import discord

from bot.interactions.responding import send
from bot.services.policy.cleaning import conversation_in
from bot.views.guidance import NO_WORDS
from corpus_engine.text.redaction import redacted_text


async def on_message(
    interaction: discord.Interaction,
    message: discord.Message,
    answer: Callable[[str], Awaitable[None]],
) -> None:
    """Answer about a message as it would have been learned, so it is found and no spoiler shows."""
    words = message.content.partition("\n-# ")[0] if message.author.bot else message.content
    if text := redacted_text(conversation_in(words)):
        await answer(text)
    else:
        await send(interaction, NO_WORDS, private=True)
