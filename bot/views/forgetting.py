"""Asking before forgetting, and saying what went."""

import discord

from bot.services.forgetting import Forgotten
from bot.storage.sources import Source
from bot.views import training
from bot.views.reply import Reply, Wording, card
from bot.views.text import counted


def question(sources: list[Source], parent_id: int | None, buttons: discord.ui.View) -> Reply:
    """`parent_id` is the channel whose model is meant, if the caller is in a thread under it."""
    total = counted(sum(source.documents for source in sources), "document")
    shared = f"This thread uses the model of <#{parent_id}>, so that is what will forget.\n\n"
    description = (shared if parent_id else "") + training.sources(sources)
    return Reply(
        embed=card(f"Forget {total}?", description, "This cannot be undone."), view=buttons
    )


def forgotten(result: Forgotten) -> Reply:
    if not result.documents:
        return Reply("That had already been forgotten.")
    gone = f"Forgot {counted(result.documents, 'document')}"
    if result.erased:
        return Reply(f"{gone} and erased the stored text.")
    return Reply(
        f"{gone}. The stored text will be erased once my database is no longer being read."
    )


BUTTONS = Wording("Forget", discord.ButtonStyle.danger, "Forgetting…", "Nothing was forgotten.")
