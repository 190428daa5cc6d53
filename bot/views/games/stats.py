"""The card of /stats: a picture, and the same facts in text."""

from dataclasses import replace

import discord

from bot.services.models.queries import Answer
from bot.services.stats import Card
from bot.views.reply import Reply, buttons, card, field, illustrated
from bot.views.text import quote, short
from corpus_engine.authors.results import CAVEAT
from corpus_engine.stats import wording

SHARE_BUTTON = "smarg:card:"
_CHANGED = "That card is out of date. Here is a new one to share."


def shown(answer: Answer[Card]) -> Reply:
    stats, line = answer.value.stats, answer.value.line
    title = short(f"How {answer.value.name} writes", 120)
    embed = card(title, wording.summary(stats), CAVEAT if stats.recognition else None)
    sections = {
        wording.words_title(stats): [" · ".join(map(short, stats.words))] * bool(stats.words),
        "Habits": [f"{habit.name}: {wording.how_often(habit)}" for habit in stats.habits],
        **{f"{item.title}: {item.value}": [item.meaning] for item in wording.figures(stats)},
        "Might say (made up)": [quote(line)] if line else [],
    }
    for name, lines in sections.items():
        if lines:
            embed.add_field(name=name, value=field(lines), inline=False)
    return illustrated(embed, answer)


def preview(answer: Answer[Card], options: list[int], *, has_changed: bool) -> Reply:
    """A card of a channel that not everyone can read has no Share."""
    custom_id = SHARE_BUTTON + ":".join(map(str, options))
    view = None if answer.private else buttons({"Share": custom_id}, discord.ButtonStyle.primary)
    return replace(
        shown(answer), content=_CHANGED if has_changed else None, view=view, private=True
    )
