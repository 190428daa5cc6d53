"""Asking before forgetting, and saying what went."""

import discord

from bot.services.forget import Forgotten, SourcePreview, TombstonePreview
from bot.views import train
from bot.views.reply import ConfirmationText, Reply, card, channels, field
from bot.views.text import counted, short

BUTTONS = ConfirmationText(
    "Forget", discord.ButtonStyle.danger, "Forgetting…", "Nothing was forgotten."
)


def about_sources(
    preview: SourcePreview, others: list[int], parent_id: int | None, buttons: discord.ui.View
) -> Reply:
    parts = [train.sources(preview.sources), *[_shared(preview.shared)] * bool(preview.shared)]
    if others:
        parts.append(f"This channel can also draw on {channels(others)}, whose text stays.")
    return _question(preview.documents, parts, parent_id, buttons)


def about_documents(
    preview: TombstonePreview,
    what: str,
    others: list[int],
    parent_id: int | None,
    buttons: discord.ui.View,
) -> Reply:
    parts = [f"Everything written {what}, up to now:\n{by_source(preview)}"]
    if spared := [f"**{short(name, 200)}**" for name in preview.undated]:
        parts.append(f"I cannot date text in these, so that is spared: {field(spared, ', ')}.")
    if others:
        parts.append(
            f"This channel can also draw on matching text in {channels(others)}. "
            "Run `/forget` there too."
        )
    parts.append("No later upload or `/train history` will bring it back.")
    return _question(sum(preview.documents.values()), parts, parent_id, buttons)


def by_source(preview: TombstonePreview) -> str:
    found = [f"- **{short(name, 200)}**: {total:,}" for name, total in preview.documents.items()]
    return field(found) if found else "I hold none."


def forgotten(result: Forgotten) -> Reply:
    has_any = result.documents or result.shared
    parts = [erasure(result) if has_any else "Done. I held none of that any more."]
    if result.shared:
        parts.append(_shared(result.shared))
    if result.arrived:
        parts.append(
            f"I kept {counted(result.arrived, 'document')} that arrived since I counted. "
            "Run the command again to forget the rest."
        )
    return Reply(" ".join(parts))


def erasure(result: Forgotten) -> str:
    gone = f"Forgot {counted(result.documents, 'document')}"
    if result.erased:
        return f"{gone} and erased the stored text."
    return (
        f"{gone}. I could not erase the stored text yet: my database is busy, or its disk is "
        "full or damaged. I will keep trying."
    )


def _shared(total: int) -> str:
    return f"Another source also holds {counted(total, 'message')} of it, which I keep."


def _question(
    total: int, parts: list[str], parent_id: int | None, buttons: discord.ui.View
) -> Reply:
    """`parent_id` is the channel whose model is meant, if the caller is in a thread under it."""
    shared = [f"This thread uses the model of <#{parent_id}>, so that is what will forget."]
    description = "\n\n".join(shared * bool(parent_id) + parts)
    title = f"Forget {counted(total, 'document')}?"
    return Reply(embed=card(title, description, "This cannot be undone."), view=buttons)
