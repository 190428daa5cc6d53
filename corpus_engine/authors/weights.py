"""The weights that benchmarks/fitting.py finds. They are the same for every channel."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Floats
from corpus_engine.authors.attention import Attention

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Weights(NamedTuple):
    #: By gate and input.
    linear: Floats
    #: One small hidden layer: by unit and measure, by unit and gate, and by unit.
    hidden: Floats
    hidden_gates: Floats
    output: Floats
    #: By the text's own gates and `stranger_features`. Above zero is "nobody here".
    strangers: Floats
    #: By the text's own gates and `gibberish_features`. Above zero is never "sure".
    gibberish: Floats

    def tempered(self, temperature: float) -> "Weights":
        """Return the weights that give scores divided by this."""
        return self._replace(linear=self.linear / temperature, output=self.output / temperature)


@cache
def load_weights(*, long: bool) -> Weights:
    tables = json.loads(WEIGHTS_FILE.read_bytes())["long" if long else "short"]
    return Weights(**{name: np.array(rows) for name, rows in tables.items()})


@cache
def load_attention() -> Attention:
    tables = json.loads(WEIGHTS_FILE.read_bytes())["attention"]
    return Attention(**{name: np.array(rows, np.float32) for name, rows in tables.items()})
