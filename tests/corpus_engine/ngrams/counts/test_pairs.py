import numpy as np

from corpus_engine.arrays import ABSENT
from corpus_engine.ngrams.counts.pairs import PairIndex


def test_numbers_pairs_as_a_dictionary_would_while_it_grows():
    lefts, rights = np.random.default_rng(0).integers(0, 200, (2, 50_000), np.int32)
    seen = {}
    expected = [seen.setdefault(pair, len(seen)) for pair in zip(lefts, rights, strict=True)]
    index = PairIndex()
    assert index.numbers(lefts, rights, add=True).tolist() == expected
    assert index.numbers(lefts, rights, add=False).tolist() == expected
    assert (index.numbers(lefts + 200, rights, add=False) == ABSENT).all()
    assert len(index) == len(seen)
