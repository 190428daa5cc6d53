"""The cost, in bits, of a token stream under a model."""

from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Ids
from corpus_engine.ngrams.counts import Counts, sentence_slices
from corpus_engine.ngrams.kneser_ney import kneser_ney
from corpus_engine.ngrams.pairs import ABSENT
from corpus_engine.text.stream import START


class Score(NamedTuple):
    bits: float
    tokens: int
    unknown: int


def score(counts: Counts, tokens: Ids, order: int) -> Score:
    """Score every token but the start markers."""
    bits, scored, unknown = 0.0, 0, 0
    vocabulary_size = counts.vocabulary_size
    for part in sentence_slices(tokens):
        path = counts.trie.walk(tokens[part], order, None, add=False)
        predicted = tokens[part] != START
        words = path[0].nodes[predicted]
        bits -= float(np.log2(kneser_ney(counts, path, vocabulary_size)[predicted]).sum())
        scored += len(words)
        unknown += int(np.count_nonzero((words == ABSENT) | (counts.raw[0].counts[words] == 0)))
    return Score(bits, scored, unknown)
