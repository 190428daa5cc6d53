"""Habits of writing that show in a message's shape."""

import math
from dataclasses import dataclass

import regex

from corpus_engine.results import OwnWords

_SHOWN, _LEAST_SHARE = 3, 0.05
_HABITS = {
    name: regex.compile(pattern)
    for name, pattern in {
        "Starts in lower case": r"\A\p{Ll}",
        "Starts with a capital": r"\A\p{Lu}",
        "Ends with a full stop": r"(?<!\.)[.。।]\Z",
        "Ends with no punctuation": r"[\p{L}\p{N}]\Z",
        "Asks a question": r"[?？؟]",
        "Exclaims": r"[!！]",
        "Trails off…": r"\.\.|…",
        "Uses emoji": r"\p{Extended_Pictographic}|:\w{2,32}:|(?<!\S)[:;]-?[()DPp]",
        "Uses CAPITALS": r"\b\p{Lu}{4}",
        "Uses commas": r"[,，、،]",
        "Uses semicolons": r"\w; ",
        "Uses brackets": r"[(（]\w",
        "Uses numbers": r"(?<![\w:@#&!<])\d",
        "Stretches words": r"(\p{L})\1\1\1",
        "Keeps it very short": r"\A.{1,15}\Z",
        "Writes at length": r"\A.{120}",
    }.items()
}


@dataclass(frozen=True)
class Habit:
    name: OwnWords
    #: Of the messages, and of everyone else's if they are set against any.
    share: float
    others: float | None


def habits(texts: list[str], others: list[str]) -> list[Habit]:
    """Return the habits furthest above the others', or with no others, the commonest."""
    found = [
        Habit(name, share, _share(pattern, others) if others else None)
        for name, pattern in _HABITS.items()
        if (share := _share(pattern, texts)) >= _LEAST_SHARE
    ]
    return sorted((habit for habit in found if _lead(habit) > 0), key=_lead, reverse=True)[:_SHOWN]


def _share(pattern: regex.Pattern[str], texts: list[str]) -> float:
    return sum(bool(pattern.search(text, concurrent=False)) for text in texts) / len(texts)


def _lead(habit: Habit) -> float:
    """Cohen's h, halved. It makes as much of 10% against 1% as of 60% against 40%."""
    return math.asin(math.sqrt(habit.share)) - math.asin(math.sqrt(habit.others or 0))
