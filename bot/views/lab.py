"""The answers to /lab."""

import io
from dataclasses import replace
from itertools import groupby

import discord

from bot.services.models.queries import Answer
from bot.views.perplexity import PLAIN_SPLIT, with_weights
from bot.views.reply import Reply, card, field, illustrated
from bot.views.tables import table
from bot.views.text import clip, counted, length, listing, plain, quote, short, token
from corpus_engine.lab.comparison import Cell, Comparison
from corpus_engine.lab.entropies import Entropy
from corpus_engine.lab.prediction import Prediction
from corpus_engine.lab.reversal import Factor, Reversal
from corpus_engine.lab.tuning import Tuning
from corpus_engine.lab.word_classes import Clustering
from corpus_engine.wording import figure, isolated, percent, power_of_two

# An embed holds 6,000 characters in all.
_ROOM_FOR_CELLS, _ROOM_FOR_CLASSES = 4200, 3000
_LONGEST_CELL, _LONGEST_FACTOR, _MOST_CLASSES = 140, 120, 25


def tuning(answer: Answer[Tuning], *, is_split_plainly: bool) -> Reply:
    result = answer.value
    hint = f" {PLAIN_SPLIT}" * (result.classroom and not is_split_plainly)
    embed = card("Tuning", result.protocol + hint, result.method)
    for name, value in result.findings().items():
        embed.add_field(name=name, value=value, inline=False)
    return illustrated(embed, answer)


def comparison(answer: Answer[Comparison]) -> Reply:
    result = answer.value
    known = ", then in brackets that on known words alone" * bool(result.unknown)
    key = f"Each line has an estimator's perplexity{known}, and in quotes a sample of its babble."
    footer = f"{result.method} · seed {result.seed}"
    embed = card("Estimators compared", f"{result.conclusion}\n\n{key}", footer)
    room = min(_LONGEST_CELL, _ROOM_FOR_CELLS // len(result.cells))
    for order, cells in groupby(result.cells, lambda cell: cell.order):
        lines = [_cell(cell, room, with_known=bool(result.unknown)) for cell in cells]
        embed.add_field(name=f"Perplexity at order {order}", value=field(lines), inline=False)
    return illustrated(with_weights(embed, result.weights), answer)


def _cell(cell: Cell, room: int, *, with_known: bool) -> str:
    known = f" ({figure(cell.known_perplexity)})" * with_known
    scores = f"- **{cell.smoothing} {figure(cell.perplexity)}**{known}"
    sample = clip(plain(" ".join(cell.sample.split())), room - len(scores) - len(" “..”"))
    return f"{scores} “{isolated(sample)}”" if sample else scores


def entropy(answer: Answer[list[Entropy]]) -> Reply:
    description = (
        "In bits. Joint is of a whole n-gram; conditional is of its last token, given the rest."
    )
    embed = card("Entropy", description, answer.value[0].method)
    for name, group in groupby(answer.value, lambda row: row.text):
        rows = list(group)
        cells = [
            [r.stem or "none", r.order, f"{r.joint:.4f}", f"{r.conditional:.4f}"] for r in rows
        ]
        figures = table([["stem", "order", "joint", "conditional"], *cells])
        heading = f"{short(name, 110)}: {rows[0].tokens:,} tokens"
        embed.add_field(name=heading, value=figures, inline=False)
    return illustrated(embed, answer)


def reversal(answer: Answer[Reversal]) -> Reply:
    result = answer.value
    embed = card("Forwards and backwards", clip(plain(result.conclusion), 1000), result.method)
    working, is_whole = [], True
    for name, way in (("Left to right", result.forwards), ("Right to left", result.backwards)):
        heading = f"{name}: {power_of_two(way.log2_probability)}"
        shown = field(lines := list(map(_factor, way.factors)))
        embed.add_field(name=heading, value=shown, inline=False)
        working += [heading, *map(str, way.factors), ""]
        is_whole &= shown == "\n".join(lines) and all(
            length(str(factor)) <= _LONGEST_FACTOR for factor in way.factors
        )
    if is_whole:
        return illustrated(embed, answer)
    embed.description = f"{embed.description}\nThe whole working is attached."
    whole = discord.File(io.BytesIO("\n".join(working).encode()), "working.txt")
    return replace(illustrated(embed, answer), appendix=whole)


def _factor(factor: Factor) -> str:
    line = plain(clip(str(factor), _LONGEST_FACTOR))
    return line if factor.count else f"**{line}**"


def prediction(answer: Answer[Prediction], text: str) -> Reply:
    result = answer.value
    ranking = field([f"**{token(word)}** {percent(p)}" for word, p in result.words.items()])
    lead = quote(text) if text.strip() else "At the start of a sentence:"
    title = "Completions" if result.prefix else "What comes next"
    embed = card(title, f"{lead}\n\n{ranking}", result.method)
    return illustrated(with_weights(embed, result.weights), answer)


def classes(answer: Answer[Clustering]) -> Reply:
    result = answer.value
    if result.word:
        [found] = result.classes
        lead = f"**{short(result.word)}** is in a class of {counted(found.size, 'word')}:"
        body = listing(list(map(token, found.words)), found.size, " · ", _ROOM_FOR_CLASSES)
    else:
        lead = "Each line's words were grouped only by the words that come before and after them."
        lines = [
            "- " + " · ".join(map(token, found.words)) for found in result.classes[:_MOST_CLASSES]
        ]
        body = listing(lines, len(result.classes), "\n", _ROOM_FOR_CLASSES)
    return illustrated(card("Word classes", f"{lead}\n{body}", result.method), answer)
