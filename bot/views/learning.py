"""Telling a channel that it is being learned, and its moderators how far that has got."""

import discord

from bot.storage.tables.history_jobs import Job
from bot.storage.tables.settings import ChannelSettings
from bot.views.reply import Reply, buttons, card, channels
from bot.views.text import bar, counted, plain

JOIN_BUTTON, CANCEL_BUTTON = "smarg:join", "smarg:cancel-history"

_USE = (
    "Anyone who can read a channel can make me imitate what is said in it, guess who wrote "
    "something, or quote it in a game. I may also do that in this server's other channels, but "
    "only where everyone who can see them can read this one too."
)
_RIGHTS = (
    "Delete a message and I forget it. `/privacy leave` erases all of yours and keeps you out, and "
    "`/privacy export` shows what I hold."
)


def notice(settings: ChannelSettings) -> Reply:
    who = (
        "I learn from **everyone who has not left**."
        if settings.everyone
        else "I learn **only from members who count themselves in**, for the whole server."
    )
    days = settings.retention_days
    parts = [
        f"{who} That covers the public threads here too. "
        "Moderators can also have me read earlier messages, also of those who join later.",
        _USE,
        _RIGHTS + f" Messages are erased after {counted(days, 'day')}." * bool(days),
    ]
    view = buttons({"Count me in": JOIN_BUTTON}, discord.ButtonStyle.primary)
    return Reply(embed=card("I am learning from this channel", "\n\n".join(parts)), view=view)


def everyone_notice() -> discord.Embed:
    change = (
        "In this server's channels where learning is on, I now learn from **everyone who has not "
        "left**. Moderators can also have me read earlier messages."
    )
    return card("I now learn from everyone", "\n\n".join([change, _USE, _RIGHTS]))


def history_notice() -> discord.Embed:
    change = "I am learning the earlier messages here, from **everyone who has not left**."
    return card("I am reading this channel's history", "\n\n".join([change, _USE, _RIGHTS]))


def untold(channel_ids: list[int]) -> str:
    return (
        f"I could not post the notice in {channels(channel_ids)}, so learning is off until "
        "`/learning on` there."
    )


def stopped(channel_id: int) -> Reply:
    return Reply(
        f"I am not learning from new messages in <#{channel_id}>. What I have learned stays, and "
        "edits and deletes still count. `/forget` and `/privacy leave` erase it."
    )


def history(job: Job) -> Reply:
    return Reply(
        history_text(job), view=buttons(offers) if (offers := cancel_button(job)) else None
    )


def cancel_button(job: Job | None) -> dict[str, str]:
    return {"Cancel": CANCEL_BUTTON} if job and job.state == "running" else {}


def history_text(job: Job) -> str:
    heading = {
        "running": "Reading this channel's history…",
        "finished": "Finished reading this channel's history.",
        "cancelled": "Stopped reading this channel's history. What I learned stays.",
        "failed": "I had to stop reading this channel's history. Run it again to go on from there.",
    }[job.state]
    meter = f"`{bar(job.read / job.limit)}` " if job.limit and job.state == "running" else ""
    lines = [
        heading,
        f"{meter}Read {counted(job.read, 'message')} and learned {job.learned:,} new.",
    ]
    lines += [plain(job.problem)] if job.problem else []
    if job.unwilling:
        lines.append(
            f"I passed over {job.unwilling:,} by members who have not joined, or have left. "
            "If they `/privacy join`, I will fetch those too."
        )
    return "\n".join(lines)
