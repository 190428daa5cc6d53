"""Telling a subject from a word that is merely rare.

People repeat the name of what they are discussing, so it comes in bursts (Church and Gale 1995).
A word such as "whoever" is spread evenly.
"""

import math

import numpy as np

from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.stream import START

# How many sentences apart two uses may be, in one burst.
_NEARBY = 10
_MOST_USES = 2000
# A word starts out as if it had this many uses, of which this share recurred.
_PRIOR_USES, _PRIOR_SHARE = 10, 0.03


def burstiness(state: ModelState, spellings: list[tuple[int, ...]]) -> float:
    """Return how much more often than by chance a word soon recurs, weighted by its rarity.

    Messages that were stored newest first are just as near each other, so time is not needed.
    """
    occurrences, corpus = state.occurrences(), state.corpus
    found = [occurrences.find(np.array(run, np.int32)) for run in spellings]
    uses = sum(map(len, found))
    positions = np.sort(np.concatenate([some[:_MOST_USES] for some in found]))[:_MOST_USES]
    gaps = np.diff(occurrences.ranks(positions))
    sources = corpus.all_documents.rows["source"][corpus.rows_at(positions)]
    recurred = np.count_nonzero((gaps > 0) & (gaps <= _NEARBY) & (sources[1:] == sources[:-1]))
    chances, rate = np.count_nonzero(gaps), uses / (uses + occurrences.count([START]))
    excess = recurred - chances * (1 - (1 - rate) ** _NEARBY)
    share = (max(0, excess) + _PRIOR_USES * _PRIOR_SHARE) / (chances + _PRIOR_USES)
    return float(share * -math.log2(rate))
