"""A round of /quiz, and its reveal."""

from collections.abc import Collection
from typing import NamedTuple

import discord

from bot.services.models.queries import Answer
from bot.services.quiz import Round
from bot.views.reply import Reply, card, field, illustrated
from bot.views.text import quote, short
from corpus_engine.authors.results import CAVEAT
from corpus_engine.wording import percent

SECONDS_TO_ANSWER = 30
FORGOTTEN = Reply("This round is off: its text has since been forgotten or blocked.")
ANSWERED = Reply("You have already answered.")
NOT_YOURS = Reply("Only whoever started the round can end it early.")


class Pick(NamedTuple):
    name: str
    choice: int


def question(answer: Answer[Round], buttons: discord.ui.View, *, is_solo: bool) -> Reply:
    found = answer.value
    rival = "I have made my guess. " * (found.guess is not None)
    footer = f"One answer each. The reveal comes {SECONDS_TO_ANSWER} seconds after the last."
    reply = illustrated(card(found.game, quote(found.text), rival + footer * (not is_solo)), answer)
    return Reply(embed=reply.embed, view=buttons, private=reply.private)


def locked_in(choice: str) -> Reply:
    return Reply(f"You said **{short(choice, 100)}**.")


def reveal(answer: Answer[Round], picks: Collection[Pick]) -> Reply:
    found = answer.value
    truth = short(found.choices[found.truth], 100)
    if found.guess is None:
        outcome = "**I made that up.**" if found.truth else "**A human wrote that.**"
        winners, losers = "Beat the model", "Fooled"
    else:
        guess = short(found.choices[found.guess], 100)
        is_right = found.guess == found.truth
        mine = "I got it" if is_right else f"I was wrong: I said {guess}"
        outcome = f"It was **{truth}**. {mine}, and gave that {percent(found.confidence)}."
        winners, losers = "Matched the model" if is_right else "Beat the model", "Missed"
    footer = None if found.guess is None else CAVEAT
    embed = card(
        found.game, f"{quote(found.text)}\n\n{outcome}" + "\nNobody played." * (not picks), footer
    )
    for name, was_right in ((winners, True), (losers, False)):
        if players := [short(p.name) for p in picks if (p.choice == found.truth) == was_right]:
            embed.add_field(name=name, value=field(players, ", "))
    return illustrated(embed, answer)
