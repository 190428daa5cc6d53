"""Burrows's Delta (2002) and its cosine form (Smith and Aldridge 2011)."""

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.authors.results import Method
from corpus_engine.text.stream import MARKERS
from corpus_engine.text.vocabulary import Vocabulary

#: How many of the most frequent words each reads. Rare words are noise to Burrows's own.
DELTA_WORDS: dict[Method, int] = {"delta": 150, "cosine-delta": 2000}


class Profiles:
    """Authors' relative frequencies of words, commonest first, as z-scores among those authors."""

    def __init__(self, rates: Floats, method: Method) -> None:
        self._is_cosine = method == "cosine-delta"
        self._varying = np.flatnonzero(np.ptp(rates[:, : DELTA_WORDS[method]], axis=0))
        rates = rates[:, self._varying]
        self._mean = rates.mean(axis=0)
        self._deviation = rates.std(axis=0, ddof=1) if rates.size else self._mean
        self._scores = (rates - self._mean) / self._deviation
        self._norms = np.linalg.norm(self._scores, axis=1)

    @property
    def nbytes(self) -> int:
        return int(self._scores.nbytes)

    def distances(self, rates: Floats) -> Floats:
        """Return how far a text's frequencies are from each author's."""
        scores = (rates[self._varying] - self._mean) / self._deviation
        if self._is_cosine:
            norms = self._norms * np.linalg.norm(scores)
            distances: Floats = 1 - np.einsum("aw,w->a", self._scores, scores) / np.where(
                norms, norms, 1
            )
        else:
            distances = np.abs(self._scores - scores).sum(axis=1) / max(len(scores), 1)
        return distances


class FrequentWords:
    """Each author's relative frequencies of the commonest words, ignoring case and marks."""

    def __init__(self, spellings: Vocabulary, authors: Ids, words: Ids, counts: Floats) -> None:
        """Entry i says that `authors[i]` wrote the word numbered `words[i]`, `counts[i]` times."""
        folded = Vocabulary()
        words = folded.numbers([""] * MARKERS + list(map(_folded, spellings.words)), add=True)[
            words
        ]
        counts = counts * (words != folded.numbers([""], add=True)[0])
        totals = np.bincount(words, counts, len(folded))
        most = max(DELTA_WORDS.values())
        common = np.flatnonzero(totals >= max(1, np.sort(totals)[-most:][0]))
        names = [folded.words[word - MARKERS] for word in common.tolist()]
        # Ties go by spelling, so the order of learning leaves no trace.
        ranked = sorted(zip((-totals[common]).tolist(), names, common.tolist(), strict=True))[:most]
        self._ranks = {name: rank for rank, (_, name, _) in enumerate(ranked)}
        places = np.full(len(folded), -1)
        places[[word for _, _, word in ranked]] = range(len(ranked))
        kept = places[words] >= 0
        self._authors, self._places = authors[kept], places[words[kept]]
        self._counts = counts[kept]
        self._lengths = np.maximum(np.bincount(authors, counts), 1)
        #: The last question's candidates and method, and their profiles.
        self._latest: tuple[tuple[bytes, Method], Profiles] | None = None

    def distances(self, words: list[str], authors: Ids, method: Method) -> Floats:
        """Return how far these words are from each author, in z-scores among these authors."""
        if not self._latest or self._latest[0] != (authors.tobytes(), method):
            self._latest = (authors.tobytes(), method), Profiles(self._rates(authors), method)
        rare = len(self._ranks)
        ranks = [self._ranks.get(word, rare) for word in map(_folded, words) if word]
        counts = np.bincount(np.array(ranks, np.int64), minlength=rare)[:rare]
        return self._latest[1].distances(counts / max(len(ranks), 1))

    def _rates(self, authors: Ids) -> Floats:
        size, rows = len(self._ranks), np.full(len(self._lengths), -1)
        rows[authors] = range(len(authors))
        kept = rows[self._authors] >= 0
        cells = rows[self._authors[kept]] * size + self._places[kept]
        uses = np.bincount(cells, self._counts[kept], len(authors) * size)
        rates: Floats = uses.reshape(len(authors), size) / self._lengths[authors, None]
        return rates


def _folded(token: str) -> str:
    """Return a word in lower case, and nothing for a mark."""
    return token.casefold() if token[0].isalnum() else ""
