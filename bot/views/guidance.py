"""Telling people how to start, and what went wrong."""

import re

import discord

from bot.views.reply import Reply, buttons, card
from bot.views.text import CONTENT_LIMIT, bar, clip, plain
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

_PLAY = """\
- `/babble` makes up a sentence. Try `prompt`, `about`, `like` or `chaos`.
- Mention me, or reply to me, and I answer.
- `/whowrote` guesses which author wrote a text, and `/quiz` makes a game of it.
- `/perplexity` measures how surprising a text is here.
- `/soda` works out by Bayes' rule where a speaker is from.
- `/lab` tunes, compares and dissects the model, with charts.
- On a message, **Apps** has **How surprising?** and **Who wrote this?**
- Add `scope`, a `channel`, a `file` or a `corpus` to ask about other text.
- `/privacy` joins, shows, exports or erases your own data."""
_TEACH = """\
- `/setup` gets the whole server going in one step.
- `/train library` learns a starter or public corpus.
- `/train file` learns a chat export, a book, a table or a zip of them.
- `/train text` learns what you paste.
- `/train link` says that an author in an upload is a member.
- `/train status` lists what I have learned here.
- `/forget` unlearns a source, a member, a phrase, a stretch of time or everything.
- `/settings` has the order, blocked words, consent and retention."""
_LISTEN = """
- `/learning on` learns new messages, and `/train history` earlier ones."""


def tour(*, may_listen: bool) -> Reply:
    embed = card(
        "Smarg",
        "I learn which words follow which, and talk nonsense. A quiet channel draws on the others.",
        "From a channel I learn only members who joined, unless a notice says otherwise."
        if may_listen
        else "I learn only what is given to /train. I cannot read the channel's messages.",
    )
    embed.add_field(name="Anyone", value=_PLAY, inline=False)
    embed.add_field(name="Moderators", value=_TEACH + _LISTEN * may_listen, inline=False)
    return Reply(embed=embed)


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
    text = _SETTING.sub(lambda match: f"`{match[0]}`".replace("\\", ""), plain(message))
    return Reply(clip(text, CONTENT_LIMIT))


def working(meter: Meter) -> Reply:
    if not meter.total:
        return Reply("Building the model…")
    return Reply(f"Working… `{bar(meter.done / meter.total)}` step {meter.done} of {meter.total}")
