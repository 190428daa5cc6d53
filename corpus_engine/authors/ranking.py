"""Ranking the authors of one text by any method, and the verdict on that."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import regex

from corpus_engine.arrays import Floats, Longs
from corpus_engine.authors.baselines import WordCounts
from corpus_engine.authors.explanation import Explanation, explain
from corpus_engine.authors.long.calibration import LongModel
from corpus_engine.authors.long.layer import Layer
from corpus_engine.authors.results import SURE_FROM, Candidate, Method, Verdict
from corpus_engine.authors.scoring import Block, Evidence, gather_evidence, softmax
from corpus_engine.authors.stats import AuthorStats
from corpus_engine.authors.weights import Weights, load_attention, load_weights
from corpus_engine.text.patterns import UNSPACED_LETTER

_FEWEST_WORDS = 3
_WORD = regex.compile(rf"[\w--{UNSPACED_LETTER.pattern}]+|\w", regex.VERSION1)
_REPEAT = regex.compile(r"(\w{1,4}?)\1+")


@dataclass(frozen=True)
class Ranking:
    """The candidates, as columns of `stats`, likeliest first."""

    stats: AuthorStats
    columns: Longs
    scores: Floats
    probabilities: Floats
    verdict: Verdict | None = None
    #: What the `style` method worked from, to explain the result.
    basis: tuple[Evidence, Iterator[Block], AuthorStats, Layer | None, Weights] | None = None

    def candidates(self, most: int | None = None) -> list[Candidate]:
        names = map(self.stats.names.__getitem__, self.columns[:most].tolist())
        return list(map(Candidate, names, self.probabilities.tolist(), self.scores.tolist()))

    def explain(self) -> Explanation:
        if not self.basis:
            return Explanation([], [])
        margin = self.scores[0] - self.scores[1]
        return explain(*self.basis, self.columns[:2].tolist(), margin)


def rank_by_style(text: str, stats: AuthorStats, columns: Longs, long: LongModel | None) -> Ranking:
    layer, temperature = long or (None, 1)
    evidence, blocks = gather_evidence(text, stats, layer, load_attention())
    weights = load_weights(long=bool(layer))
    scores = evidence.scores(weights)
    everyone, scores = softmax(scores), scores / temperature
    columns = columns[np.argsort(-scores[columns], kind="stable")]
    probabilities = softmax(scores[columns])
    ranked = partial(Ranking, stats, columns, scores[columns], probabilities)
    is_gibberish, too_little = evidence.is_gibberish(weights), _is_too_little(text)
    # A word or two cannot show that someone is a stranger, unless they are not in the language.
    if evidence.stranger_score(everyone, weights) > 0 and (is_gibberish or not too_little):
        return ranked("nobody here")
    is_sure = probabilities[0] >= SURE_FROM and not (is_gibberish or too_little)
    basis = evidence, blocks, stats, layer, weights.tempered(temperature)
    return ranked("sure" if is_sure else "can't tell", basis)


def _is_too_little(text: str) -> bool:
    """Whether it has too few words that it does not repeat. "Hahaha" is a repeat of "ha"."""
    words = Counter(_WORD.findall(_REPEAT.sub(r"\1", text.casefold())))
    return list(words.values()).count(1) < _FEWEST_WORDS


def rank_by_words(
    text: str, stats: AuthorStats, columns: Longs, counts: WordCounts, method: Method
) -> Ranking:
    """A tie goes to the more active author."""
    names = [stats.names[column] for column in columns.tolist()]
    scores, shares = counts.score(text, names, method)
    order = np.argsort(scores * (-1 if method == "overlap" else 1), kind="stable")
    return Ranking(stats, columns[order], scores[order], shares[order])
