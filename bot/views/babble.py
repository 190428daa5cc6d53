"""The answer to /babble, and how it came about."""

import io

import discord

from bot.services.models.queries import Answer
from bot.views.reply import Reply, buttons, card, provenance
from bot.views.text import CONTENT_LIMIT, bar, clip, counted, length, listing, plain, short
from corpus_engine.results import Babble

AGAIN_BUTTON, HOW_BUTTON = "smarg:again:", "smarg:how:"
EXPIRED = Reply("Those buttons have expired. Run `/babble` for a new one.")
RETRACTED = Reply("Text that this may have come from has since been forgotten or blocked.")
COOLDOWN_SIGN = "⏳"
COOLDOWN = f"{COOLDOWN_SIGN} Let me catch my breath."
_STRETCHES_LIMIT = 3000
_HOW = "How I made that"


def babble(answer: Answer[Babble], request_id: int) -> Reply:
    result = answer.value
    imitation = f"imitating {short(result.like, 100)}" if result.like else ""
    seed = "" if result.seed is None else f"seed {result.seed}"
    details = (imitation, provenance(answer), result.method, seed)
    lines = (" ".join(result.remarks), " · ".join(filter(None, details)))
    caption = "".join(f"\n-# {line}" for line in lines if line)
    text, room = plain(result.text), CONTENT_LIMIT - length(caption)
    whole = discord.File(io.BytesIO(result.text.encode()), "babble.txt")
    return Reply(
        clip(text, room) + caption,
        view=buttons({"Again": f"{AGAIN_BUTTON}{request_id}", "How?": f"{HOW_BUTTON}{request_id}"}),
        file=whole if length(text) > room else None,
        private=answer.private,
    )


def remark(answer: Answer[Babble]) -> str:
    """A reply in conversation is the sentence alone, unless it draws on other channels."""
    caption = f"\n-# {provenance(answer)}" if answer.pooled else ""
    return clip(plain(answer.value.text), CONTENT_LIMIT - length(caption)) + caption


def without_caption(content: str) -> str:
    return content.partition("\n-# ")[0]


def how(result: Babble, *, by_letter: bool = False) -> Reply:
    """Explain a babble, whose tokens are words unless it was made `by_letter`."""
    if result.stock:
        return Reply(embed=card(_HOW, "At least three people have said just that, so I did too."))
    lines = [
        f"`{f'order {stretch.order}' if stretch.order else ' yours '}` {short(stretch.text, 300)}"
        for stretch in result.stretches
        if stretch.text.strip()
    ]
    orders = sorted({stretch.order for stretch in result.stretches if stretch.text.strip()})
    meanings = (_meaning(order, "letter" if by_letter else "word") for order in reversed(orders))
    embed = card(_HOW, listing(lines[:60], len(lines), "\n", _STRETCHES_LIMIT), "\n".join(meanings))
    share = bar(result.copied_run / max(result.tokens, 1))
    copied = f"`{share}` {result.copied_run} of {counted(result.tokens, 'token')}"
    return Reply(embed=embed.add_field(name="Longest run copied from one sentence", value=copied))


def _meaning(order: int, unit: str) -> str:
    if order == 0:
        return "Yours: I started from what you typed."
    if order == 1:
        return f"Order 1: I picked a {unit} without looking at those beside it."
    return f"Order {order}: I picked each {unit} to fit the {counted(order - 1, unit)} beside it."
