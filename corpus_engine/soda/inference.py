"""The posteriors, and the working that leads to them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from corpus_engine.errors import EngineError
from corpus_engine.names import find_name
from corpus_engine.soda.evidence import words_meant
from corpus_engine.soda.tables import DialectTable, built_in
from corpus_engine.wording import isolated, percent

_TERMS_SHOWN, _LINES_SHOWN = 3, 5


@dataclass(frozen=True)
class Inference:
    """Posteriors, likeliest first. `evidence` is empty if there was none."""

    words: dict[str, float]
    states: dict[str, float]
    prior_words: dict[str, float]
    evidence: str
    answer: str
    working: list[str]
    table: DialectTable


def infer_dialect(
    said: str | Iterable[str] = (),
    didnt_say: str | Iterable[str] = (),
    state: str | None = None,
    table: DialectTable | None = None,
) -> Inference:
    """Condition one speaker's word and state on any mix of evidence. She said one of `said`."""
    table = table or built_in("classroom")
    heard, ruled_out = words_meant(said, table.words), words_meant(didnt_say, table.words)
    state = find_name(state, table.prior, "state") if state else None
    facts = {"said": heard, "didn't say": ruled_out, "is from": [state] if state else []}
    evidence = " and ".join(
        f"{verb} {' or '.join(map(isolated, names))}" for verb, names in facts.items() if names
    )
    words = [word for word in heard or table.words if word not in ruled_out]
    states = [state] if state else list(table.prior)

    total = _joint(table, states, words)
    if not total:
        raise EngineError(f"“She {evidence}” has probability 0. Drop part of the evidence.")
    by_word = _ranked({word: _joint(table, states, [word]) / total for word in words}, table.words)
    by_state = _ranked({name: _joint(table, [name], words) / total for name in states}, table.prior)

    def step(name: str, terms: str, probability: float) -> str:
        name = isolated(name)
        if not evidence:
            return f"P({name}) = {terms} = {probability:.4f}"
        numerator = f"({terms})" if " + " in terms else terms
        return f"P({name} | E) = {numerator} / {total:.4g} = {probability:.4f}"

    working = [f"P(E) = {_terms(table, states, words)} = {total:.4g}"] if evidence else []
    answers = []
    if len(heard) != 1:
        answers.append(_likeliest("word", by_word))
        shown = [word for word in by_word if word in words][:_LINES_SHOWN]
        working += [step(word, _terms(table, states, [word]), by_word[word]) for word in shown]
    if not state:
        answers.append(_likeliest("state", by_state))
        shown = list(by_state)[: _LINES_SHOWN if evidence else 0]
        working += [step(name, _terms(table, [name], words), by_state[name]) for name in shown]
    before = {word: _joint(table, list(table.prior), [word]) for word in table.words}
    answer = " ".join(answers) or "Nothing is left to infer."
    return Inference(by_word, by_state, before, evidence, answer, working, table)


def _joint(table: DialectTable, states: list[str], words: list[str]) -> float:
    return sum(table.prior[state] * table.usage[state][word] for state in states for word in words)


def _terms(table: DialectTable, states: list[str], words: list[str]) -> str:
    """Spell out the sum that `_joint` computes, or its largest terms."""

    def term(state: str) -> str:
        shares = "+".join(f"{table.usage[state][word]:.3g}" for word in words)
        return f"{table.prior[state]:.3g}×{f'({shares})' if len(words) > 1 else shares}"

    if len(states) <= _TERMS_SHOWN + 1:
        return " + ".join(map(term, states))
    largest = sorted(states, key=lambda state: -_joint(table, [state], words))[:_TERMS_SHOWN]
    return " + ".join([*map(term, largest), f"{len(states) - _TERMS_SHOWN} more"])


def _likeliest(kind: str, ranking: dict[str, float]) -> str:
    name, best = next(iter(ranking.items()))
    ties = sum(math.isclose(share, best) for share in ranking.values()) - 1
    tied = f", tied with {ties} more" * bool(ties)
    return f"Likeliest {kind}: {isolated(name)} ({percent(best)}){tied}."


def _ranked(possible: dict[str, float], everything: Iterable[str]) -> dict[str, float]:
    probabilities = {name: possible.get(name, 0.0) for name in everything}
    return dict(sorted(probabilities.items(), key=lambda item: -item[1]))
