"""Ranking the authors of one text by any method, and the verdict on that."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpus_engine.arrays import Floats, Longs
from corpus_engine.authors.baselines import WordCounts
from corpus_engine.authors.explanation import Explanation, explain
from corpus_engine.authors.measures import Usage
from corpus_engine.authors.results import Candidate, Method, Verdict
from corpus_engine.authors.scoring import Evidence, gather_evidence, load_weights, softmax
from corpus_engine.authors.stats import AuthorStats

SURE_FROM = 0.7


@dataclass(frozen=True)
class Ranking:
    """The candidates, as columns of `stats`, likeliest first."""

    stats: AuthorStats
    columns: Longs
    scores: Floats
    probabilities: Floats
    verdict: Verdict | None = None
    #: What the `style` method worked from, to explain the result.
    basis: tuple[Evidence, Iterator[Usage]] | None = None

    def candidates(self, most: int | None = None) -> list[Candidate]:
        names = map(self.stats.names.__getitem__, self.columns[:most].tolist())
        return list(map(Candidate, names, self.probabilities.tolist(), self.scores.tolist()))

    def explain(self) -> Explanation:
        if not self.basis:
            return Explanation([], [])
        margin = self.scores[0] - self.scores[1]
        return explain(*self.basis, load_weights(), self.columns[:2].tolist(), margin)


def rank_by_style(text: str, stats: AuthorStats, columns: Longs) -> Ranking:
    evidence, usages = gather_evidence(text, stats)
    scores = evidence.scores(load_weights())
    everyone = softmax(scores)
    columns = columns[np.argsort(-scores[columns], kind="stable")]
    probabilities = softmax(scores[columns])
    verdict: Verdict = "can't tell"
    if evidence.stranger_score(everyone, load_weights()) > 0:
        verdict = "nobody here"
    elif probabilities[0] >= SURE_FROM and not evidence.is_gibberish(load_weights()):
        verdict = "sure"
    return Ranking(stats, columns, scores[columns], probabilities, verdict, (evidence, usages))


def rank_by_words(
    text: str, stats: AuthorStats, columns: Longs, counts: WordCounts, method: Method
) -> Ranking:
    """A tie goes to the more active author."""
    names = [stats.names[column] for column in columns.tolist()]
    scores, shares = counts.score(text, names, method)
    order = np.argsort(scores * (-1 if method == "overlap" else 1), kind="stable")
    return Ranking(stats, columns[order], scores[order], shares[order])
