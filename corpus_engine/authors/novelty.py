"""How much of a passage nobody in the channel has used."""

import numpy as np

from corpus_engine.arrays import Floats, Longs
from corpus_engine.authors.features import GROUPS
from corpus_engine.authors.measures import Usage
from corpus_engine.authors.tallies import PLAIN, UNIT

#: Where the share of unseen single characters is, with the three rows laid end to end.
NEW_CHARACTERS = GROUPS


def novelty_of(usage: Usage, passages: int) -> tuple[Longs, Floats, Floats]:
    """Return each group's unseen n-grams as a count, as a share, and as a share that surprises.

    New runs of common letters are gibberish. New runs of rare characters are ordinary Chinese.
    """
    unseen, sizes = usage.unseen(), np.bincount(usage.features.groups, minlength=GROUPS)
    shares = unseen / np.maximum(sizes, 1)
    # Single characters come first, between the start and end marks.
    uses = usage.profiles[1 : sizes[0] - 1, PLAIN]
    return unseen, shares, shares * (float(uses.sum()) / (UNIT * passages * max(len(uses), 1)))
