"""The answer to /settings."""

from dataclasses import replace

import discord

from bot.errors import LearningOffError
from bot.storage.tables.settings import ChannelSettings
from bot.views.reply import Reply, Wording, card
from bot.views.text import counted, listing, plain
from corpus_engine.options import DEFAULT_ORDER

BUTTONS = Wording("Erase them", discord.ButtonStyle.danger, "Erasing…", "Retention is unchanged.")
_BLOCKED_LIMIT = 4000


def settings(chosen: ChannelSettings, *, is_on: bool, is_opening: bool) -> Reply:
    order = f"**Order:** {chosen.order or DEFAULT_ORDER}"
    if chosen.guild_id is None:
        return Reply(embed=card("Settings", order))
    days, words = chosen.retention_days, [f"||{plain(word)}||" for word in chosen.blocked]
    is_open = chosen.everyone or is_opening
    learning = "on" if chosen.learning else "off"
    chance = f"{chosen.reply_chance:g}% of messages" if chosen.reply_chance else "off"
    lines = [
        "__In this channel__",
        f"**Learning:** {learning if is_on else LearningOffError()}",
        order,
        f"**Reply chance:** {chance}",
        "\n__In this server__",
        f"**Consent:** {'everyone who has not left' if is_open else 'members who joined'}",
        f"**Retention:** {counted(days, 'day') if days else 'until forgotten'}",
        f"**Slurs:** {'allowed' if chosen.allow_slurs else 'screened out'}",
        "**Blocked:** ",
    ]
    text = "\n".join(lines)
    blocked = listing(words, len(words), ", ", _BLOCKED_LIMIT - len(text)) if words else "nothing"
    return Reply(embed=card("Settings", text + blocked))


def with_retention_question(reply: Reply, total: int, days: int, view: discord.ui.View) -> Reply:
    question = (
        f"Keeping messages for {counted(days, 'day')} would erase {total:,} now. "
        "That cannot be undone."
    )
    return replace(reply, content=question, view=view)
