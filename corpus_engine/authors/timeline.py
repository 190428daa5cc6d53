"""When passages were written, measured against each other and never against a clock."""

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, kernel

_SESSION_SECONDS = 6 * 3600


def timeline(times: Floats, writers: Ids) -> tuple[Floats, Ids]:
    """Return each passage's age and the number of its session. An undated one has a NaN time.

    An age is the share of the dated passages that are newer, or NaN. A session is one author's
    passages in one quarter of a day, and an undated passage is a session of its own.
    """
    return _walk(np.argsort(times, kind="stable"), times, writers)


def decayed(ages: Floats, memory: float) -> Floats:
    """Return weights that fall by a factor of e in `memory`. The undated get the average."""
    weights = np.exp(ages * (-1 / memory))
    weights[np.isnan(ages)] = memory
    return weights


@kernel
def _walk(order: Longs, times: Floats, writers: Ids) -> tuple[Floats, Ids]:
    ages, sessions = np.full(len(times), np.nan), np.arange(len(times), dtype=np.int32)
    periods, latest = np.full(writers.max() + 1, np.nan), np.zeros(writers.max() + 1, np.int32)
    dated, start, end = len(times) - np.isnan(times).sum(), 0, 0
    for rank in range(dated):
        passage = order[rank]
        time, writer = times[passage], writers[passage]
        if rank == end:  # Passages of one instant share an age.
            start = rank
            while end < dated and times[order[end]] == time:
                end += 1
        ages[passage] = 1 - (start + end) / 2 / dated
        period = np.floor(time / _SESSION_SECONDS)
        if period != periods[writer]:
            periods[writer], latest[writer] = period, passage
        sessions[passage] = latest[writer]
    return ages, sessions
