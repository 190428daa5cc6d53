"""A round of /quiz, its reveal, and the daily round."""

from dataclasses import replace
from datetime import UTC, datetime

import discord

from bot.services.policy.admission import DAY
from bot.services.quiz import DAILY_QUESTIONS, Asked, Daily, Reveal
from bot.storage.tables.rounds import Pick, Round
from bot.views.reply import Reply, buttons, card, field, illustrated
from bot.views.text import clip, quote, short
from corpus_engine.authors.results import CAVEAT
from corpus_engine.identity import numbered
from corpus_engine.wording import percent

# The numbers that follow each of these in an ID are read in cogs/quiz.py.
PICK_BUTTON, SOLO_BUTTON, REVEAL_BUTTON = "smarg:pick:", "smarg:solo:", "smarg:reveal:"
NEXT_BUTTON, SHARE_BUTTON, PLAY_BUTTON = "smarg:next:", "smarg:result:", "smarg:daily:"

SECONDS_TO_ANSWER = 30
ANSWERED = Reply("You have already answered.")
TOO_LATE = Reply("That round has closed.")
WITHDRAWN = Reply("This round is off: its text has since been forgotten or blocked.")
_LABEL_LENGTH = 80
_PRIMARY = discord.ButtonStyle.primary


def question(asked: Asked, asker_id: int, *, is_solo: bool) -> Reply:
    rival = "I have made my guess. " * (asked.round.guess is not None)
    rules = f"One answer each. The reveal comes {SECONDS_TO_ANSWER} seconds after the last."
    embed = card(
        _title(asked.round), quote(asked.question.value.text), rival + rules * (not is_solo)
    )
    view = _choices(asked, SOLO_BUTTON if is_solo else PICK_BUTTON)
    if not is_solo:
        custom_id = f"{REVEAL_BUTTON}{asked.round.id}:{asker_id}"
        view.add_item(discord.ui.Button(label="Reveal", custom_id=custom_id))
    return replace(illustrated(embed, asked.question), view=view)


def locked_in(asked: Asked, pick: Pick) -> Reply:
    """An author is not told that it is theirs, which would give the answer away early."""
    return Reply(f"You said **{short(asked.question.value.choices[pick.choice], 100)}**.")


def reveal(result: Reveal) -> Reply:
    (played, shown), picks = result.asked, result.picks
    lines = [quote(shown.value.text), ""] if shown.value.text else []
    lines += [_outcome(result.asked), *["Nobody played."] * (not picks)]
    embed = card(_title(played), "\n".join(lines), CAVEAT if played.choices else None)
    rivals = sorted((p for p in picks if not p.is_own), key=lambda pick: -(pick.streak or 0))
    titles = ("Beat the model", "Fooled")
    if played.choices:
        titles = ("Matched the model" if played.guess == played.truth else titles[0], "Missed")
    groups = {
        titles[0]: [pick for pick in rivals if pick.choice == played.truth],
        titles[1]: [pick for pick in rivals if pick.choice != played.truth],
        "No point for their own message": [pick for pick in picks if pick.is_own],
    }
    for title, group in groups.items():
        if names := [short(result.names[pick.user_id]) + _streak(pick) for pick in group]:
            embed.add_field(name=title, value=field(names))
    return replace(illustrated(embed, shown), view=_next(played))


def withdrawn(played: Round) -> Reply:
    return replace(WITHDRAWN, view=_next(played))


def daily(progress: Daily, last: Asked | None = None, *, may_share: bool) -> Reply:
    """The verdict on the `last` question leads into the next one, or into the result."""
    verdicts = [
        _verdict(last, pick)
        for played, pick in progress.answered
        if last and played.id == last.round.id
    ]
    if upcoming := progress.next:
        title = f"Daily round · {(upcoming.round.position or 0) + 1} of {DAILY_QUESTIONS}"
        lines = [*verdicts, f"**Who said it?**\n{quote(upcoming.question.value.text)}"]
        footer = "Everyone here gets the same questions today, once each."
        reply = illustrated(card(title, "\n\n".join(lines), footer), upcoming.question)
        return replace(reply, view=_choices(upcoming, SOLO_BUTTON), private=True)
    lines = [*verdicts, _grid(progress, "You")]
    if own := sum(pick.is_own for _, pick in progress.answered):
        lines.append(f"You wrote {own} of those, and nobody scores on their own.")
    lines.append(f"The next one opens <t:{(progress.day + 1) * DAY}:R>.")
    custom_id = f"{SHARE_BUTTON}{progress.answered[0][0].channel_id}:{progress.day}"
    view = buttons({"Share": custom_id}, _PRIMARY) if may_share else None
    return Reply(embed=card(_dated(progress), "\n\n".join(lines)), view=view, private=True)


def daily_result(progress: Daily, name: str, origin: str | None) -> Reply:
    custom_id = f"{PLAY_BUTTON}{progress.answered[0][0].channel_id}"
    where = f"\n-# from {short(origin, 100)}" if origin else ""
    embed = card(_dated(progress), _grid(progress, short(name)) + where)
    return Reply(embed=embed, view=buttons({"Play": custom_id}, _PRIMARY))


def _grid(progress: Daily, name: str) -> str:
    """One's own message looks like a miss, since any other mark would say who wrote it."""
    answered = progress.answered
    rows = (
        (f"**{name}**", [pick.choice == r.truth and not pick.is_own for r, pick in answered]),
        ("Smarg", [r.guess == r.truth for r, _ in answered]),
    )
    return "\n".join(
        f"{''.join('⬛🟩'[point] for point in points)} {sum(points)}/{len(points)} {player}"
        for player, points in rows
    )


def _dated(progress: Daily) -> str:
    date = datetime.fromtimestamp(progress.day * DAY, UTC)
    return f"Daily round · {date.day} {date:%B %Y}"


def _verdict(asked: Asked, pick: Pick) -> str:
    mark = "✅ Right" if pick.choice == asked.round.truth else "❌ Wrong"
    return f"{'Your own, so no point' if pick.is_own else mark}{_streak(pick)}\n{_outcome(asked)}"


def _outcome(asked: Asked) -> str:
    played, choices = asked.round, asked.question.value.choices
    if played.guess is None:
        return "**I made that up.**" if played.truth else "**A human wrote that.**"
    truth, guess = (short(choices[place], 100) for place in (played.truth, played.guess))
    mine = "I got it" if played.guess == played.truth else f"I was wrong: I said {guess}"
    return f"It was **{truth}**. {mine}, and gave that {percent(played.confidence)}."


def _streak(pick: Pick) -> str:
    if not pick.streak:
        return ""
    return f" · {'🔥 ' * (pick.streak > 2)}streak {pick.streak:,}"


def _title(played: Round) -> str:
    return "Who said it?" if played.choices else "Human or bot?"


def _choices(asked: Asked, prefix: str) -> discord.ui.View:
    names = (clip(name, _LABEL_LENGTH - 4) for name in asked.question.value.choices)
    ids = {name: f"{prefix}{asked.round.id}:{at}" for at, name in enumerate(numbered(names))}
    return buttons(ids, _PRIMARY)


def _next(played: Round) -> discord.ui.View:
    """It holds all that another round needs, so it outlasts this one."""
    options = f"{played.channel_id}:{played.is_pooled:d}:{bool(played.choices):d}"
    return buttons({"Next": NEXT_BUTTON + options}, _PRIMARY)
