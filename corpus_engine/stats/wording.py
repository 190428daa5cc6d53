"""What a card says, in the picture and in the text alike."""

from typing import NamedTuple

from corpus_engine.stats.card import Stats
from corpus_engine.stats.habits import Habit


class Figure(NamedTuple):
    title: str
    value: str
    meaning: str
    #: How full its gauge is, if it has one.
    share: float | None = None


def summary(stats: Stats) -> str:
    authors = f" · {stats.authors:,} authors" if (stats.authors or 0) > 1 else ""
    return f"{stats.messages:,} messages{authors} · {stats.words_a_message:.0f} words each"


def words_title(stats: Stats) -> str:
    return "Signature words" if stats.vocabulary is None else "Talks about"


def how_often(habit: Habit) -> str:
    return f"{habit.share:.0%}" + ("" if habit.others is None else f" · others {habit.others:.0%}")


def figures(stats: Stats) -> list[Figure]:
    share, seen, found = stats.predictability, stats.recognition, []
    if share is None:
        meaning = "Like guessing among this many words"
        found.append(Figure("Perplexity", f"{stats.perplexity:,.0f}", meaning))
    else:
        meaning = f"Easier to guess than {share:.0%} of others' messages"
        found.append(Figure("Predictable", f"{share:.0%}", meaning, share))
    if seen:
        share = seen.right / seen.tested
        meaning = f"Spotted {seen.right} times in {seen.tested}, among {seen.among} regulars"
        found.append(Figure("Recognisable", f"{share:.0%}", meaning, share))
    if stats.vocabulary is not None:
        found.append(Figure("Vocabulary", f"{stats.vocabulary:,}", "Different words and symbols"))
    return found
