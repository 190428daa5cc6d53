"""A message that is ready to send."""

from dataclasses import dataclass

import discord

from bot.views.text import FIELD_LIMIT, bar, listing, plain
from corpus_engine.wording import percent

_COLOUR = discord.Colour(0x2FB5A0)


@dataclass(frozen=True)
class Reply:
    content: str | None = None
    embed: discord.Embed | None = None
    view: discord.ui.View | None = None


def card(title: str, description: str | None = None, footer: str | None = None) -> discord.Embed:
    embed = discord.Embed(title=title, description=description, colour=_COLOUR)
    return embed.set_footer(text=footer) if footer else embed


def bars(probabilities: dict[str, float], most: int = 5) -> str:
    """Draw the first few probabilities, one a line."""
    lines = [
        f"`{bar(probability)} {percent(probability):>6}` {plain(name)}"
        for name, probability in list(probabilities.items())[:most]
    ]
    return listing(lines, len(probabilities), "\n", FIELD_LIMIT)
