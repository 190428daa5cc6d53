"""Who the candidate authors are, and how much each passage counts, given one set of documents.

Every sum here is of whole multiples of a power of two, so it is the same in any order. Times are
measured against each other, and never against a clock.
"""

from collections.abc import Collection, Sequence

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, histogram, kernel
from corpus_engine.authors.counter import PLAIN, SESSIONS, UNIT, WEIGHTINGS, NGramCounter
from corpus_engine.authors.features import Keys
from corpus_engine.authors.store import PassageStore
from corpus_engine.errors import TooFewAuthorsError, TooLittleTextError
from corpus_engine.text.stream import MARKERS

MAX_CANDIDATES = 1000

# How far back a weight falls by a factor of e, as a share of the dated passages.
_STYLE_DECAY, _ACTIVITY_DECAYS = 0.15, (0.01, 0.05, 0.2)
_TYPICAL_LENGTH = 50
# A session's distinct n-grams grow as this power of its length.
_HEAPS_EXPONENT = 0.85
_SESSION_SECONDS = 6 * 3600


class AuthorStats:
    """Each author's share of the text, with authors as columns, most active first.

    `without` lists documents to leave out. `wanted` authors get a column however little they wrote.
    """

    def __init__(
        self, store: PassageStore, without: Sequence[int] = (), wanted: Collection[str] = ()
    ) -> None:
        records = store.records
        held = records["held"].copy()
        held[list(without)] = False
        self.names, columns = _candidates(store, records["author"][held], wanted)
        columns = np.where(held, columns.take(records["author"]), -1)
        self.documents = int(np.count_nonzero(columns >= 0))
        columns, times = (np.repeat(x, records["passages"]) for x in (columns, records["time"]))
        rows = columns >= 0
        authors, lengths = columns[rows], store.lengths[rows] + 2.0
        ages, sessions = _ages_and_sessions(times[rows], authors)
        recent = np.rint(UNIT * _decayed(ages, _STYLE_DECAY))
        brief = np.rint(UNIT * np.sqrt(_TYPICAL_LENGTH / (lengths + 10)))
        self._counter = NGramCounter(store.index.postings, columns, sessions, recent, brief)

        # A session is numbered after one of its passages.
        session_sizes = np.bincount(sessions, lengths, len(lengths))
        np.power(session_sizes, _HEAPS_EXPONENT, out=session_sizes, where=session_sizes > 0)
        np.rint(session_sizes, out=session_sizes)
        recency = (_rounded(_decayed(ages, decay)) for decay in _ACTIVITY_DECAYS)
        sizes = (lengths, lengths * recent, lengths * brief, session_sizes)
        sums = _sums_by_author(authors, np.array([*sizes, _rounded(np.log(lengths)), *recency]))
        totals, logs, lately = (sums[:WEIGHTINGS] + 1, sums[WEIGHTINGS], sums[WEIGHTINGS + 1 :])
        self.passages = histogram(authors, 0)
        #: Each author's share of each weighting, over all n-grams.
        self.shares = (totals / totals.sum(axis=1, keepdims=True)).astype(np.float32)
        self.log_lengths = logs / self.passages
        self.dated = 1 - np.count_nonzero(np.isnan(ages)) / len(ages)
        activity = self.passages / len(authors)
        lately = (lately + 2 * activity) / (lately.sum(axis=1, keepdims=True) + 2)
        #: The logarithms of each author's share of the text, sessions, passages and recent ones.
        self.priors: Floats = np.log([self.shares[PLAIN], self.shares[SESSIONS], activity, *lately])

    @property
    def nbytes(self) -> int:
        return self._counter.nbytes

    def columns(self, wanted: Collection[str] | None) -> Longs:
        """Return the columns of these authors, or of all."""
        if wanted is None:
            return np.arange(len(self.names))
        if len(columns := np.flatnonzero([name in wanted for name in self.names])) < 2:
            raise TooLittleTextError("Choose at least two candidates whose text has been learned.")
        return columns

    def count(self, keys: Keys) -> Ids:
        """Return each author's use of these n-grams, by key, weighting and author."""
        return self._counter.count(keys)


def _candidates(
    store: PassageStore, authors: Ids, wanted: Collection[str]
) -> tuple[list[str], Ids]:
    """Return the most active authors and any that are wanted, and every author's column or -1."""
    counts = histogram(authors, len(store.authors))
    least = max(1, np.sort(counts)[-MAX_CANDIDATES:][0])
    extra = store.authors.numbers(list(wanted), add=False)
    numbers = np.union1d(np.flatnonzero(counts >= least), extra[counts[extra] > 0])
    names = [store.authors.words[number - MARKERS] for number in numbers.tolist()]
    ranked = sorted(zip((-counts[numbers]).tolist(), names, numbers.tolist(), strict=True))
    if len(ranked) < 2:
        raise TooFewAuthorsError(names)
    ranked[MAX_CANDIDATES:] = [entry for entry in ranked[MAX_CANDIDATES:] if entry[1] in wanted]
    columns = np.full(len(counts), -1, np.int32)
    columns[[number for _, _, number in ranked]] = range(len(ranked))
    return [name for _, name, _ in ranked], columns


def _rounded(values: Floats) -> Floats:
    """Round to multiples of 2^-20, whose sums are exact."""
    return np.rint(values * 2**20) * 2**-20


@kernel
def _sums_by_author(authors: Ids, values: Floats) -> Floats:
    """Return each row's sum for each author."""
    sums = np.zeros((len(values), authors.max() + 1))
    for passage, author in enumerate(authors):
        for row in range(len(values)):
            sums[row, author] += values[row, passage]
    return sums


def _ages_and_sessions(times: Floats, authors: Ids) -> tuple[Floats, Ids]:
    """Return each passage's age and the number of its session. An undated one has a NaN time.

    An age is the share of the dated passages that are newer, or NaN. A session is one author's
    passages in one quarter of a day, and an undated passage is a session of its own.
    """
    return _scan_by_time(np.argsort(times, kind="stable"), times, authors)


def _decayed(ages: Floats, decay: float) -> Floats:
    """Return weights that fall by a factor of e in `decay`. The undated get the average."""
    weights = np.exp(ages * (-1 / decay))
    weights[np.isnan(ages)] = decay
    return weights


@kernel
def _scan_by_time(order: Longs, times: Floats, authors: Ids) -> tuple[Floats, Ids]:
    """Return ages and sessions, given the `order` that sorts the times, with NaN last.

    `periods` and `latest` hold each author's current quarter of a day, and its session.
    """
    ages, sessions = np.full(len(times), np.nan), np.arange(len(times), dtype=np.int32)
    periods, latest = np.full(authors.max() + 1, np.nan), np.zeros(authors.max() + 1, np.int32)
    dated, start, end = len(times) - np.isnan(times).sum(), 0, 0
    for rank in range(dated):
        passage = order[rank]
        time, author = times[passage], authors[passage]
        if rank == end:  # Passages of one instant share an age.
            start = rank
            while end < dated and times[order[end]] == time:
                end += 1
        ages[passage] = 1 - (start + end) / 2 / dated
        period = np.floor(time / _SESSION_SECONDS)
        if period != periods[author]:
            periods[author], latest[author] = period, passage
        sessions[passage] = latest[author]
    return ages, sessions
