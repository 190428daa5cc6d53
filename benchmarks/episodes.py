"""What the engine sees of each attribution problem, in the forms that the weights are fitted to."""

from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.descent import Example
from benchmarks.problems import garbled
from corpus_engine.authors.attention import HEADS, TRAITS, Attention, traits_of
from corpus_engine.authors.counter import PLAIN
from corpus_engine.authors.features import GROUPS
from corpus_engine.authors.holdout import thinned
from corpus_engine.authors.long.layer import Layer
from corpus_engine.authors.scoring import TEXT_INPUTS, gather_evidence, needs_layer
from corpus_engine.authors.stats import AuthorStats
from corpus_engine.authors.store import PassageStore

# A tiny problem counts as if it had this many texts, or a new channel would count for nothing.
LEAST_SIZE = 40
# The attention is fitted to this many of a problem's texts times its authors, at most.
ATTENTION_CELLS = 800
_UNFITTED = Attention(*map(np.zeros, ((TRAITS, 1), (GROUPS, 1), (1, HEADS))))


class Episode(NamedTuple):
    """One model's evidence: members' texts with their authors' columns, and strangers' texts."""

    members: list
    truths: np.ndarray
    strangers: list
    #: Members' texts with their letters drawn at random.
    gibberish: list
    #: What it was made from, and whether its texts are long.
    source: str
    long: bool

    def examples(self):
        pairs = zip(self.members, self.truths, strict=True)
        return repeated([example_of(*pair) for pair in pairs])


def repeated(examples):
    return examples * max(1, LEAST_SIZE // max(len(examples), 1))


def example_of(evidence, truth):
    return Example(evidence.inputs.T.astype(np.float32), evidence.gates.T.astype(np.float32), truth)


def counted(problem):
    """Return the statistics of its training part, each author's column, and their tests."""
    store = PassageStore()
    store.add(problem.train)
    stats = AuthorStats(store)
    columns = {name: column for column, name in enumerate(stats.names)}
    return stats, columns, thinned([d for d in problem.test if d.author in columns], problem.size)


def ngram_examples(problem):
    """Return some short texts with their n-grams, less those that nobody has used."""
    (stats, columns, test), examples = counted(problem), []
    short = [item for item in test if not needs_layer(item.text)]
    for item in thinned(short, ATTENTION_CELLS // len(columns)):
        evidence, [(_, hashed, usage, *_)] = gather_evidence(item.text, stats, None, _UNFITTED)
        evidence.inputs[:TEXT_INPUTS], used = 0, usage.profiles[:, PLAIN] > 0
        example = example_of(evidence, columns[item.author])._replace(
            traits=traits_of(hashed, usage)[used].astype(np.float16),
            groups=usage.features.groups[used],
            measures=np.rint(usage.measures()[used] * 127).astype(np.int8),
            scale=evidence.scale / 127,
        )
        examples.append(example)
    return examples


def episodes_from(problem, attention):
    """Yield an episode of the short texts and one of the long, where there are a few."""
    stats, columns, test = counted(problem)
    others = thinned([d for d in problem.others if d.author not in columns], problem.size // 2)
    random, layer = Random(len(problem.train)), cache(lambda: Layer(problem.train))
    noise = [garbled(item, random) for item in thinned(test, len(others) // 3)]
    noise = [item for item in noise if sum(map(str.isalpha, item.text)) >= 4]

    def evidence(item):
        return gather_evidence(item.text, stats, layer() if long else None, attention)[0]

    for long in (False, True):
        parts = [[d for d in part if needs_layer(d.text) == long] for part in (test, others, noise)]
        if len(parts[0]) > len(test) // 10:
            members, *rest = (list(map(evidence, part)) for part in parts)
            truths = np.array([columns[item.author] for item in parts[0]])
            yield Episode(members, truths, *rest, problem.source, long)
