"""The answers to /babble, /perplexity, /whowrote and /soda."""

from bot.views.reply import Reply, bars, card
from bot.views.text import CONTENT_LIMIT, clip, counted, length, plain, quote
from corpus_engine.results import Attribution, Babble, Perplexity
from corpus_engine.soda import Inference
from corpus_engine.wording import method, ngrams


def babble(result: Babble) -> Reply:
    imitation = f"imitating {plain(result.like)} · " if result.like else ""
    caption = f"\n-# {imitation}{ngrams(result.order, result.token_kind)} · seed {result.seed}"
    return Reply(clip(plain(result.text), CONTENT_LIMIT - length(caption)) + caption)


def perplexity(result: Perplexity, text: str | None) -> Reply:
    subject = (
        "Scored on the last 20% of each source, by a model of the other 80%."
        if text is None
        else quote(text)
    )
    lines = [
        subject,
        f"Each token was as hard to guess as one of **{result.perplexity:,.0f}** equally likely "
        "choices. Lower means more predictable.",
    ]
    if result.partial:
        lines.append("This channel is large, so this order counts only its newest text.")
    embed = card(f"Perplexity {result.perplexity:,.2f}", "\n\n".join(lines), method(result))
    embed.add_field(name="Cross-entropy", value=f"{result.cross_entropy:.3f} bits a token")
    embed.add_field(name="Tokens scored", value=f"{result.tokens:,}")
    embed.add_field(name="Unknown", value=f"{result.unknown:,}")
    return Reply(embed=embed)


def attribution(result: Attribution, text: str) -> Reply:
    ranking = bars({candidate.author: candidate.probability for candidate in result.ranking})
    footer = (
        f"From word, character and shape counts in {counted(result.documents, 'document')}. "
        "A game, never evidence."
    )
    return Reply(embed=card("Who wrote this?", f"{quote(text)}\n\n{ranking}", footer))


def inference(result: Inference) -> Reply:
    evidence = f"Evidence E: she {result.evidence}." if result.evidence else "No evidence yet."
    embed = card("Soda, pop or coke?", f"{evidence}\n**{result.answer}**")
    grid = "\n".join(["```", *result.table.grid(), "```"])
    for name, value in {
        "What she says": bars(result.words),
        "Where she's from": bars(result.states),
        "P(state) and P(word | state)": grid,
        "Working": "\n".join(f"- {plain(step)}" for step in result.working),
    }.items():
        embed.add_field(name=name, value=value, inline=False)
    return Reply(embed=embed)
