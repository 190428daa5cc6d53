"""The entropy of a text's own n-grams: unpadded and unsmoothed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from corpus_engine.arrays import Ids
from corpus_engine.errors import TooLittleTextError
from corpus_engine.ngrams.counts.table import CountTable
from corpus_engine.ngrams.counts.trie import Trie
from corpus_engine.ngrams.model import Model
from corpus_engine.progress import Meter
from corpus_engine.results import OwnWords
from corpus_engine.text.tokenizer import stemmed
from corpus_engine.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Entropy:
    """H(w1 … wn) and H(wn | w1 … wn−1), in bits."""

    text: str
    stem: int | None
    order: int
    joint: float
    conditional: float
    tokens: int
    method: OwnWords


def entropy(
    model: Model,
    name: str = "",
    *,
    order: int | None = None,
    stems: Sequence[int] = (),
    meter: Meter | None = None,
) -> list[Entropy]:
    """Measure every order up to this one: for whole tokens, then for each length of stem."""
    highest, meter = model.resolve(order), meter or Meter()
    variants = [model.tokenization, *(replace(model.tokenization, stem=stem) for stem in stems)]
    with model.open() as state:
        text = state.corpus.as_one_sentence(spaced=model.tokenization.kind == "chars")
    size = len(text.tokens) - 2
    if size < highest:
        raise TooLittleTextError(f"Order {highest} takes at least {highest} tokens. Use more text.")
    results = []
    meter.start(len(variants))
    for variant in meter.track(dict.fromkeys(variants)):
        tokens = Vocabulary().translate(stemmed(text, variant.stem), add=True)[1:-1]
        for n, (joint, contexts) in enumerate(_joint_bits(tokens, highest), 1):
            conditional = max(0.0, joint - contexts)
            how = f"unsmoothed · {model.tokenization}"
            results.append(Entropy(name, variant.stem, n, joint, conditional, size, how))
    return results


def distinct_names(names: list[str]) -> list[str]:
    """Number the texts if any two share a name."""
    repeated = len(set(names)) < len(names)
    return [f"{place}: {name}" if repeated else name for place, name in enumerate(names, 1)]


def _joint_bits(tokens: Ids, order: int) -> list[list[float]]:
    """Return the entropy of each order's n-grams, and of their contexts."""
    trie, tables = Trie(order), [CountTable() for _ in range(order)]
    for _, path in trie.read(tokens):
        sizes = pairwise([1, *map(len, trie.levels)])
        for table, ngrams, size in zip(tables, path, sizes, strict=True):
            table.reserve(*size)
            table.add(ngrams, np.arange(len(ngrams.nodes)), +1)
    return [[_bits(table.counts), _bits(table.followers["total"])] for table in tables]


def _bits(counts: Ids) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(0 - (shares * np.log2(shares)).sum())
