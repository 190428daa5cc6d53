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
_STRETCHES_LIMIT = 3000


def babble(answer: Answer[Babble], request_id: int) -> Reply:
    result = answer.value
    imitation = f"imitating {short(result.like, 100)}" if result.like else ""
    details = (imitation, provenance(answer), result.method, f"seed {result.seed}")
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


def how(result: Babble) -> Reply:
    lines = [
        f"`{f'order {stretch.order}' if stretch.order else ' yours '}` {short(stretch.text, 300)}"
        for stretch in result.stretches
        if stretch.text.strip()
    ]
    meaning = (
        "At order 3, each token was drawn from those that I have seen next to the two beside it. "
        "A lower order looks at fewer, and so wanders more."
    )
    embed = card(
        "How I made that", listing(lines[:60], len(lines), "\n", _STRETCHES_LIMIT), meaning
    )
    share = bar(result.copied_run / max(result.tokens, 1))
    copied = f"`{share}` {result.copied_run} of {counted(result.tokens, 'token')}"
    return Reply(embed=embed.add_field(name="Longest run copied from one sentence", value=copied))
