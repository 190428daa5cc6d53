"""Who the candidates are, and how much each passage counts, given one set of documents.

Every sum here is of whole multiples of a power of two, so it is the same in any order.
"""

from collections.abc import Collection, Sequence

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, histogram, kernel
from corpus_engine.authors.grams import Keys
from corpus_engine.authors.holdings import Holdings
from corpus_engine.authors.tallies import PLAIN, SESSIONS, TALLIES, UNIT, Tallier
from corpus_engine.authors.timeline import decayed, timeline
from corpus_engine.errors import TooFewAuthorsError, TooLittleTextError
from corpus_engine.text.stream import MARKERS

MAX_CANDIDATES = 1000

# How far back a weight falls by a factor of e, as a share of the dated passages.
_STYLE_MEMORY, _ACTIVITY_MEMORIES = 0.15, (0.01, 0.05, 0.2)
_TYPICAL_LENGTH = 50
# A session's distinct n-grams grow as this power of its length.
_HEAPS_EXPONENT = 0.85


class Census:
    """Authors are columns, most active first. `without` lists documents to pass over."""

    def __init__(
        self, holdings: Holdings, without: Sequence[int] = (), wanted: Collection[str] = ()
    ) -> None:
        records = holdings.records
        held = records["held"].copy()
        held[list(without)] = False
        self.names, columns = _candidates(holdings, records["author"][held], wanted)
        columns = np.where(held, columns.take(records["author"]), -1)
        self.documents = int(np.count_nonzero(columns >= 0))
        columns, times = (np.repeat(x, records["passages"]) for x in (columns, records["time"]))
        rows = columns >= 0
        writers, lengths = columns[rows], holdings.lengths[rows] + 2.0
        ages, sessions = timeline(times[rows], writers)
        recent = np.rint(UNIT * decayed(ages, _STYLE_MEMORY))
        brief = np.rint(UNIT * np.sqrt(_TYPICAL_LENGTH / (lengths + 10)))
        self._tallier = Tallier(holdings.index.postings, columns, sessions, recent, brief)

        # A session is numbered after one of its passages.
        spread = np.bincount(sessions, lengths, len(lengths))
        np.rint(np.power(spread, _HEAPS_EXPONENT, out=spread, where=spread > 0), out=spread)
        late = (_exact(decayed(ages, memory)) for memory in _ACTIVITY_MEMORIES)
        sizes = (lengths, lengths * recent, lengths * brief, spread)
        sums = _sums(writers, np.array([*sizes, _exact(np.log(lengths)), *late]))
        masses, logs, lately = sums[:TALLIES] + 1, sums[TALLIES], sums[TALLIES + 1 :]
        self.passages = histogram(writers, 0)
        #: Each author's share of each tally, over all n-grams.
        self.shares = (masses / masses.sum(axis=1, keepdims=True)).astype(np.float32)
        self.log_lengths = logs / self.passages
        self.dated = 1 - np.count_nonzero(np.isnan(ages)) / len(ages)
        activity = self.passages / len(writers)
        lately = (lately + 2 * activity) / (lately.sum(axis=1, keepdims=True) + 2)
        #: The logarithms of each author's share of the text, sessions, passages and recent ones.
        self.priors: Floats = np.log([self.shares[PLAIN], self.shares[SESSIONS], activity, *lately])

    @property
    def nbytes(self) -> int:
        return self._tallier.nbytes

    def columns(self, wanted: Collection[str] | None) -> Longs:
        """Return the columns of these authors, or of all."""
        if wanted is None:
            return np.arange(len(self.names))
        if len(columns := np.flatnonzero([name in wanted for name in self.names])) < 2:
            raise TooLittleTextError("Choose at least two candidates whose text has been learned.")
        return columns

    def tally(self, keys: Keys) -> Ids:
        return self._tallier.tally(keys)


def _candidates(holdings: Holdings, authors: Ids, wanted: Collection[str]) -> tuple[list[str], Ids]:
    """Return the most active authors and any that are wanted, and every author's column or -1."""
    counts = histogram(authors, len(holdings.authors))
    least = max(1, np.sort(counts)[-MAX_CANDIDATES:][0])
    extra = holdings.authors.numbers(list(wanted), add=False)
    numbers = np.union1d(np.flatnonzero(counts >= least), extra[counts[extra] > 0])
    names = [holdings.authors.words[number - MARKERS] for number in numbers.tolist()]
    ranked = sorted(zip((-counts[numbers]).tolist(), names, numbers.tolist(), strict=True))
    if len(ranked) < 2:
        raise TooFewAuthorsError(names)
    ranked[MAX_CANDIDATES:] = [entry for entry in ranked[MAX_CANDIDATES:] if entry[1] in wanted]
    columns = np.full(len(counts), -1, np.int32)
    columns[[number for _, _, number in ranked]] = range(len(ranked))
    return [name for _, name, _ in ranked], columns


def _exact(values: Floats) -> Floats:
    return np.rint(values * 2**20) * 2**-20


@kernel
def _sums(writers: Ids, values: Floats) -> Floats:
    """Return each row's sum for each author."""
    sums = np.zeros((len(values), writers.max() + 1))
    for passage, writer in enumerate(writers):
        for row in range(len(values)):
            sums[row, writer] += values[row, passage]
    return sums
