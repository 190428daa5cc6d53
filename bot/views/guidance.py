"""Telling people how to start, and what went wrong."""

import discord

from bot.views.reply import Reply, card
from bot.views.text import CONTENT_LIMIT, bar, clip, plain
from corpus_engine.progress import Meter

STARTER_BUTTON = "smarg:starter"

MODERATORS_ONLY = Reply("Training takes the Manage Messages permission. Ask a moderator.")
STOPPING = Reply("I had to shut down before I could finish. Try again when I am back.")
BLOCKED = Reply("This server's AutoMod blocked my reply. Try again.")
FAULT = Reply("Something went wrong on my side. Try again, and tell whoever hosts me if it lasts.")

_PLAY = """\
- `/babble` makes up a sentence. Give it a `prompt`, or an author to sound `like`.
- `/whowrote` guesses which author wrote a text.
- `/perplexity` measures how surprising a text is here.
- `/soda` works out by Bayes' rule where a speaker is from.
- `/lab` tunes, compares and dissects the model, with charts.
- On a message, **Apps › How surprising?** scores it.
- Add a `file` or a `corpus` to ask about other text, with no training."""
_TEACH = """\
- `/train library` learns a starter or public corpus.
- `/train file` learns a chat export, a book, a table or a zip of them.
- `/train text` learns what you paste.
- `/train status` lists what I have learned here.
- `/forget` unlearns one source, or everything."""


def tour() -> Reply:
    embed = card(
        "Smarg",
        "I learn which words follow which, separately for each channel, and then talk nonsense.",
        "I learn only what is given to /train. I cannot read the channel's messages.",
    )
    embed.add_field(name="Anyone", value=_PLAY, inline=False)
    embed.add_field(name="Moderators", value=_TEACH, inline=False)
    return Reply(embed=embed)


def untrained(message: str, *, may_train: bool) -> Reply:
    if not may_train:
        return Reply(
            f"{message} Ask a moderator to run `/train`, or add `corpus:lighthouse` to yours."
        )
    buttons = discord.ui.View()
    buttons.add_item(
        discord.ui.Button(
            label="Load the starter chat",
            style=discord.ButtonStyle.primary,
            custom_id=STARTER_BUTTON,
        )
    )
    # The cog hears the click by its ID, even after a restart, so the view need not be remembered.
    buttons.stop()
    return Reply(
        f"{message} Teach me with `/train file`, or start with a made-up chat.", view=buttons
    )


def problem(message: str) -> Reply:
    return Reply(clip(plain(message), CONTENT_LIMIT))


def working(meter: Meter) -> Reply:
    if not meter.total:
        return Reply("Building the model…")
    return Reply(f"Working… `{bar(meter.done / meter.total)}` step {meter.done} of {meter.total}")
