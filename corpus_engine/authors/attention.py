"""How much each n-gram of a text counts, by a small network that benchmarks/fitting.py fits.

It sees how the n-gram is spread among authors and what it is made of, but never which n-gram it
is, so one network serves every language. Each of its heads gives the n-gram a weight from 0 to 1.
"""

from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Ids, brief_kernel
from corpus_engine.authors.counter import PLAIN, UNIT, WEIGHTINGS
from corpus_engine.authors.features import CAPITAL, DIGIT, SMALL, SPACE, HashedNGrams
from corpus_engine.authors.measures import PROFILE_COLUMNS, Singles, Usage

HEADS = 8

_CHARACTER_TRAITS, _AT = 9, ord("@")
#: The columns of `traits_of`.
TRAITS = PROFILE_COLUMNS + 2 + 3 * _CHARACTER_TRAITS


class Attention(NamedTuple):
    #: By trait and unit, by group and unit, and by unit and head.
    traits: Singles
    groups: Singles
    heads: Singles

    def weigh(self, text: HashedNGrams, usage: Usage) -> Singles:
        """Return weights by n-gram and head."""
        units = traits_of(text, usage) @ self.traits + self.groups[usage.features.groups]
        weights: Singles = (1 + np.tanh(np.maximum(units, 0) @ self.heads)) / 2
        return weights


def traits_of(text: HashedNGrams, usage: Usage) -> Singles:
    """Return a row for each of the text's distinct n-grams."""
    features, profiles = usage.features, usage.profiles
    characters = _character_traits(text.shapes, features.covering, profiles)
    return _traits(profiles, characters, features.firsts, features.lasts, usage.passages)


@brief_kernel
def _character_traits(shapes: Ids, covering: Ids, profiles: Singles) -> Singles:
    """Return a row for each position of a padded text.

    That is its kind, how common its character and its word are, whether it is in the first word
    or in a mention, and how far along it is.
    """
    rows = np.empty((len(shapes), _CHARACTER_TRAITS), np.float32)
    logs, spaces, is_mention = np.log1p(profiles[:, PLAIN] / np.float32(UNIT)), 0, False
    for at, shape in enumerate(shapes):
        spaces += shape == SPACE
        is_mention = shape == _AT or (is_mention and shape != SPACE)
        row = rows[at]
        row[0], row[1], row[2] = shape == CAPITAL, shape == DIGIT, shape == SPACE
        row[3] = shape != SMALL and not row[0] + row[1] + row[2]
        row[4], row[5] = logs[covering[0, at]], logs[covering[1, at]]
        row[6], row[7], row[8] = spaces <= 1, is_mention, at / len(shapes)
    return rows


@brief_kernel
def _traits(
    profiles: Singles, characters: Singles, firsts: Ids, lasts: Ids, passages: int
) -> Singles:
    """Return each n-gram's profile, with its totals as logarithms, and then its characters' traits.

    Those are of its first character, of its last, and their mean over its span.
    """
    rows = np.empty((len(profiles), TRAITS), np.float32)
    sums, start = np.zeros((len(characters) + 1, _CHARACTER_TRAITS)), PROFILE_COLUMNS + 2
    for at in range(len(characters)):
        for trait in range(_CHARACTER_TRAITS):
            sums[at + 1, trait] = sums[at, trait] + characters[at, trait]
    for ngram, row in enumerate(rows):
        profile, first, last = profiles[ngram], firsts[ngram], lasts[ngram]
        total = profile[PLAIN] + np.float32(1)
        for column in range(PROFILE_COLUMNS):
            value = profile[column]
            row[column] = np.log((value + UNIT / 100) / total) if column < WEIGHTINGS else value
        row[PLAIN] = np.log1p(total / UNIT)
        row[start - 2], row[start - 1] = UNIT / max(total, UNIT), total / UNIT / passages
        for trait in range(_CHARACTER_TRAITS):
            at = start + 3 * trait
            row[at], row[at + 1] = characters[first, trait], characters[last, trait]
            row[at + 2] = (sums[last + 1, trait] - sums[first, trait]) / (last + 1 - first)
    return rows
