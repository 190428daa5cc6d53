"""How far each author's use of a text's n-grams is from what their share of the text predicts.

docs/maths.md has the formulas.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import Floats, Ids, Longs, kernel
from corpus_engine.authors.counter import PLAIN, SESSIONS, UNIT, WEIGHTINGS
from corpus_engine.authors.features import GROUPS, Features
from corpus_engine.authors.stats import AuthorStats

Singles = NDArray[np.float32]

# The columns of an n-gram's profile start with its total in each weighting. Then come:
(
    _SEPARATION,  # how far authors' counts are from what is expected, all told
    _SESSION_SEPARATION,  # the same, counting sessions
    _PURITY,  # how nearly it belongs to one author
    _NOVELTY,  # how much it says that its parts do not
    _REACH,  # the share of the text that is by its users
) = range(WEIGHTINGS, PROFILE_COLUMNS := WEIGHTINGS + 5)

# The measures of one author's use of one n-gram start with their excess in each weighting. Then:
(
    _SHARP_EXCESS,  # damped less, so that one use counts
    _SHARE_OF_SURPLUS,  # the uses beyond those expected, as a share of everyone's
    _EXCESS_GIVEN_START,  # expecting from the author's use of its first part
    _EXCESS_GIVEN_END,  # and of its last
) = range(WEIGHTINGS, MEASURES := WEIGHTINGS + 4)

_ONE, _TENTH = np.float32(UNIT), np.float32(UNIT / 10)


class Usage(NamedTuple):
    """Everyone's use of a text's n-grams."""

    features: Features
    #: By n-gram, weighting and author.
    counts: Ids
    #: By n-gram and profile column.
    profiles: Singles
    #: By weighting and author.
    shares: Singles
    #: In the channel.
    passages: int

    @classmethod
    def of(cls, features: Features, stats: AuthorStats) -> "Usage":
        counts = stats.count(features.keys)
        profiles = _profile(counts, stats.shares, features.parts, 3 / stats.documents)
        return cls(features, counts, profiles, stats.shares, int(stats.passages.sum()))

    def measures(self, authors: list[int] | None = None) -> Singles:
        """Return figures from -1 to 1 by n-gram, measure and author, for these authors or all."""
        counts, shares = self.counts, self.shares
        if authors:
            counts, shares = counts.take(authors, axis=2), shares.take(authors, axis=1)
        return _measure(counts, self.profiles, shares, self.features.parts)

    def unfamiliarity(self) -> tuple[Longs, Floats, Floats]:
        """Return each group's n-grams that nobody has used.

        They are given as a count, as a share, and as that share times how common the characters
        are. New runs of common letters are gibberish, but those of rare ones are ordinary Chinese.
        """
        groups, totals = self.features.groups, self.profiles[:, PLAIN]
        unseen = np.bincount(groups[totals == 0], minlength=GROUPS)
        sizes = np.bincount(groups, minlength=GROUPS)
        shares = unseen / np.maximum(sizes, 1)
        # Single characters come first, between the start and end marks.
        uses = totals[1 : sizes[0] - 1]
        return (
            unseen,
            shares,
            shares * (float(uses.sum()) / (UNIT * self.passages * max(len(uses), 1))),
        )


@kernel
def _excess(count: np.float32, expected: np.float32, damping: np.float32) -> np.float32:
    """From -1 to 1: like a log ratio near 0, but no single n-gram can settle the question."""
    return (count - expected) / (count + expected + damping)


@kernel
def _profile(counts: Ids, shares: Singles, parts: Ids, floor: float) -> Singles:
    """Return a row for each n-gram: how common it is, and how well it tells authors apart.

    One that nobody has used gets zeros. `floor` is added to each author's share, so that a single
    use by a very quiet author is not an enormous rate.
    """
    profiles = np.zeros((len(counts), PROFILE_COLUMNS), np.float32)
    scales = (1 / (shares[PLAIN] + floor)).astype(np.float32)
    # Terms are stored and summed afterwards, because a running sum keeps a loop from being SIMD.
    terms = np.empty((3, shares.shape[1]), np.float32)
    gaps, session_gaps, rates = terms[0], terms[1], terms[2]
    for ngram in range(len(counts)):
        for weighting in range(WEIGHTINGS):
            profiles[ngram, weighting] = counts[ngram, weighting].sum()
        total, sessions = profiles[ngram, PLAIN], profiles[ngram, SESSIONS]
        if not total:
            continue
        for author in range(len(scales)):
            count = np.float32(counts[ngram, PLAIN, author])
            expected = total * shares[PLAIN, author]
            gaps[author] = (count - expected) * _excess(count, expected, _ONE)
            rates[author] = count * scales[author]
        for author in range(len(scales)):
            count = np.float32(counts[ngram, SESSIONS, author])
            expected = sessions * shares[SESSIONS, author]
            session_gaps[author] = (count - expected) * _excess(count, expected, _ONE)
        spread = session_spread = rate_sum = squares = reach = 0.0
        for author in range(len(scales)):
            spread, session_spread = spread + gaps[author], session_spread + session_gaps[author]
            rate_sum, squares = rate_sum + rates[author], squares + rates[author] ** 2
            reach += shares[PLAIN, author] * (rates[author] > 0)
        profiles[ngram, _REACH] = reach
        profiles[ngram, _SEPARATION] = np.sqrt(spread / (total + 2 * _ONE))
        profiles[ngram, _SESSION_SEPARATION] = np.sqrt(session_spread / (sessions + 2 * _ONE))
        profiles[ngram, _PURITY] = squares / rate_sum**2 * total / (total + _ONE)
        # An n-gram adds nothing if it turns up wherever one of its parts does.
        left, right = parts[ngram]
        implied = min(profiles[left, PLAIN], profiles[right, PLAIN]) if left >= 0 else np.inf
        profiles[ngram, _NOVELTY] = max(0, 1 - total / (implied + _ONE / 2))
    return profiles


@kernel
def _measure(counts: Ids, profiles: Singles, shares: Singles, parts: Ids) -> Singles:
    """Return the measures by n-gram, measure and author.

    `counts` and `shares` may cover only some authors, but `profiles` is always of everyone.
    """
    measures = np.zeros((len(counts), MEASURES, shares.shape[1]), np.float32)
    for ngram, into in enumerate(measures):
        profile, uses, total = profiles[ngram], counts[ngram], profiles[ngram, PLAIN]
        if not total:
            continue
        for weighting in range(WEIGHTINGS):
            everyone = profile[weighting]
            for author in range(shares.shape[1]):
                expected = everyone * shares[weighting, author]
                into[weighting, author] = _excess(
                    np.float32(uses[weighting, author]), expected, _ONE
                )
        for author in range(shares.shape[1]):
            count, expected = np.float32(uses[PLAIN, author]), total * shares[PLAIN, author]
            into[_SHARP_EXCESS, author] = _excess(count, expected, _TENTH)
            into[_SHARE_OF_SURPLUS, author] = (count - expected) / (total + _ONE)
        # Given how often the author uses its start, or its end, as a language model would ask.
        for side, measure in enumerate((_EXCESS_GIVEN_START, _EXCESS_GIVEN_END)):
            part = parts[ngram, side]
            if part < 0:
                continue
            # Two n-grams can share a hash, so a part may seem rarer than the whole.
            rate = total / max(profiles[part, PLAIN], total)
            for author in range(shares.shape[1]):
                expected = rate * np.float32(counts[part, PLAIN, author])
                into[measure, author] = _excess(np.float32(uses[PLAIN, author]), expected, _ONE)
    return measures
