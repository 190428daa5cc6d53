"""Telling a moderator and a member about a link between an upload's author and that member."""

import discord

from bot.services.forget import TombstonePreview
from bot.services.links import NamedLink
from bot.views.forget import by_source
from bot.views.reply import ConfirmationText, Reply, buttons, card
from bot.views.text import clip, counted, short

ACCEPT_BUTTON, DECLINE_BUTTON = "smarg:link:accept:", "smarg:link:decline:"
BUTTONS = ConfirmationText(
    "Link and erase", discord.ButtonStyle.danger, "Erasing…", "Nothing was linked."
)
#: Two buttons each.
MOST_SHOWN = 10


def linked(found: NamedLink) -> Reply:
    link = found.link
    next_step = (
        "Nobody can accept a link that they made, so for that, have another moderator make it."
        if link.made_by == link.user_id
        else "Ask them to run `/privacy status`, and accept it there."
    )
    return Reply(
        f"Linked {_pair(found)}. If they leave, that text is erased. Their export, `like` and "
        f"`/whowrote` treat the two as one only once they accept. {next_step}"
    )


def question(found: NamedLink, preview: TombstonePreview, view: discord.ui.View) -> Reply:
    title = f"Erase {counted(sum(preview.documents.values()), 'document')}?"
    description = (
        f"That member has left, so linking {_pair(found)} erases all that this author wrote here, "
        f"with any that arrives before you answer, and keeps it out:\n{by_source(preview)}"
    )
    return Reply(embed=card(title, description, "Unlinking does not undo this."), view=view)


def unlinked(found: NamedLink) -> Reply:
    return Reply(f"Removed the link from {_pair(found)}. Whatever their leaving erased stays out.")


def accepted(found: NamedLink) -> Reply:
    return Reply(f"**{short(found.author, 100)}** in <#{found.link.channel_id}> now counts as you.")


def described(found: NamedLink) -> str:
    link = found.link
    state = "which you accepted" if link.accepted else f"says <@{link.made_by}>"
    return f"- **{short(found.author)}** in <#{link.channel_id}> is you, {state}"


def answers(links: list[NamedLink]) -> discord.ui.View | None:
    ids = {}
    for link, author in links:
        name, key = clip(author, 60), f"{link.channel_id}:{link.who}"
        if not (link.accepted or link.made_by == link.user_id):
            ids[f"I am {name}"] = ACCEPT_BUTTON + key
        ids[f"I am not {name}"] = DECLINE_BUTTON + key
    return buttons(ids) if ids else None


def _pair(found: NamedLink) -> str:
    return f"**{short(found.author, 100)}** to <@{found.link.user_id}>"
