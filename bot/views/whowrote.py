"""The answers to /whowrote and /lab authors."""

from bot.services.models.queries import Answer
from bot.services.whowrote import Guess
from bot.views.reply import Reply, bars, card, field, illustrated
from bot.views.tables import table
from bot.views.text import counted, quote, short
from corpus_engine.authors.results import CAVEAT, AuthorComparison
from corpus_engine.identity import numbered
from corpus_engine.wording import percent

_COLUMNS = """\
- **top 1**: how often its first guess was right.
- **top 3**: how often the author was in its first three.
- **F1**: precision and recall in one figure, with every author counting equally."""


def attribution(answer: Answer[Guess], text: str) -> Reply:
    result, record = answer.value.attribution, answer.value.record
    best, second = (short(candidate.author, 100) for candidate in result.ranking[:2])
    why = " from so little" * (not result.has_odds)
    verdicts = {
        "sure": f"Probably **{best}**.",
        "can't tell": f"**I can't tell{why}.** These come closest:",
        "nobody here": "**That sounds like nobody here.** These come closest:",
    }
    verdict = verdicts.get(
        result.verdict or "", f"By {result.method}, whose shares are only a ranking:"
    )
    names = numbered(candidate.author for candidate in result.ranking)
    shares = dict(zip(names, (item.probability for item in result.ranking), strict=True))
    ranking = " · ".join(short(name, 100) for name in list(shares)[:3])
    if result.has_odds:
        ranking = bars(shares, total=answer.value.candidates)
    parts = [quote(text), f"{verdict}\n{ranking}"]
    if result.left_out:
        parts.append("I had learned this very text, so I guessed as if I had not.")
    elif result.learned:
        parts.append("I have learned this very text, and have too little else to guess without it.")
    footer = f"From {counted(result.documents, 'document')}. {CAVEAT}"
    embed = card("Who wrote this?", "\n\n".join(parts), footer)
    words = [f"“{short(clue.text)}”" for clue in result.words]
    clues = {"Words": words, "Habits": [short(clue.text, 60) for clue in result.habits]}
    lines = [f"{kind}: {' · '.join(some)}" for kind, some in clues.items() if some]
    if lines and result.has_odds:
        reasons = field([f"For {best} over {second}:", *lines])
        embed.add_field(name="Why", value=reasons, inline=False)
    if record:
        value = (
            f"Right on {record.accuracy:.0%} of {record.tested:,} held-out messages, among "
            f"{record.authors:,} authors. Always guessing the most active gets "
            f"{record.most_active:.0%}."
        )
        embed.add_field(name="How good I am at this", value=value, inline=False)
    return illustrated(embed, answer)


def comparison(answer: Answer[AuthorComparison]) -> Reply:
    result = answer.value
    rows = [[s.method, *map(percent, (s.accuracy, s.top3, s.macro_f1))] for s in result.scores]
    scores = table([["method", "top 1", "top 3", "F1"], *rows])
    footer = f"Trained on {counted(result.trained, 'document')}. {CAVEAT}"
    embed = card("Ways of guessing authors", f"{result.conclusion}\n{scores}", footer)
    return illustrated(embed.add_field(name="Higher is better", value=_COLUMNS), answer)
