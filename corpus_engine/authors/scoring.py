"""From a text's measures to probabilities."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Floats
from corpus_engine.authors.attention import HEADS, Attention
from corpus_engine.authors.features import GROUPS, HashedNGrams, features_of, hash_ngrams
from corpus_engine.authors.long.layer import LAYER_INPUTS, Layer
from corpus_engine.authors.measures import MEASURES, Singles, Usage
from corpus_engine.authors.results import Method
from corpus_engine.authors.stats import AuthorStats
from corpus_engine.authors.store import passages_of
from corpus_engine.authors.weights import Weights
from corpus_engine.text.patterns import UNSPACED_LETTER

#: The rows of `Evidence.inputs` start with each head's measures, and go on with the layer's
#: inputs and the priors.
TEXT_INPUTS = HEADS * MEASURES
_PRIORS = TEXT_INPUTS + LAYER_INPUTS
#: The last prior, which is the share of recent passages at the slowest decay.
ACTIVITY = -2
#: The last row: how far the text's length is from the author's usual.
LENGTH_MISFIT = -1

# In characters. Past the last, more text makes the evidence steadier but no stronger.
_LONG_FROM, _MOST_TELLING = 500, 32_000
_BLOCK_PASSAGES = 4
# The SVM makes better use of longer runs of characters, and they are most of the cost of counting.
_CHARACTERS_BESIDE_LAYER = 2
# Where in `unfamiliarity` the share of unseen single characters is.
_NEW_CHARACTERS = GROUPS
# This share of unseen characters is gibberish outright: a tiny text is too little to regress on.
_FOREIGN_FROM = 0.25
# The tests for a stranger and for gibberish vary only with this many of the first gates.
_TEXT_GATES = 6
# Where each gate is half open. Short texts and long ones have their own lengths.
_LENGTHS, _CHANNEL_PASSAGES, _AUTHOR_SHARE = ((50, 500), (1500, 10_000)), (50, 4000), 0.1


class Block(NamedTuple):
    """A few passages of a question, which are read together."""

    text: str
    hashed: HashedNGrams
    usage: Usage
    #: By n-gram and head.
    attention: Singles
    #: Of the question's characters.
    share: float


class Evidence(NamedTuple):
    """What the scores of one text are worked out from, with a column for each author."""

    passages: int
    #: N-grams overlap, so their sums are divided by the square root of the text's length.
    scale: float
    inputs: Floats
    #: Each weight varies with these: a constant, the text's length twice, the channel's size twice,
    #: the text's share of unspaced script, the channel's dated share and the author's share. All
    #: are from 0 to 1, so they never extrapolate.
    gates: Floats
    #: How much of the text nobody has used. The rows of `Usage.unfamiliarity`, end to end.
    unfamiliarity: Floats

    def scores(self, weights: Weights) -> Floats:
        linear = ((weights.linear @ self.inputs) * self.gates).sum(axis=0)
        units = weights.hidden @ self.inputs[:TEXT_INPUTS] + weights.hidden_gates @ self.gates
        scores: Floats = linear + weights.output @ np.tanh(units)
        return scores

    def slopes(self, weights: Weights, authors: list[int]) -> Floats:
        """Return what a unit of each input added to these authors' scores, on average.

        Times the measures, they sum to exactly what the text's n-grams did to each score.
        """
        gates, measures = self.gates.take(authors, axis=1), self.inputs[:TEXT_INPUTS, authors]
        rest, moved = weights.hidden_gates @ gates, weights.hidden @ measures
        secants = (np.tanh(rest + moved) - np.tanh(rest)) / np.where(moved, moved, 1)
        slopes: Floats = weights.linear.T @ gates
        slopes[:TEXT_INPUTS] += weights.hidden.T @ (secants * weights.output[:, None])
        return slopes

    def stranger_features(self, probabilities: Floats) -> Floats:
        """Return what could show that even the likeliest author did not write this, by gate."""
        best = int(probabilities.argmax())
        rest = (1, math.log(probabilities[best]), probabilities[best], 1 / len(probabilities))
        parts = (self.inputs[:, best], self.unfamiliarity, self.gates[_TEXT_GATES:, best], rest)
        return np.outer(self.gates[:_TEXT_GATES, 0], np.concatenate(parts))

    def stranger_score(self, probabilities: Floats, weights: Weights) -> float:
        return float(np.vdot(weights.strangers, self.stranger_features(probabilities)))

    def gibberish_features(self) -> Floats:
        """Return what could show that this is not the channel's language, by gate.

        No author's inputs are among them, so a familiar "!!" cannot vouch for what it follows.
        """
        return self.gates[:_TEXT_GATES, :1] * np.concatenate(((1,), self.unfamiliarity))

    def is_gibberish(self, weights: Weights) -> bool:
        is_foreign = self.unfamiliarity[_NEW_CHARACTERS] >= _FOREIGN_FROM
        return bool(is_foreign or np.vdot(weights.gibberish, self.gibberish_features()) > 0)


def needs_layer(text: str, method: Method = "style") -> bool:
    """Whether a text is long, and so judged with the `Layer`, which may take seconds to fit."""
    return method == "style" and len(text) >= _LONG_FROM


def gather_evidence(
    text: str, stats: AuthorStats, layer: Layer | None, attention: Attention
) -> tuple[Evidence, Iterator[Block]]:
    """Return a text's evidence, and its blocks. A long text needs the layer."""
    passages = passages_of(text)
    size = math.ceil(len(passages) / math.ceil(len(passages) / _BLOCK_PASSAGES))
    texts = [" ".join(passages[at : at + size]) for at in range(0, len(passages), size)]
    total = sum(map(len, texts)) + 2
    length = min(total, _MOST_TELLING)
    own, everyone, scale = stats.passages, int(stats.passages.sum()), length**0.5 / total
    inputs = np.zeros((_PRIORS + len(stats.priors) + 2, len(own)))
    unfamiliarity = np.zeros((3, GROUPS))

    def block_of(text: str) -> Block:
        hashed = hash_ngrams([text])
        features = features_of(hashed, _CHARACTERS_BESIDE_LAYER) if layer else features_of(hashed)
        usage = Usage.of(features, stats)
        return Block(text, hashed, usage, attention.weigh(hashed, usage), len(text) / total)

    for block in map(block_of, texts):
        sums = block.attention.T @ block.usage.measures().reshape(len(block.attention), -1)
        inputs[:TEXT_INPUTS] += sums.reshape(TEXT_INPUTS, -1) * scale
        unfamiliarity += block.usage.unfamiliarity()
        if layer:
            inputs[TEXT_INPUTS:_PRIORS] += layer.inputs(block.hashed, stats.names) * block.share
    unfamiliarity[0] *= scale
    unfamiliarity[1:] /= len(texts)
    # Chance alone leaves a quiet author short on most n-grams, the more so the more there are.
    inputs[_PRIORS] = stats.priors[0] * length**0.5
    inputs[_PRIORS + 1 : LENGTH_MISFIT] = stats.priors
    inputs[LENGTH_MISFIT] = np.log1p((math.log(total / len(passages)) - stats.log_lengths) ** 2)
    sizes = [length / (length + half) for half in _LENGTHS[bool(layer)]]
    sizes += [everyone / (everyone + half) for half in _CHANNEL_PASSAGES]
    unspaced = len(UNSPACED_LETTER.findall(passages[0])) / max(len(passages[0]), 1)
    gates = np.empty((_TEXT_GATES + 2, len(own)))
    gates[:-1].T[:] = 1, *sizes, unspaced, stats.dated
    gates[-1] = own / (own + _AUTHOR_SHARE * everyone)
    # Only the last block is kept, because each can take megabytes.
    blocks = chain(map(block_of, texts[:-1]), [block])
    return Evidence(len(passages), scale, inputs, gates, unfamiliarity.ravel()), blocks


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities
