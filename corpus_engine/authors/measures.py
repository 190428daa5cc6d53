"""How far each author's use of a text's n-grams is from their fair share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import Ids, Longs, kernel
from corpus_engine.authors.census import Census
from corpus_engine.authors.features import GROUPS, Features, features_of
from corpus_engine.authors.tallies import BRIEF, PLAIN, RECENT, SESSIONS, TALLIES, UNIT

Singles = NDArray[np.float32]

MEASURES = 11
# After its totals over all authors, an n-gram's profile has these. See docs/maths.md.
_SEPARATION, _SESSION_SEPARATION, _PURITY, _NOVELTY = range(TALLIES, TALLIES + 4)
_ONE, _TENTH = np.float32(UNIT), np.float32(UNIT / 10)


class Usage(NamedTuple):
    """Everyone's use of one passage's n-grams."""

    features: Features
    tallies: Ids
    profiles: Singles
    shares: Singles

    @classmethod
    def of(cls, passage: str, census: Census) -> "Usage":
        features = features_of(passage)
        tallies = census.tally(features.keys)
        profiles = _profile(tallies, census.shares, features.parts, 3 / census.documents)
        return cls(features, tallies, profiles, census.shares)

    def by_group(self) -> Singles:
        """Return sums by group, measure and author."""
        return _measure(
            self.tallies,
            self.profiles,
            self.shares,
            self.features.parts,
            self.features.groups,
            GROUPS,
        )

    def by_feature(self, authors: list[int]) -> Singles:
        """Return the terms of those sums for some authors, by n-gram, measure and author."""
        tallies, shares = self.tallies.take(authors, axis=2), self.shares.take(authors, axis=1)
        each = np.arange(len(tallies), dtype=np.int32)
        return _measure(tallies, self.profiles, shares, self.features.parts, each, len(each))

    def unseen(self) -> Longs:
        """Return how many of each group's n-grams nobody has used."""
        return np.bincount(self.features.groups[self.profiles[:, PLAIN] == 0], minlength=GROUPS)


@kernel
def _excess(count: np.float32, expected: np.float32, doubt: np.float32) -> np.float32:
    """From -1 to 1: like a log ratio near 0, but no single n-gram can settle the question."""
    return (count - expected) / (count + expected + doubt)


@kernel
def _profile(tallies: Ids, shares: Singles, parts: Ids, floor: float) -> Singles:
    """Say how common each n-gram is, and how well it tells authors apart."""
    profiles = np.zeros((len(tallies), _NOVELTY + 1), np.float32)
    scales = (1 / (shares[PLAIN] + floor)).astype(np.float32)
    terms = np.empty((4, shares.shape[1]), np.float32)
    for gram in range(len(tallies)):
        for tally in range(TALLIES):
            profiles[gram, tally] = tallies[gram, tally].sum()
        total, sessions = profiles[gram, PLAIN], profiles[gram, SESSIONS]
        if not total:
            continue
        for author in range(len(scales)):
            count, fair = np.float32(tallies[gram, PLAIN, author]), total * shares[PLAIN, author]
            terms[0, author] = (count - fair) * _excess(count, fair, _ONE)
            terms[2, author] = count * scales[author]
        for author in range(len(scales)):
            count = np.float32(tallies[gram, SESSIONS, author])
            fair = sessions * shares[SESSIONS, author]
            terms[1, author] = (count - fair) * _excess(count, fair, _ONE)
        spread = session_spread = rates = squares = 0.0
        for author in range(len(scales)):
            spread, session_spread = spread + terms[0, author], session_spread + terms[1, author]
            rates, squares = rates + terms[2, author], squares + terms[2, author] ** 2
        profiles[gram, _SEPARATION] = np.sqrt(spread / (total + 2 * _ONE))
        profiles[gram, _SESSION_SEPARATION] = np.sqrt(session_spread / (sessions + 2 * _ONE))
        profiles[gram, _PURITY] = squares / rates**2 * total / (total + _ONE)
        # An n-gram adds nothing if it turns up wherever one of its parts does.
        left, right = parts[gram]
        implied = min(profiles[left, PLAIN], profiles[right, PLAIN]) if left >= 0 else np.inf
        profiles[gram, _NOVELTY] = max(0, 1 - total / (implied + _ONE / 2))
    return profiles


@kernel
def _measure(
    tallies: Ids, profiles: Singles, shares: Singles, parts: Ids, groups: Ids, size: int
) -> Singles:
    sums = np.zeros((size, MEASURES, shares.shape[1]), np.float32)
    for gram, group in enumerate(groups):
        profile, counts, into = profiles[gram], tallies[gram], sums[group]
        total, separation = profile[PLAIN], profile[_SEPARATION]
        if not total:
            continue
        purity, novelty = profile[_PURITY], profile[_NOVELTY]
        for author in range(shares.shape[1]):
            count, fair = np.float32(counts[PLAIN, author]), total * shares[PLAIN, author]
            excess = _excess(count, fair, _ONE)
            into[0, author] += excess
            into[1, author] += excess * separation
            into[2, author] += excess * separation * novelty
            into[3, author] += excess * purity
            into[4, author] += _excess(count, fair, _TENTH) * separation
            into[5, author] += (count - fair) / (total + _ONE)
        for tally in (RECENT, BRIEF, SESSIONS):
            weight = profile[_SESSION_SEPARATION] if tally == SESSIONS else separation
            total = profile[tally]
            for author in range(shares.shape[1]):
                count, fair = np.float32(counts[tally, author]), total * shares[tally, author]
                into[5 + tally, author] += _excess(count, fair, _ONE) * weight
        # Given how often the author uses its start, or its end, as a language model would ask.
        for side in range(2):
            part = parts[gram, side]
            if part < 0:
                continue
            # Two n-grams can share a hash, so a part may seem rarer than the whole.
            rate = profile[PLAIN] / max(profiles[part, PLAIN], profile[PLAIN])
            for author in range(shares.shape[1]):
                fair = rate * np.float32(tallies[part, PLAIN, author])
                into[9 + side, author] += _excess(np.float32(counts[PLAIN, author]), fair, _ONE)
    return sums
