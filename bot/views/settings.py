"""The answer to /settings."""

from dataclasses import replace

import discord

from bot.errors import LearningOffError
from bot.storage.tables.settings import ChannelSettings
from bot.views.reply import ConfirmationText, Reply, card
from bot.views.text import counted, listing, plain
from corpus_engine.options import DEFAULT_ORDER

BUTTONS = ConfirmationText(
    "Erase them", discord.ButtonStyle.danger, "Erasing…", "Retention is unchanged."
)
_BLOCKED_LIMIT = 4000


def settings(settings: ChannelSettings, *, is_on: bool, is_opening: bool) -> Reply:
    order = f"**Order:** {settings.order or DEFAULT_ORDER}"
    if settings.guild_id is None:
        return Reply(embed=card("Settings", order))
    days, words = settings.retention_days, [f"||{plain(word)}||" for word in settings.blocked]
    is_open = settings.everyone or is_opening
    learning = "on" if settings.learning else "off"
    chance = f"{settings.reply_chance:g}% of messages" if settings.reply_chance else "off"
    share = "with channels whose viewers can all read this one" if settings.share else "off"
    lines = [
        "__In this channel__",
        f"**Learning:** {learning if is_on else LearningOffError()}",
        order,
        f"**Reply chance:** {chance}",
        f"**Share:** {share}",
        "\n__In this server__",
        f"**Consent:** {'everyone who has not left' if is_open else 'members who joined'}",
        f"**Retention:** {counted(days, 'day') if days else 'until forgotten'}",
        f"**Slurs:** {'allowed' if settings.allow_slurs else 'screened out'}",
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
