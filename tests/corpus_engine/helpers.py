from itertools import accumulate
from random import Random
from typing import get_args

from corpus_engine import Estimator, Model, read_paths
from corpus_engine.options import Smoothing

#: Those that take nothing but word n-gram counts.
ESTIMATORS = [Estimator(name) for name in get_args(Smoothing) if name != "mixture"]
SMOOTHED = ESTIMATORS[1:]


def trained(texts, order=3, tokens="chat"):
    model = Model(order, tokens)
    model.learn(texts)
    return model


def zipf(lines, seed=0, words=300):
    """Random lines in which the nth commonest word is n times as rare."""
    random, ranks = Random(seed), range(1, words + 1)
    vocabulary = [f"w{rank}" for rank in ranks]
    totals = list(accumulate(1 / rank for rank in ranks))
    return [
        " ".join(random.choices(vocabulary, cum_weights=totals, k=random.randint(1, 12)))
        for _ in range(lines)
    ]


def udhr(corpora, language):
    [reading] = read_paths([corpora / "udhr" / f"{language}.txt"])
    return trained(reading.documents, tokens="whitespace")
