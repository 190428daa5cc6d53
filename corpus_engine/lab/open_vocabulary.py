"""Kneser-Ney with a price for every possible word, by which texts are judged."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Floats, Ids, looked_up
from corpus_engine.lab.spelling import Spelling
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.smoothing.scoring import surprisal
from corpus_engine.options import KNESER_NEY
from corpus_engine.text.stream import TokenStream


class Costs(NamedTuple):
    """Each token's bits."""

    in_context: Floats
    alone: Floats
    #: Of an unknown word's spelling, or 0 for a known word.
    per_letter: Floats


@dataclass(frozen=True)
class OpenVocabularyModel:
    """Kneser-Ney backs off in the end to 1 / V. For an unknown word, its spelling replaces that."""

    counts: Counts
    spelling: Spelling
    order: int

    def uses(self, token: int) -> int:
        [unigram] = self.counts.trie.walk(np.array([token], np.int32), 1)
        return int(looked_up(self.counts.raw[0].counts, unigram.nodes)[0])

    def costs(self, text: TokenStream, tokens: Ids) -> Costs:
        """`tokens` are the text's, in the model's numbers."""
        in_context, unknown, _ = surprisal(self.counts, tokens, self.order, KNESER_NEY)
        alone = surprisal(self.counts, tokens, 1, KNESER_NEY).bits
        spelled, per_letter = np.zeros((2, len(tokens)))
        spelled[unknown], per_letter[unknown] = self.spelling.bits(text.where(unknown).spelled())
        spelled[unknown] -= math.log2(self.counts.vocabulary_size)
        return Costs(in_context + spelled, alone + spelled, per_letter)
