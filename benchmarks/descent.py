"""Minimising the log loss of attribution with Adam, for benchmarks.fitting."""

from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy, embedding
from torch.nn.utils.rnn import pad_sequence

from corpus_engine.authors.attention import HEADS, TRAITS, Attention
from corpus_engine.authors.features import GROUPS
from corpus_engine.authors.long.layer import LAYER_INPUTS
from corpus_engine.authors.scoring import TEXT_INPUTS
from corpus_engine.authors.weights import Weights

ATTENTION_UNITS, UNITS = 32, 32
RATE, BATCHES_A_STEP, ATTENTION_STEPS = 0.006, 6, 14_000
# Penalties on the squares of standardised weights.
PENALTY, GATE_PENALTY, HIDDEN_PENALTY, ATTENTION_PENALTY = 0.0025, 0.015, 0.0001, 0.0005
# Each of the layer's inputs sums up a whole model, so it is let count for many measures.
LAYER_SCALE = 4
# Stands for the spread of the heads' sums while the heads are still being fitted.
HEAD_SPREAD = 3


class Example(NamedTuple):
    """A text's inputs and gates by author. To fit the attention it needs its n-grams too."""

    inputs: np.ndarray
    gates: np.ndarray
    truth: int
    #: By n-gram. The measures are bytes, to fit in memory, and `scale` makes them inputs.
    traits: np.ndarray = ()
    groups: np.ndarray = ()
    measures: np.ndarray = ()
    scale: float = 0


def batches_of(examples, size):
    """Texts in a batch have as many authors and about as many n-grams, so little is padding."""
    ordered = Random(0).sample(examples, len(examples))
    ordered.sort(key=lambda item: (len(item.gates), len(item.groups)))
    runs = [list(run) for _, run in groupby(ordered, lambda item: len(item.gates))]
    return [run[at : at + size] for run in runs for at in range(0, len(run), size)]


def stacked(arrays):
    return pad_sequence(list(map(torch.from_numpy, arrays)), batch_first=True)


def drawn(deviation, *shape):
    return (torch.randn(shape) * deviation).requires_grad_()


def squares(*tables):
    return sum(table.square().sum() for table in tables) / 2


class Scorer:
    """`Evidence.scores`, on standardised inputs and gates."""

    def __init__(self, examples, head_spread=None):
        inputs = torch.tensor(np.array([item.inputs[item.truth] for item in examples]))
        gates = torch.tensor(np.array([item.gates[item.truth, 1:] for item in examples]))
        self.spread = inputs.std(dim=0) + 1e-3
        self.spread[TEXT_INPUTS:][:LAYER_INPUTS] /= LAYER_SCALE
        if head_spread:
            self.spread[:TEXT_INPUTS] = head_spread
        self.standardise = torch.diag(1 / torch.cat([torch.ones(1), gates.std(dim=0).clamp(0.1)]))
        self.standardise[0, 1:] = -gates.mean(dim=0) * self.standardise.diagonal()[1:]
        self.tables = (
            drawn(0, len(self.spread), len(self.standardise)),
            drawn(0.02, TEXT_INPUTS, UNITS),
            drawn(0, len(self.standardise), UNITS),
            drawn(0.1, UNITS),
        )

    def loss(self, batch, from_heads=0):
        linear, hidden, hidden_gates, output = self.tables
        inputs, gates, truths = (torch.tensor(np.array(x)) for x in [*zip(*batch, strict=True)][:3])
        inputs, gates = (inputs + from_heads) / self.spread, gates @ self.standardise
        units = torch.tanh(inputs[..., :TEXT_INPUTS] @ hidden + gates @ hidden_gates)
        scores = (inputs @ linear * gates).sum(dim=2) + units @ output
        return cross_entropy(scores, truths, reduction="sum")

    def penalty(self):
        linear, *rest = self.tables
        gated = PENALTY * squares(linear[:, 0]) + GATE_PENALTY * squares(linear[:, 1:])
        return gated + HIDDEN_PENALTY * squares(*rest)

    def weights(self):
        linear, hidden, hidden_gates, output = (table.detach() for table in self.tables)
        linear, hidden = (
            self.standardise @ linear.T / self.spread,
            hidden.T / self.spread[:TEXT_INPUTS],
        )
        tables = linear, hidden, (self.standardise @ hidden_gates).T, output
        return Weights(*(table.numpy() for table in tables), None, None)


def descend(tables, loss, penalty, batches, steps):
    random, adam = Random(0), torch.optim.Adam(tables, RATE, betas=(0.9, 0.99))
    texts = BATCHES_A_STEP * max(map(len, batches))
    for step in range(steps):
        adam.param_groups[0]["lr"] = RATE * (1 - step / steps)
        adam.zero_grad()
        (sum(map(loss, random.choices(batches, k=BATCHES_A_STEP))) / texts + penalty()).backward()
        adam.step()


def fit_scores(examples, penalty_factor, steps):
    torch.manual_seed(0)
    scorer, batches = Scorer(examples), batches_of(examples, 64)
    descend(scorer.tables, scorer.loss, lambda: penalty_factor * scorer.penalty(), batches, steps)
    return scorer.weights()


def fit_attention(examples):
    """Fit it together with a scorer, which is then dropped."""
    torch.manual_seed(0)
    scorer = Scorer(examples, HEAD_SPREAD)
    sample = stacked([np.concatenate([item.traits for item in examples[::100]])])[0].float()
    mean, spread = sample.mean(dim=0), sample.std(dim=0) + 0.05
    by_trait, by_group = drawn(0.2, TRAITS, ATTENTION_UNITS), drawn(0.5, GROUPS, ATTENTION_UNITS)
    heads = drawn(0.15, ATTENTION_UNITS, HEADS)

    def attention():
        unscaled = by_trait / spread[:, None]
        return Attention(unscaled, by_group - mean @ unscaled, heads)

    def loss(batch):
        inputs, _, _, traits, groups, measures, scales = zip(*batch, strict=True)
        now = attention()
        units = stacked(traits).float() @ now.traits + embedding(stacked(groups), now.groups)
        weights = (1 + torch.tanh(torch.relu(units) @ heads)) / 2
        sums = torch.einsum("tnh,tnma->tahm", weights, stacked(measures).float()).flatten(2)
        sums = torch.nn.functional.pad(sums, (0, inputs[0].shape[1] - TEXT_INPUTS))
        return scorer.loss(batch, sums * torch.tensor(scales)[:, None, None])

    def penalty():
        own = squares(by_trait, 2 * heads) + squares(by_group) / 10
        return scorer.penalty() + ATTENTION_PENALTY * own

    tables = (by_trait, by_group, heads, *scorer.tables)
    descend(tables, loss, penalty, batches_of(examples, 16), ATTENTION_STEPS)
    return Attention(*(table.detach().numpy() for table in attention()))
