"""Reports for moderators: progress, what was learned, and what is held."""

from itertools import islice

import discord

from bot.services.ingest.importer import Progress
from bot.services.ingest.planner import Contents
from bot.services.policy.admission import cures
from bot.services.train import PoolStatus, TrainResult, TrainStatus
from bot.storage.tables.channels import Scope
from bot.storage.tables.sources import Source
from bot.views import learning
from bot.views.reply import ConfirmationText, Reply, buttons, card
from bot.views.text import FIELD_LIMIT, bar, counted, listing, short
from corpus_engine.readers.formats import DESCRIPTIONS
from corpus_engine.results import Summary

BUTTONS = ConfirmationText(
    "Learn it", discord.ButtonStyle.primary, "Learning…", "Nothing was learned."
)
CROWDED_OUT = "Too many files were waiting for an answer, so upload this one again."
_AUTHORS_SHOWN, _SOURCES_SHOWN = 25, 20
_SOURCES_LIMIT, _POOL_LIMIT = 2500, 750
DROP_STARTER_LABEL, DROP_STARTER_BUTTON = "Drop the starter chat", "smarg:drop-starter"
_NOTES_SHOWN, _NOTE_LENGTH = 10, 300


def progress(job: Progress) -> Reply:
    return Reply(_job(job))


def question(found: Contents, audience: str, view: discord.ui.View) -> Reply:
    warning = (
        f"These are people's own words. If I learn them, {audience} can make me imitate these "
        "people and repeat what they wrote. Go on only if they would not mind."
    )
    embed = _described("Learn this chat?", found)
    embed.description = f"{embed.description}\n\n{warning}"
    return Reply(embed=embed, view=view)


def audience(scope: Scope) -> str:
    if scope.guild_id is None:
        return "only you, in this DM,"
    return (
        f"everyone who can read <#{scope.channel_id}>, there or in another of this server's "
        "channels that only they can see,"
    )


def lesson(result: TrainResult) -> Reply:
    embed = _described("Learned", result.contents)
    embed.set_footer(text="Try /babble, /perplexity or /whowrote. /forget source undoes this.")
    embed.add_field(name="The model now holds", value=_totals(result.model), inline=False)
    return Reply(embed=embed)


def status(result: TrainStatus) -> Reply:
    embed = card("This channel's sources", sources(result.sources) if result.sources else None)
    if result.job:
        embed.add_field(name="Running", value=_job(result.job), inline=False)
    if result.learning:
        full = "This server's storage is full, so new messages are passed over."
        embed.add_field(name="Learning", value=full if result.is_full else "On", inline=False)
    if result.history:
        embed.add_field(name="History", value=learning.history_text(result.history), inline=False)
    if result.model:
        embed.add_field(name="Authors", value=_authors(result.authors), inline=False)
        lacking = {
            "held by an earlier source too": result.shared,
            "hidden by a blocked word": result.hidden,
        }
        reasons = [f"Not counted: {total:,} {why}" for why, total in lacking.items() if total]
        totals = "\n".join([_totals(result.model), *reasons])
        embed.add_field(name="The model holds", value=totals, inline=False)
    if pool := _pool(result.pool):
        embed.add_field(name="Pool", value=pool, inline=False)
    offers = learning.cancel_button(result.history)
    if result.outgrew_starter:
        offers[DROP_STARTER_LABEL] = DROP_STARTER_BUTTON
    return Reply(embed=embed, view=buttons(offers) if offers else None)


def _pool(pool: PoolStatus) -> str:
    lines = []
    if others := [f"<#{channel}>" for channel in pool.others]:
        when = "by default" if pool.is_default else "with `scope:server`"
        lines.append(
            f"Also draws, {when}, on {listing(others[:40], len(others), ', ', _POOL_LIMIT)}."
        )
    if pool.left_out:
        lines.append(f"That is too much for one model, so {pool.left_out:,} of those are left out.")
    if not pool.shares:
        lines.append("No other channel draws on this one: `share` is off.")
    elif pool.has_unpooled_chat:
        lines.append(
            "Other channels can draw on its older uploads once a manager agrees, in `/setup`."
        )
    return "\n".join(lines)


def sources(held: list[Source]) -> str:
    """List sources, newest first."""
    lines = [
        f"- **{short(source.name, 200)}**: {counted(source.documents, 'document')}, "
        f"{_size(source.bytes)}, added <t:{source.added_at}:d>"
        for source in islice(reversed(held), _SOURCES_SHOWN)
    ]
    return listing(lines, len(held), "\n", _SOURCES_LIMIT)


def _described(title: str, contents: Contents) -> discord.Embed:
    kind, noun = DESCRIPTIONS[contents.format]
    people = f" by {counted(len(contents.authors), 'author')}" if contents.authors else ""
    amount = f"{counted(contents.documents, noun)}{people}, from {kind}"
    embed = card(title, f"**{short(contents.name, 100)}**: {amount}.")
    embed.add_field(name="Authors", value=_authors(contents.authors), inline=False)
    if contents.skipped:
        reasons = (f"{reason}: {total:,}" for reason, total in contents.skipped.items())
        skipped = f"{' · '.join(reasons)}\n{cures(contents.skipped)}".strip()
        embed.add_field(name="Skipped", value=skipped, inline=False)
    if contents.notes:
        notes = [short(note, _NOTE_LENGTH) for note in contents.notes[:_NOTES_SHOWN]]
        value = listing(notes, len(contents.notes), "\n", FIELD_LIMIT)
        embed.add_field(name="Notes", value=value, inline=False)
    return embed


def _job(job: Progress) -> str:
    heading = f"{job.stage.capitalize()} **{short(job.name, 200)}**…"
    if not job.total:
        return heading
    return f"{heading}\n`{bar(job.done / job.total)}` {job.done:,} of {job.total:,} stored"


def _authors(totals: dict[str, int]) -> str:
    if not totals:
        return "None named. `/whowrote` and `like` need text with an `author`."
    names = [
        f"{short(name, 100)} ({total:,})" for name, total in islice(totals.items(), _AUTHORS_SHOWN)
    ]
    return listing(names, len(totals), ", ", FIELD_LIMIT)


def _totals(model: Summary) -> str:
    documents, tokens = counted(model.documents, "document"), counted(model.tokens, "token")
    return f"{documents}, with {tokens} ({model.vocabulary:,} different)"


def _size(size: int) -> str:
    if size >= 1_000_000:
        return f"{size / 1e6:,.1f} MB"
    return f"{size / 1e3:.0f} kB" if size >= 1000 else counted(size, "byte")
