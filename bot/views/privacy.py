"""The answers to /privacy."""

import io

import discord

from bot.errors import LearningOffError
from bot.services.forget import Forgotten
from bot.services.links import NamedLink
from bot.services.privacy import Export, Member, PrivacyStatus, StoredCounts
from bot.storage.tables.scores import Score
from bot.views import links
from bot.views.forget import erasure
from bot.views.reply import Reply, card, field
from bot.views.text import counted

_UNLINKED = (
    "Text that was uploaded under a name that is not linked to you, as from WhatsApp, is not "
    "covered. Ask a moderator to `/train link` that name to you, or to `/forget member` it."
)


def joined(backfills: int, *, is_on: bool) -> Reply:
    earlier = f", and look for your earlier ones in {counted(backfills, 'channel')}"
    where = (
        "I will learn from your messages in this server's channels where learning is on"
        f"{earlier if backfills else ''}."
        if is_on
        else f"But I read no channels yet. {LearningOffError()}"
    )
    return Reply(f"You are in. {where} `/privacy leave` erases them at any time.")


def left(result: Forgotten, member: Member) -> Reply:
    erased = erasure(result) if result.documents else "I found nothing that you wrote."
    return Reply(
        f"{erased} I will not learn from you {_where(member)}, live or from an uploaded Discord "
        f"export, unless you `/privacy join`. Any quiz scores are erased too. You can still play, "
        f"unranked.\n{_UNLINKED}"
    )


def standing(result: PrivacyStatus, member: Member, linked: list[NamedLink]) -> Reply:
    if member.guild_id is None:
        state = f"You have joined in {counted(result.joined, 'server')}."
        state += " You have left everywhere else." * result.has_left
    elif result.has_left:
        state = "You have left, so I learn nothing of yours here."
    elif result.is_learned:
        why = "You have joined" if result.joined else "This server learns everyone who has not left"
        state = f"{why}, so I learn your messages in channels where learning is on."
    else:
        state = "You have not joined, so I do not learn your messages as you post them."
    footer = "/privacy export downloads it. /privacy leave erases it."
    description = f"{state}\n\n{_held(result.counts)}"
    embed = card(f"Your data {_where(member)}", description, footer)
    if shown := sorted(linked, key=lambda item: item.link.accepted)[: links.MOST_SHOWN]:
        value = field(list(map(links.described, shown)))
        embed.add_field(name="Names in uploads, which leaving also erases", value=value)
    return Reply(embed=embed, view=links.answers(shown))


def export(result: Export) -> Reply:
    file = discord.File(io.BytesIO(result.data), result.name) if result.data else None
    return Reply(_held(result.counts), file=file)


def _held(counts: StoredCounts) -> str:
    total = sum(counts.visible.values()) + counts.hidden
    scores = [_scores(counts.scores)] if counts.scores else []
    if not total:
        nothing = "no messages that are" if scores else "nothing that is"
        return "\n".join([f"I hold {nothing} tied to your ID.", *scores, _UNLINKED])
    lines = [f"- <#{channel}>: {number:,}" for channel, number in counts.visible.items()]
    hidden = f"- {counts.hidden:,} where you cannot read, which I can erase but not show"
    parts = [field(lines)] * bool(lines) + [hidden] * bool(counts.hidden)
    held = f"I hold {counted(total, 'message')} tied to your ID:"
    return "\n".join([held, *parts, *scores, _UNLINKED])


def _scores(scores: list[Score]) -> str:
    points, played = sum(s.points for s in scores), sum(s.played for s in scores)
    return (
        f"Your quiz scores: {counted(points, 'point')} from {counted(played, 'round')}, "
        f"with a best streak of {max(s.best_streak for s in scores):,}."
    )


def _where(member: Member) -> str:
    return "in this server" if member.guild_id else "anywhere"
