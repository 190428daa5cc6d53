"""One text's scores by any method, and the verdict on them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpus_engine.arrays import Floats, Longs
from corpus_engine.authors.baselines import WordCounts
from corpus_engine.authors.census import Census
from corpus_engine.authors.clues import Clues, clues
from corpus_engine.authors.measures import Usage
from corpus_engine.authors.results import Candidate, Method, Verdict
from corpus_engine.authors.scoring import Case, examine, fitted, softmax

SURE_FROM = 0.7


@dataclass(frozen=True)
class Judgement:
    """`columns` are the census's authors that are in the running, likeliest first."""

    census: Census
    columns: Longs
    scores: Floats
    probabilities: Floats
    verdict: Verdict | None = None
    examined: tuple[Case, Iterator[Usage]] | None = None

    def ranking(self, most: int | None = None) -> list[Candidate]:
        names = map(self.census.names.__getitem__, self.columns[:most].tolist())
        return list(map(Candidate, names, self.probabilities.tolist(), self.scores.tolist()))

    def clues(self) -> Clues:
        if not self.examined:
            return Clues([], [])
        margin = self.scores[0] - self.scores[1]
        return clues(*self.examined, fitted(), self.columns[:2].tolist(), margin)


def by_style(text: str, census: Census, columns: Longs) -> Judgement:
    case, usages = examine(text, census)
    scores = case.scores(fitted())
    everyone = softmax(scores)
    columns = columns[np.argsort(-scores[columns], kind="stable")]
    probabilities = softmax(scores[columns])
    verdict: Verdict = "can't tell"
    if case.strangeness(everyone, fitted()) > 0:
        verdict = "nobody here"
    elif probabilities[0] >= SURE_FROM and not case.is_gibberish(fitted()):
        verdict = "sure"
    return Judgement(census, columns, scores[columns], probabilities, verdict, (case, usages))


def by_words(
    text: str, census: Census, columns: Longs, counts: WordCounts, method: Method
) -> Judgement:
    """A tie goes to the more active author."""
    names = [census.names[column] for column in columns.tolist()]
    scores, shares = counts.score(text, names, method)
    order = np.argsort(scores * (-1 if method == "overlap" else 1), kind="stable")
    return Judgement(census, columns[order], scores[order], shares[order])
