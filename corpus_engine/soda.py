"""Bayes' rule on dialect: what will she call a fizzy drink, and where is she from?"""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from corpus_engine.errors import EngineError
from corpus_engine.names import find_name
from corpus_engine.shipped import shipped


@dataclass(frozen=True)
class DialectTable:
    """P(state), and for each state P(word | state)."""

    prior: dict[str, float]
    usage: dict[str, dict[str, float]]

    @property
    def words(self) -> list[str]:
        return list(next(iter(self.usage.values())))

    def grid(self) -> list[str]:
        """Return the table as aligned lines of text."""
        width = max(map(len, self.prior))
        rows = {"": [f"{name:>6}" for name in ("prior", *self.words)]}
        for state, usage in self.usage.items():
            rows[state] = [f"{share:6.2f}" for share in (self.prior[state], *usage.values())]
        return [state.ljust(width) + "".join(cells) for state, cells in rows.items()]


@dataclass(frozen=True)
class Inference:
    """Posteriors, likeliest first. `evidence` is empty if there was none."""

    words: dict[str, float]
    states: dict[str, float]
    evidence: str
    answer: str
    working: list[str]
    table: DialectTable


@cache
def classroom_table() -> DialectTable:
    rows = csv.DictReader(shipped("soda/classroom.csv").decode().splitlines())
    usage = {row.pop("state"): {key: float(cell) for key, cell in row.items()} for row in rows}
    return DialectTable({state: row.pop("prior") for state, row in usage.items()}, usage)


def infer_dialect(
    said: str | None = None, didnt_say: str | Iterable[str] = (), state: str | None = None
) -> Inference:
    """Condition one speaker's word and state on any mix of evidence about them.

    `didnt_say` is one word or several, in a list or parted by commas.
    """
    table = classroom_table()
    typed = ",".join([didnt_say] if isinstance(didnt_say, str) else didnt_say).split(",")
    ruled_out = [find_name(word, table.words, "word") for word in typed if word.strip()]
    said = said and find_name(said, table.words, "word")
    state = state and find_name(state, table.prior, "state")
    facts = [
        *([f"said {said}"] if said else []),
        *([f"didn't say {' or '.join(dict.fromkeys(ruled_out))}"] if ruled_out else []),
        *([f"is from {state}"] if state else []),
    ]
    evidence = " and ".join(facts)
    words = [word for word in ([said] if said else table.words) if word not in ruled_out]
    states = [state] if state else list(table.prior)

    total = _joint(table, states, words)
    if not total:
        raise EngineError(f"Nobody {evidence}: that has probability 0. Drop part of the evidence.")
    by_word = {word: _joint(table, states, [word]) / total for word in words}
    by_state = {place: _joint(table, [place], words) / total for place in states}

    given, divided = (" | E", f" / {total:.4g}") if evidence else ("", "")
    working = [f"P(E) = {_terms(table, states, words)} = {total:.4g}"] if evidence else []
    answers = []
    if not said:
        answers.append(f"Likeliest word: {_likeliest(by_word)}.")
        for word, probability in by_word.items():
            terms = _terms(table, states, [word])
            terms = f"({terms})" if evidence and len(states) > 1 else terms
            working.append(f"P({word}{given}) = {terms}{divided} = {probability:.4f}")
    if not state:
        answers.append(f"Likeliest state: {_likeliest(by_state)}.")
    if evidence and not state:
        for place, probability in by_state.items():
            terms = _terms(table, [place], words)
            working.append(f"P({place}{given}) = {terms}{divided} = {probability:.4f}")
    answer = " ".join(answers) or "Nothing is left to infer."
    return Inference(
        _ranked(by_word, table.words),
        _ranked(by_state, table.prior),
        evidence,
        answer,
        working,
        table,
    )


def _joint(table: DialectTable, states: list[str], words: list[str]) -> float:
    return sum(table.prior[state] * table.usage[state][word] for state in states for word in words)


def _terms(table: DialectTable, states: list[str], words: list[str]) -> str:
    """Spell out the sum that `_joint` computes."""

    def usage(state: str) -> str:
        shares = "+".join(f"{table.usage[state][word]:g}" for word in words)
        return f"({shares})" if len(words) > 1 else shares

    return " + ".join(f"{table.prior[state]:g}×{usage(state)}" for state in states)


def _likeliest(probabilities: dict[str, float]) -> str:
    name = max(probabilities, key=probabilities.__getitem__)
    return f"{name} ({probabilities[name]:.1%})"


def _ranked(possible: dict[str, float], everything: Iterable[str]) -> dict[str, float]:
    probabilities = {name: possible.get(name, 0.0) for name in everything}
    return dict(sorted(probabilities.items(), key=lambda item: -item[1]))
