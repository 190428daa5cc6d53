"""The answer to /soda."""

from bot.services.models.queries import Answer
from bot.views.reply import Reply, card, field, illustrated
from bot.views.tables import table
from bot.views.text import clip, plain, short
from corpus_engine.soda.inference import Inference
from corpus_engine.wording import percent

_RANKED = 4
# A larger table would bury the answer.
_GRID_ROWS, _GRID_WORDS = 9, 5


def inference(answer: Answer[Inference]) -> Reply:
    result = answer.value
    evidence = f"Evidence E: she {result.evidence}." if result.evidence else "No evidence yet."
    description = f"{clip(plain(evidence), 600)}\n**{plain(result.answer)}**"
    embed = card("Soda, pop or coke?", description, result.table.credit)
    for name, ranking in (("What she says", result.words), ("Where she's from", result.states)):
        shares = [
            f"{short(key)} {percent(share)}" for key, share in list(ranking.items())[:_RANKED]
        ]
        embed.add_field(name=name, value="\n".join(shares))
    if len(result.states) < _GRID_ROWS and len(result.words) <= _GRID_WORDS:
        grid = table(result.table.cells())
        embed.add_field(name="P(state) and P(word | state)", value=grid, inline=False)
    if result.working:
        steps = [f"- {clip(plain(step), 300)}" for step in result.working]
        embed.add_field(name="Working", value=field(steps), inline=False)
    return illustrated(embed, answer)
