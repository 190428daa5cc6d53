"""Asking before forgetting, and saying what went."""

import discord

from bot.services.forgetting import Doomed, Forgotten
from bot.storage.sources import Source
from bot.views import training
from bot.views.reply import Reply, Wording, card, field
from bot.views.text import counted, plain

BUTTONS = Wording("Forget", discord.ButtonStyle.danger, "Forgetting…", "Nothing was forgotten.")


def about_sources(sources: list[Source], parent_id: int | None, buttons: discord.ui.View) -> Reply:
    total = sum(source.documents for source in sources)
    return _question(total, [training.sources(sources)], parent_id, buttons)


def about_documents(
    doomed: Doomed, what: str, parent_id: int | None, buttons: discord.ui.View
) -> Reply:
    found = [f"- **{plain(name)}**: {total:,}" for name, total in doomed.documents.items()]
    parts = [
        f"Everything written {what}, up to now:\n{field(found) if found else 'I hold none.'}",
        "No later upload or `/train history` will bring it back.",
    ]
    return _question(sum(doomed.documents.values()), parts, parent_id, buttons)


def forgotten(result: Forgotten) -> Reply:
    if not result.documents:
        return Reply("Done. I held none of that any more.")
    return Reply(erasure(result))


def erasure(result: Forgotten) -> str:
    gone = f"Forgot {counted(result.documents, 'document')}"
    if result.erased:
        return f"{gone} and erased the stored text."
    return (
        f"{gone}. I could not erase the stored text yet: my database is busy, or its disk is "
        "full or damaged. I will keep trying."
    )


def _question(
    total: int, parts: list[str], parent_id: int | None, buttons: discord.ui.View
) -> Reply:
    """`parent_id` is the channel whose model is meant, if the caller is in a thread under it."""
    shared = [f"This thread uses the model of <#{parent_id}>, so that is what will forget."]
    description = "\n\n".join(shared * bool(parent_id) + parts)
    title = f"Forget {counted(total, 'document')}?"
    return Reply(embed=card(title, description, "This cannot be undone."), view=buttons)
