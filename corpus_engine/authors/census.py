"""Who the candidates are, and how much each passage counts, given one set of documents.

Every sum here is of whole multiples of a power of two, so it is the same in any order.
"""

from collections.abc import Collection, Sequence

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs
from corpus_engine.authors.grams import Keys
from corpus_engine.authors.holdings import Holdings
from corpus_engine.authors.tallies import TALLIES, UNIT, VOTE, Tallier
from corpus_engine.errors import TooFewAuthorsError, TooLittleTextError
from corpus_engine.text.stream import MARKERS

MAX_CANDIDATES = 1000

# How far back a weight falls by a factor of e, as a share of the dated documents.
_STYLE_MEMORY, _ACTIVITY_MEMORIES = 0.15, (0.01, 0.05, 0.2)
_SESSION_SECONDS = 6 * 3600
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
        columns = columns[records["author"]]
        held &= columns >= 0
        authors, times, passages = columns[held], records["time"][held], records["passages"][held]
        ages, counts = _ages(times), np.bincount(authors)
        self.documents = len(authors)
        self.dated = float(np.isfinite(times).mean())

        rows = np.repeat(held, records["passages"])
        writers, lengths = np.repeat(authors, passages), holdings.lengths[rows] + 2.0
        sessions, owners = _sessions(writers, np.repeat(times, passages))
        recent = np.rint(UNIT * np.repeat(_decay(ages, _STYLE_MEMORY), passages))
        brief = np.rint(UNIT * np.sqrt(_TYPICAL_LENGTH / (lengths + 10)))
        votes = np.full(len(rows), -1, VOTE)
        for field, values in zip(VOTE.names or (), (writers, sessions, recent, brief), strict=True):
            votes[field][rows] = values
        self._tallier = Tallier(holdings.index.postings, votes, len(counts))

        spread = np.rint(np.bincount(sessions, lengths) ** _HEAPS_EXPONENT)
        masses = [np.bincount(writers, lengths * weight) + 1 for weight in (1, recent, brief)]
        masses.append(np.bincount(owners, spread))
        #: Each author's share of each tally, over all n-grams.
        self.shares = (np.array(masses) / np.sum(masses, axis=1)[:, None]).astype(np.float32)
        self.passages = np.bincount(writers)
        self.log_lengths = np.bincount(writers, _exact(np.log(lengths))) / self.passages
        activity = counts / len(authors)
        lately = [np.bincount(authors, _decay(ages, memory)) for memory in _ACTIVITY_MEMORIES]
        lately = [(some + 2 * activity) / (some.sum() + 2) for some in lately]
        #: From 0 to 1: how far those who write lately differ from those who have written most.
        self.turnover = float(np.abs(lately[1] - activity).sum() / 2)
        #: The logarithms of each author's share of the documents, the text, and recent documents.
        self.priors: Floats = np.log([activity, self.shares[0], self.shares[TALLIES - 1], *lately])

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
    counts = np.bincount(authors, minlength=len(holdings.authors))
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


def _ages(times: Floats) -> Floats:
    """Return the share of the dated documents that are newer than each, or NaN."""
    ages, dated = np.full(len(times), np.nan), np.isfinite(times)
    _, moments, counts = np.unique(times[dated], return_inverse=True, return_counts=True)
    ages[dated] = 1 - (np.cumsum(counts) - counts / 2)[moments] / len(moments)
    return ages


def _decay(ages: Floats, memory: float) -> Floats:
    """An undated document gets the average weight."""
    return _exact(np.where(np.isnan(ages), memory, np.exp(ages / -memory)))


def _exact(values: Floats) -> Floats:
    return np.rint(values * 2**20) / 2**20


def _sessions(writers: Ids, times: Floats) -> tuple[Longs, Ids]:
    """Number each passage's session, and give each session's author. An undated one is alone."""
    periods = np.where(np.isfinite(times), times // _SESSION_SECONDS, np.arange(len(times)) + 0.5)
    moments = np.unique(periods, return_inverse=True)[1]
    size = int(writers.max()) + 1
    distinct, sessions = np.unique(moments * size + writers, return_inverse=True)
    return sessions, (distinct % size).astype(np.int32)
