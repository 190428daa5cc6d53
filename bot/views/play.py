"""The answers to /babble and /whowrote."""

import io

import discord

from bot.services.queries import Answer
from bot.views.reply import Reply, bars, card, illustrated, provenance
from bot.views.text import CONTENT_LIMIT, clip, counted, length, plain, quote
from corpus_engine.authors.results import Attribution
from corpus_engine.results import Babble


def babble(answer: Answer[Babble]) -> Reply:
    result = answer.value
    imitation = f"imitating {plain(result.like)}" if result.like else ""
    remarks = (imitation, provenance(answer), result.method, f"seed {result.seed}")
    caption = "\n-# " + " · ".join(filter(None, remarks))
    text, room = plain(result.text), CONTENT_LIMIT - length(caption)
    whole = discord.File(io.BytesIO(result.text.encode()), "babble.txt")
    attached = whole if length(text) > room else None
    return Reply(clip(text, room) + caption, file=attached, private=answer.private)


def attribution(answer: Answer[Attribution], text: str) -> Reply:
    result = answer.value
    ranking = bars({candidate.author: candidate.probability for candidate in result.ranking})
    footer = (
        f"From word, character and shape counts in {counted(result.documents, 'document')}. "
        "A game, never evidence."
    )
    return illustrated(card("Who wrote this?", f"{quote(text)}\n\n{ranking}", footer), answer)
