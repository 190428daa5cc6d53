"""The answers to /lab."""

from itertools import groupby

from bot.services.models.queries import Answer
from bot.views.perplexity import with_weights
from bot.views.reply import Reply, card, code, field, illustrated
from bot.views.text import clip, counted, listing, plain, quote, short
from corpus_engine.lab.comparison import Comparison
from corpus_engine.lab.entropies import Entropy
from corpus_engine.lab.prediction import Prediction
from corpus_engine.lab.reversal import Reversal
from corpus_engine.lab.tuning import Tuning
from corpus_engine.lab.word_classes import Clustering
from corpus_engine.wording import aligned, figure, percent, power_of_two

# An embed holds 6,000 characters in all.
_ROOM_FOR_CELLS, _ROOM_FOR_CLASSES = 4200, 3000
_MOST_CLASSES = 25


def tuning(answer: Answer[Tuning]) -> Reply:
    result = answer.value
    embed = card("Tuning", result.protocol, result.method)
    for name, value in result.findings().items():
        embed.add_field(name=name, value=value, inline=False)
    return illustrated(embed, answer)


def comparison(answer: Answer[Comparison]) -> Reply:
    result = answer.value
    embed = card("Estimators compared", result.conclusion, f"{result.method} · seed {result.seed}")
    room = min(160, _ROOM_FOR_CELLS // len(result.cells))
    for order, cells in groupby(result.cells, lambda cell: cell.order):
        lines = [
            clip(
                f"- **{cell.smoothing} {figure(cell.perplexity, 1)}** {short(cell.sample, 80)}",
                room,
            ).rstrip()
            for cell in cells
        ]
        embed.add_field(name=f"Order {order}", value=field(lines), inline=False)
    return illustrated(with_weights(embed, result.weights), answer)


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
        table = code(aligned([["stem", "order", "joint", "conditional"], *cells]))
        embed.add_field(
            name=f"{short(name, 80)}: {rows[0].tokens:,} tokens", value=table, inline=False
        )
    return illustrated(embed, answer)


def reversal(answer: Answer[Reversal]) -> Reply:
    result = answer.value
    embed = card("Forwards and backwards", plain(result.conclusion), result.method)
    for name, way in (("Left to right", result.forwards), ("Right to left", result.backwards)):
        factors = [plain(clip(str(factor), 120)) for factor in way.factors]
        heading = f"{name}: {power_of_two(way.log2_probability)}"
        embed.add_field(name=heading, value=field(factors), inline=False)
    return illustrated(embed, answer)


def prediction(answer: Answer[Prediction], text: str) -> Reply:
    result = answer.value
    ranking = field([f"**{short(word)}** {percent(p)}" for word, p in result.words.items()], " · ")
    lead = quote(text) if text.strip() else "At the start of a sentence:"
    title = "Completions" if result.prefix else "What comes next"
    embed = card(title, f"{lead}\n\n{ranking}", result.method)
    return illustrated(with_weights(embed, result.weights), answer)


def classes(answer: Answer[Clustering]) -> Reply:
    result = answer.value
    if result.word:
        [found] = result.classes
        lead = f"**{short(result.word)}** is in a class of {counted(found.size, 'word')}:"
        body = listing(list(map(short, found.words)), found.size, " · ", _ROOM_FOR_CLASSES)
    else:
        lead = "Each line's words were grouped only by the words that come before and after them."
        lines = [
            "- " + " · ".join(map(short, found.words)) for found in result.classes[:_MOST_CLASSES]
        ]
        body = listing(lines, len(result.classes), "\n", _ROOM_FOR_CLASSES)
    return illustrated(card("Word classes", f"{lead}\n{body}", result.method), answer)
