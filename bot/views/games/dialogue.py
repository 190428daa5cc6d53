"""The answer to /dialogue."""

from bot.services.models.queries import Answer
from bot.views.reply import Reply, card, illustrated
from bot.views.text import quote, short
from corpus_engine.dialogue import Dialogue
from corpus_engine.wording import MADE_UP

# The most turns then fit in one embed, however much of them has to be escaped.
_NAME_LIMIT, _LINE_LIMIT = 32, 290


def dialogue(answer: Answer[Dialogue]) -> Reply:
    result = answer.value
    lines = [
        f"**{short(line.author, _NAME_LIMIT)}**\n{quote(line.text, _LINE_LIMIT)}"
        for line in result.lines
    ]
    lines += [f"-# {remark}" for remark in result.remarks]
    footer = MADE_UP + f" Seed {result.seed}." * (result.seed is not None)
    return illustrated(card("A made-up dialogue", "\n\n".join(lines), footer), answer)
