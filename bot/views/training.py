"""Reports for moderators: progress, what was learned, and what is held."""

from itertools import islice

from bot.services.training import Lesson, Progress, Status
from bot.storage.sources import Source
from bot.views.reply import Reply, card
from bot.views.text import FIELD_LIMIT, bar, clip, counted, listing, plain
from corpus_engine.results import Summary

_NOUNS = {"jsonl": "message", "prose": "paragraph", "lines": "line", "text": "text"}
_FORMATS = {"jsonl": " of JSON Lines", "prose": " of prose", "lines": " of plain text", "text": ""}
_AUTHORS_SHOWN, _SOURCES_SHOWN = 10, 20
_SOURCES_LIMIT = 3000


def progress(job: Progress) -> Reply:
    return Reply(_job(job))


def lesson(result: Lesson) -> Reply:
    amount = counted(result.documents, _NOUNS[result.format]) + _FORMATS[result.format]
    embed = card(
        "Learned",
        f"**{plain(result.name)}**: {amount}.",
        "Try /babble, /perplexity or /whowrote. /forget source undoes this.",
    )
    embed.add_field(
        name="Authors", value=_authors(dict(result.authors.most_common())), inline=False
    )
    if result.skipped:
        reasons = (f"{total:,} with {reason}" for reason, total in result.skipped.items())
        embed.add_field(name="Skipped", value=", ".join(reasons), inline=False)
    embed.add_field(name="The model now holds", value=_totals(result.model), inline=False)
    return Reply(embed=embed)


def status(result: Status) -> Reply:
    embed = card("This channel's sources", sources(result.sources) if result.sources else None)
    if result.job:
        embed.add_field(name="Running", value=_job(result.job), inline=False)
    if result.model:
        embed.add_field(name="Authors", value=_authors(result.model.authors), inline=False)
        embed.add_field(name="The model holds", value=_totals(result.model), inline=False)
    return Reply(embed=embed)


def sources(held: list[Source]) -> str:
    """List sources, newest first."""
    lines = [
        f"- **{plain(source.name)}**: {counted(source.documents, 'document')}, "
        f"{_size(source.bytes)}, added <t:{source.added_at}:d>"
        for source in islice(reversed(held), _SOURCES_SHOWN)
    ]
    return listing(lines, len(held), "\n", _SOURCES_LIMIT)


def _job(job: Progress) -> str:
    heading = f"{job.stage.capitalize()} **{clip(plain(job.name), 200)}**…"
    if not job.total:
        return heading
    return f"{heading}\n`{bar(job.done / job.total)}` {job.done:,} of {job.total:,} stored"


def _authors(totals: dict[str, int]) -> str:
    if not totals:
        return "None named. `/whowrote` and `like` need text with an `author`."
    names = [f"{plain(name)} ({total:,})" for name, total in islice(totals.items(), _AUTHORS_SHOWN)]
    return listing(names, len(totals), ", ", FIELD_LIMIT)


def _totals(model: Summary) -> str:
    documents, tokens = counted(model.documents, "document"), counted(model.tokens, "token")
    return f"{documents}, with {tokens} ({model.vocabulary:,} different)"


def _size(size: int) -> str:
    if size >= 1_000_000:
        return f"{size / 1e6:,.1f} MB"
    return f"{size / 1e3:.0f} kB" if size >= 1000 else counted(size, "byte")
