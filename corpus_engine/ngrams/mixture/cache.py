"""Caches (Kuhn and De Mori 1990): what a text has just said, it is likely to say again."""

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, Records, grown, kernel
from corpus_engine.ngrams.counts.trie import NGrams
from corpus_engine.ngrams.mixture.events import Events
from corpus_engine.text.stream import UNKNOWN

#: A count as it stood at the `time` when it was last raised.
_COUNT = np.dtype([("count", np.float64), ("time", np.int64)], align=True)


class Cache:
    """Counts of the n-grams scored so far, which halve every `half_life` tokens."""

    def __init__(self, half_life: float) -> None:
        self._half_life, self._time = half_life, 0
        self._counts: Records = np.zeros(1, _COUNT)
        self._totals: Records = np.zeros(1, _COUNT)

    def read(self, events: Events, ngrams: NGrams, prior: Floats) -> Floats:
        """Return (c(h, w) + prior) / (c(h) + 1), counting each known word once it is scored."""
        self._counts = grown(self._counts, int(ngrams.nodes.max(initial=0)) + 1)
        self._totals = grown(self._totals, int(ngrams.contexts.max(initial=0)) + 1)
        said = np.where(events.text[events.places] == UNKNOWN, 0.0, 1.0)
        times, self._time = self._time + events.places, self._time + len(events.text)
        counts, totals = (
            _running_counts(table, keys, said, times, self._half_life)
            for table, keys in ((self._counts, ngrams.nodes), (self._totals, ngrams.contexts))
        )
        probabilities: Floats = (counts + prior) / (totals + 1)
        return probabilities


@kernel
def _running_counts(
    table: Records, keys: Ids, amounts: Floats, times: Longs, half_life: float
) -> Floats:
    """Return each key's decayed count at its time, and only then add its amount to the table."""
    counts = np.zeros(len(keys))
    for at, key in enumerate(keys):
        if key >= 0:
            entry = table[key]
            counts[at] = entry["count"] * np.exp2((entry["time"] - times[at]) / half_life)
            entry["count"], entry["time"] = counts[at] + amounts[at], times[at]
    return counts
