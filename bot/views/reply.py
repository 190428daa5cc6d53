"""A message that is ready to send."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import discord

from bot.services.models.queries import Answer
from bot.views.text import FIELD_LIMIT, bar, clip, counted, listing, plain, short
from corpus_engine.wording import isolated, percent

_COLOUR = discord.Colour(0x2FB5A0)
_PICTURE = "chart.png"
_MOST_ITEMS = 60


@dataclass(frozen=True)
class Reply:
    content: str | None = None
    embed: discord.Embed | None = None
    view: discord.ui.View | None = None
    file: discord.File | None = None
    private: bool = False
    #: A second file, for text that did not fit beside a chart.
    appendix: discord.File | None = None

    @property
    def files(self) -> list[discord.File]:
        return [file for file in (self.file, self.appendix) if file]

    def fields(self) -> dict[str, Any]:
        """Return it as the arguments of discord.py's `send`."""
        parts = {"content": self.content, "embed": self.embed, "view": self.view}
        return {name: value for name, value in (parts | {"files": self.files}).items() if value}


class ConfirmationText(NamedTuple):
    """A confirmation's button, and what replaces the question after a yes and after a no."""

    label: str
    style: discord.ButtonStyle
    accepted: str
    declined: str


def card(title: str, description: str | None = None, footer: str | None = None) -> discord.Embed:
    embed = discord.Embed(title=title, description=description, colour=_COLOUR)
    return embed.set_footer(text=footer) if footer else embed


def buttons(
    ids: dict[str, str], style: discord.ButtonStyle = discord.ButtonStyle.secondary
) -> discord.ui.View:
    """Make a button for each label. Cogs hear them by ID, so the view need not be remembered."""
    view = discord.ui.View()
    for label, custom_id in ids.items():
        view.add_item(discord.ui.Button(label=label, style=style, custom_id=custom_id))
    view.stop()
    return view


def bars(probabilities: dict[str, float], most: int = 5, total: int = 0) -> str:
    """Draw the first few probabilities, one a line."""
    lines = [
        f"`{bar(probability)} {percent(probability):>6}` {short(name, 100)}"
        for name, probability in list(probabilities.items())[:most]
    ]
    return listing(lines, total or len(probabilities), "\n", FIELD_LIMIT)


def illustrated(embed: discord.Embed, answer: Answer[Any]) -> Reply:
    """Finish an answer's card: where its text came from, and its chart."""
    # A footer has no Markdown to escape.
    if source := provenance(answer, lambda name, limit: isolated(clip(name, limit))):
        embed.set_footer(text=" · ".join(filter(None, [source, embed.footer.text])))
    if not (chart := answer.chart):
        return Reply(embed=embed, private=answer.private)
    if chart.key:
        key = [f"{plain(number)} {short(text)}" for number, text in chart.key.items()]
        embed.add_field(name="In the picture", value=field(key, " · "), inline=False)
    embed.set_image(url=f"attachment://{_PICTURE}")
    picture = discord.File(
        io.BytesIO(chart.png), _PICTURE, description=clip(chart.alt, FIELD_LIMIT)
    )
    return Reply(embed=embed, file=picture, private=answer.private)


def provenance(answer: Answer[Any], show: Callable[[str, int], str] = short) -> str:
    remarks = [f"from {show(answer.origin, 100)}"] if answer.origin else []
    if pooled := answer.pooled:
        rest = f", leaving out {pooled.left_out:,} that did not fit" * bool(pooled.left_out)
        remarks.append(f"drawn from {counted(pooled.channels, 'channel')} of this server{rest}")
    return " · ".join(remarks + ["only the newest text was used"] * answer.partial)


def field(items: Sequence[str], separator: str = "\n") -> str:
    """Join as many items as fit in an embed's field."""
    return listing(items[:_MOST_ITEMS], len(items), separator, FIELD_LIMIT)


def channels(ids: Iterable[int]) -> str:
    return field([f"<#{channel_id}>" for channel_id in ids], ", ")
