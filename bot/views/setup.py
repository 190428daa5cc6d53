"""The /setup card, its progress, and the welcome."""

from dataclasses import dataclass, field

import discord

from bot.errors import LearningOffError
from bot.services.setup import Overview
from bot.storage.tables.history_jobs import Job
from bot.views import learning
from bot.views.guidance import STARTER_BUTTON
from bot.views.reply import Reply, buttons, card, channels
from bot.views.reply import field as fitted
from bot.views.text import counted, plain, short

WELCOME = (
    "Hello! I learn how a server talks, and then talk nonsense back. I learn nothing until a "
    "manager runs `/setup`. `/help` shows what I can do."
)
EXPIRED = Reply("This card has expired, and nothing was changed. Run `/setup` again.")
_POOLING = (
    "A quiet channel draws on the chat of others, but only where everyone who can see it can read "
    "them. `/settings share:false` takes a channel out."
)


@dataclass
class Outcome:
    """What Start has done so far."""

    everyone: bool
    learning: list[int] = field(default_factory=list)
    #: Why each of the other channels is not learned.
    problems: list[str] = field(default_factory=list)
    pooled: int = 0
    jobs: dict[int, Job] = field(default_factory=dict)

    @property
    def is_running(self) -> bool:
        return any(job.state == "running" for job in self.jobs.values())


def form(overview: Overview, view: discord.ui.View, *, may_learn: bool) -> Reply:
    steps = (
        "Choose the channels, who is learned, and whether I read what was said before. **Start** "
        "posts a notice in each channel, and begins."
        if may_learn
        else f"{LearningOffError()}\n\nYou can still teach me: upload a chat export or a book with "
        "`/train file`, or start this channel off with a made-up chat."
    )
    embed = card("Set up Smarg", f"{steps}\n\n{_POOLING}")
    if overview.learning and may_learn:
        name = "Already learning, until /learning off"
        embed.add_field(name=name, value=channels(overview.learning), inline=False)
    if chats := [f"{short(s.name)} in <#{s.channel_id}>" for s in overview.unpooled]:
        name = "Chats that were uploaded for their own channel alone"
        embed.add_field(name=name, value=fitted(chats), inline=False)
    if outgrown := [scope.channel_id for scope in overview.outgrew_starter]:
        name = "Channels with real chat, and still the starter chat"
        embed.add_field(name=name, value=channels(outgrown), inline=False)
    return Reply(embed=embed, view=view)


def starter_button() -> discord.ui.Button[discord.ui.View]:
    return discord.ui.Button(label="Load the starter chat", custom_id=STARTER_BUTTON)


def progress(outcome: Outcome) -> Reply:
    parts = []
    if outcome.learning:
        who = "everyone who has not left" if outcome.everyone else "members who count themselves in"
        parts.append(f"I am learning in {channels(outcome.learning)}, from {who}.")
    if outcome.pooled:
        parts.append(f"Other channels can now draw on {counted(outcome.pooled, 'older chat')}.")
    if jobs := outcome.jobs.values():
        done = sum(job.state != "running" for job in jobs)
        parts.append(
            f"History: {done} of {counted(len(jobs), 'channel')} done. Read "
            f"{counted(sum(job.read for job in jobs), 'message')} and learned "
            f"{sum(job.learned for job in jobs):,}."
        )
        if not outcome.everyone:
            parts.append("When a member joins, I fetch their earlier messages by myself.")
    stopped = [f"<#{n}>: {job.problem}" for n, job in outcome.jobs.items() if job.problem]
    is_done = bool(parts) and not outcome.is_running
    title = "Set up" if is_done else "Setting up…" if parts else "Nothing was set up"
    embed = card(title, "\n\n".join(parts), "Try /babble in any channel." if is_done else None)
    for name, problems in (("Not learning", outcome.problems), ("History stopped", stopped)):
        if lines := [f"- {plain(problem)}" for problem in problems]:
            embed.add_field(name=name, value=fitted(lines), inline=False)
    may_join = outcome.learning and not outcome.everyone
    join = buttons({"Count me in": learning.JOIN_BUTTON}, discord.ButtonStyle.primary)
    return Reply(embed=embed, view=join if may_join else None)
