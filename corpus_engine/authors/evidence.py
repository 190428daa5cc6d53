"""How much more each author uses a text's features than everyone does."""

import numpy as np

from corpus_engine.arrays import Floats, Ids, Longs, grown, looked_up
from corpus_engine.authors.features import Sequences
from corpus_engine.ngrams.pairs import PairIndex

_PSEUDOCOUNT = 3


class FeatureFamily:
    """For one kind of feature: how many of each author's documents contain each one."""

    def __init__(self) -> None:
        self._pairs = PairIndex()
        self._by_pair: Ids = np.zeros(1, np.int32)
        self._by_feature: Ids = np.zeros(1, np.int32)
        self._by_author: Longs = np.zeros(1, np.int64)

    @property
    def nbytes(self) -> int:
        return self._pairs.nbytes + self._by_pair.nbytes + self._by_feature.nbytes

    def update(self, features: Sequences, authors: Ids, sign: int) -> None:
        """Learn or forget the distinct features of texts with these authors."""
        users = authors[features.texts]
        pairs = self._pairs.numbers(features.values, users, add=True)
        self._by_pair = grown(self._by_pair, len(self._pairs))
        self._by_feature = grown(self._by_feature, int(features.values.max(initial=0)) + 1)
        self._by_author = grown(self._by_author, int(authors.max()) + 1)
        np.add.at(self._by_pair, pairs, np.int32(sign))
        np.add.at(self._by_feature, features.values, np.int32(sign))
        np.add.at(self._by_author, users, sign)

    def weigh(self, features: Sequences, authors: Ids) -> Floats:
        """Return ln((c / share + 3) / (n + 3)) for each author and feature."""
        values = features.values
        pairs = self._pairs.numbers(
            np.tile(values, len(authors)), np.repeat(authors, len(values)), add=False
        )
        counts = looked_up(self._by_pair, pairs).reshape(len(authors), -1)
        shares = np.maximum(self._by_author[authors], 1) / max(self._by_author.sum(), 1)
        scaled = counts / shares[:, None]
        ratios: Floats = (scaled + _PSEUDOCOUNT) / (self._by_feature[values] + _PSEUDOCOUNT)
        return np.log(ratios)


def distinct(nodes: Ids, texts: Ids) -> Sequences:
    """Return each text's features once each, leaving out any that have no number."""
    known = nodes >= 0
    keys = np.sort(texts[known].astype(np.int64) << 32 | nodes[known])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return Sequences(keys.astype(np.int32), (keys >> 32).astype(np.int32))
