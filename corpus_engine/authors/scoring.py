"""From a text's measures to probabilities, with the weights that benchmarks/fitting.py finds."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from corpus_engine.arrays import Floats
from corpus_engine.authors.census import Census
from corpus_engine.authors.features import GROUPS
from corpus_engine.authors.holdings import passages_of
from corpus_engine.authors.measures import MEASURES, Usage
from corpus_engine.authors.novelty import NEW_CHARACTERS, novelty_of

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
#: The first rows of a case's inputs are the measures. The priors and the fit of its length follow.
TEXT_INPUTS = GROUPS * MEASURES
#: The last prior, which is the share of passages with the longest memory.
ACTIVITY = -2

_MAX_PASSAGES = 32
# A text of a character or two has too few n-grams for the regression to tell.
_FOREIGN_FROM = 0.25
# Signs of a stranger vary only with the first gates: the text's length and the channel's size.
_TEXT_GATES = 5
# Where each gate is half open.
_LENGTHS, _CHANNEL_PASSAGES, _AUTHOR_SHARE = (50, 1500), (50, 4000), 0.1

_Item = TypeVar("_Item")


class Weights(NamedTuple):
    #: By gate and input.
    linear: Floats
    #: One small hidden layer: by unit and measure, by unit and gate, and by unit.
    hidden: Floats
    hidden_gates: Floats
    output: Floats
    #: By the text's own gates and the signs of a stranger. Above zero is "nobody here".
    strangers: Floats
    #: By the text's own gates, and a constant and its novelty. Above zero is never "sure".
    gibberish: Floats


@cache
def fitted() -> Weights:
    tables = json.loads(WEIGHTS_FILE.read_bytes())
    return Weights(**{name: np.array(rows) for name, rows in tables.items()})


class Case(NamedTuple):
    """One text set against one census, with a column for each author."""

    passages: list[str]
    #: N-grams overlap, so their sums are divided by the square root of the text's length.
    scale: float
    inputs: Floats
    #: Each weight varies with these. All are bounded, so that no size is strange to them.
    gates: Floats
    #: How much of the text nobody has used. See `novelty_of`.
    novelty: Floats

    def scores(self, weights: Weights) -> Floats:
        linear = ((weights.linear @ self.inputs) * self.gates).sum(axis=0)
        units = weights.hidden @ self.inputs[:TEXT_INPUTS] + weights.hidden_gates @ self.gates
        scores: Floats = linear + weights.output @ np.tanh(units)
        return scores

    def slopes(self, weights: Weights, authors: list[int]) -> Floats:
        """Return what a unit of each measure added to these authors' scores, on average.

        Times the measures, they sum to exactly what the text's n-grams did to each score.
        """
        gates, measures = self.gates.take(authors, axis=1), self.inputs[:TEXT_INPUTS, authors]
        rest, moved = weights.hidden_gates @ gates, weights.hidden @ measures
        secants = (np.tanh(rest + moved) - np.tanh(rest)) / np.where(moved, moved, 1)
        slopes: Floats = weights.linear[:, :TEXT_INPUTS].T @ gates
        slopes += weights.hidden.T @ (secants * weights.output[:, None])
        return slopes

    def signs(self, probabilities: Floats) -> Floats:
        """Return what could show that even the likeliest author did not write this, by gate."""
        best = int(probabilities.argmax())
        rest = (1, math.log(probabilities[best]), probabilities[best], 1 / len(probabilities))
        signs = (self.inputs[:, best], self.novelty, self.gates[_TEXT_GATES:, best], rest)
        return np.outer(self.gates[:_TEXT_GATES, 0], np.concatenate(signs))

    def strangeness(self, probabilities: Floats, weights: Weights) -> float:
        return float(np.vdot(weights.strangers, self.signs(probabilities)))

    def oddities(self) -> Floats:
        """Return what could show that this is not the channel's language, by gate.

        No author's inputs are among them, so a familiar "!!" cannot vouch for what it follows.
        """
        return self.gates[:_TEXT_GATES, :1] * np.concatenate(((1,), self.novelty))

    def is_gibberish(self, weights: Weights) -> bool:
        is_foreign = self.novelty[NEW_CHARACTERS] >= _FOREIGN_FROM
        return bool(is_foreign or np.vdot(weights.gibberish, self.oddities()) > 0)


def examine(text: str, census: Census) -> tuple[Case, Iterator[Usage]]:
    """Return a text's case, and each passage's usage. A long text is judged by a spread of it."""
    passages = thinned(passages_of(text), _MAX_PASSAGES)
    length = sum(map(len, passages)) + 2
    own, everyone, scale = census.passages, int(census.passages.sum()), length**-0.5
    inputs = np.zeros((TEXT_INPUTS + len(census.priors) + 2, len(own)))
    novelty = np.zeros((3, GROUPS))
    for passage in passages:
        usage = Usage.of(passage, census)
        inputs[:TEXT_INPUTS] += usage.by_group().reshape(TEXT_INPUTS, -1)
        novelty += novelty_of(usage, everyone)
    inputs[:TEXT_INPUTS] *= scale
    novelty[0] *= scale
    novelty[1:] /= len(passages)
    # Chance alone leaves a quiet author short on most n-grams, the more so the more there are.
    inputs[TEXT_INPUTS] = census.priors[0] / scale
    inputs[TEXT_INPUTS + 1 : -1] = census.priors
    inputs[-1] = np.log1p((math.log(length / len(passages)) - census.log_lengths) ** 2)
    sizes = [length / (length + half) for half in _LENGTHS]
    sizes += [everyone / (everyone + half) for half in _CHANNEL_PASSAGES]
    gates = np.empty((_TEXT_GATES + 2, len(own)))
    gates[:-1].T[:] = 1, *sizes, census.dated
    gates[-1] = own / (own + _AUTHOR_SHARE * everyone)
    # Only the last usage is kept, because each can take megabytes.
    usages = chain((Usage.of(passage, census) for passage in passages[:-1]), [usage])
    return Case(passages, scale, inputs, gates, novelty.ravel()), usages


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities


def thinned(items: Sequence[_Item], most: int) -> list[_Item]:
    kept = min(len(items), most)
    return [items[index * len(items) // kept] for index in range(kept)]
