"""The answers to /perplexity."""

import discord

from bot.services.models.queries import Answer
from bot.views.reply import Reply, card, field, illustrated
from bot.views.text import quote, short, token
from corpus_engine.lab.explanation import Explanation
from corpus_engine.results import Perplexity
from corpus_engine.wording import CLASSROOM_WARNING, NO_VERDICT, figure, mixture_weights, verdict

PLAIN_SPLIT = "To match a program that does a plain split at spaces, add `tokens:whitespace`."


def held_out(answer: Answer[Perplexity], *, classroom: bool, is_split_plainly: bool) -> Reply:
    scope = "the text" if classroom else "each source"
    lines = [f"Scored on the last 20% of {scope}, by a model of the other 80%."]
    lines += [CLASSROOM_WARNING] * classroom + [PLAIN_SPLIT] * (classroom and not is_split_plainly)
    return illustrated(_card(answer.value, lines), answer)


def explanation(answer: Answer[Explanation], text: str) -> Reply:
    result, lines = answer.value, [quote(text, 300)]
    if result.stranger_than is not None:
        place = "there" if answer.origin else "in this server" if answer.pooled else "here"
        lines.append(
            f"**{verdict(result.stranger_than)} of what is said {place}**, at that length."
        )
    else:
        lines.append(NO_VERDICT)
    if result.left_out:
        lines.append("I had learned this very text, so I scored it as if I had not.")
    embed = _card(result, lines)
    costly = [
        f"{token(word)} ({figure(bits, 1)} bits)" for word, bits in result.most_surprising.items()
    ]
    unknown = [token(word) for word in result.unknown_words]
    slips = [f"{short(typed)} → **{short(meant)}**" for typed, meant in result.suggestions.items()]
    lists = {
        "Did you mean": slips,
        "Most surprising of the known words": costly,
        "Never seen": unknown,
    }
    for name, words in lists.items():
        if words:
            embed.add_field(name=name, value=field(words, " · "), inline=False)
    return illustrated(embed, answer)


def _card(result: Perplexity, lines: list[str]) -> discord.Embed:
    if result.first_unseen:
        meaning = (
            f"Unsmoothed, “{short(result.first_unseen, 150)}” has probability 0: it was never seen."
        )
    else:
        choices = figure(result.perplexity, 0 if result.perplexity >= 10 else 1)
        meaning = f"Each token was as hard to guess as one of {choices} equally likely choices."
    title = f"Perplexity {figure(result.perplexity, 4 if result.held_out else 2)}"
    embed = card(title, "\n\n".join([*lines, meaning]), result.method)
    embed.add_field(name="Cross-entropy", value=f"{figure(result.cross_entropy, 3)} bits a token")
    embed.add_field(name="Tokens scored", value=f"{result.tokens:,}")
    embed.add_field(name="Unknown", value=f"{result.unknown:,}")
    return with_weights(embed, result.weights)


def with_weights(embed: discord.Embed, weights: dict[str, float]) -> discord.Embed:
    if weights:
        embed.add_field(name="The mixture's weights", value=mixture_weights(weights), inline=False)
    return embed
