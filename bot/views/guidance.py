"""Telling people how to start, and what went wrong."""

import re

import discord

from bot.views.reply import Reply, buttons
from bot.views.text import CONTENT_LIMIT, bar, clip, prose
from corpus_engine.progress import Meter

STARTER_BUTTON = "smarg:starter"

MODERATORS_ONLY = Reply("Training takes the Manage Messages permission. Ask a moderator.")
NO_WORDS = Reply(
    "That message has no words of its own. I skip commands, spoilers, quotes and code."
)
STOPPING = Reply("I had to shut down before I could finish. Try again when I am back.")
BLOCKED = Reply("This server's AutoMod blocked my reply. Try again.")
FAULT = Reply("Something went wrong on my side. Try again, and tell whoever hosts me if it lasts.")

# Shown as code, so that it can be copied without the backslash that escapes its underscore.
_SETTING = re.compile(r"/settings [a-z]{1,20}\\_[a-z]{1,20}")


def untrained(message: str, *, may_train: bool) -> Reply:
    if not may_train:
        return Reply(
            f"{message} Ask a moderator to run `/setup` or `/train`, or add `corpus:lighthouse` "
            "to your command."
        )
    return Reply(
        f"{message} Run `/setup` or `/train file`, or start with a made-up chat.",
        view=buttons({"Load the starter chat": STARTER_BUTTON}, discord.ButtonStyle.primary),
    )


def problem(message: str) -> Reply:
    text = _SETTING.sub(lambda match: f"`{match[0]}`".replace("\\", ""), prose(message))
    return Reply(clip(text, CONTENT_LIMIT))


def working(meter: Meter) -> Reply:
    if not meter.total:
        return Reply("Building the model…")
    return Reply(f"Working… `{bar(meter.done / meter.total)}` step {meter.done} of {meter.total}")
