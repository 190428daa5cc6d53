"""How far a long text's odds can be trusted among these particular authors.

Colleagues who share their subjects are told apart by what each happened to write about, which does
not last. So each author's texts are split by subject, and one half is attributed from the other.
"""

import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpus_engine.arrays import Floats
from corpus_engine.authors.features import hash_ngrams
from corpus_engine.authors.holdout import shuffled, thinned
from corpus_engine.authors.long.layer import MAX_AUTHORS, Layer
from corpus_engine.authors.long.svm import TfIdf
from corpus_engine.authors.scoring import gather_evidence, softmax
from corpus_engine.authors.stats import AuthorStats
from corpus_engine.authors.store import PassageStore, pieces_of
from corpus_engine.authors.weights import load_attention, load_weights
from corpus_engine.document import Document

_SHORTEST, _LONGEST = 1500, 4000
_MOST_TEXTS, _MOST_TESTS = 800, 150
_TEMPERATURES = np.geomspace(1, 4, 41)
# Of the prior on a temperature's logarithm, which keeps a few tests from moving it far.
_DEVIATION = 0.25


class LongModel(NamedTuple):
    layer: Layer
    #: Scores are divided by it.
    temperature: float


class LazyLongModel:
    """Fits once, when it is first asked, under a lock of its own so that the model stays free."""

    def __init__(self, documents: list[Document]) -> None:
        self._documents, self._lock = documents, threading.Lock()
        self._fitted: LongModel | None = None

    @property
    def nbytes(self) -> int:
        return self._fitted.layer.nbytes if self._fitted else 0

    def get(self) -> LongModel:
        with self._lock:
            if not self._fitted:
                self._fitted = LongModel(Layer(self._documents), temperature_of(self._documents))
                self._documents = []
            return self._fitted


def temperature_of(documents: Sequence[Document]) -> float:
    """Return the likeliest temperature. It is at least 1: one work's halves are too easy a test."""
    texts = _texts_by_author(documents)
    if len(texts) < 2:
        return 1
    tf_idf = TfIdf([text for own in texts.values() for text in own])
    known: list[Document] = []
    tests: list[Document] = []
    for name, own in texts.items():
        ordered = [Document(own[at], name) for at in np.argsort(_subjects(tf_idf, own))]
        known += ordered[len(own) // 2 :]
        tests += ordered[: len(own) // 2]
    store, tests = PassageStore(), thinned(tests, _MOST_TESTS)
    store.add(known)
    stats, layer, costs = AuthorStats(store), Layer(known), np.log(_TEMPERATURES) ** 2
    costs /= 2 * _DEVIATION**2
    for test in tests:
        evidence, _ = gather_evidence(test.text, stats, layer, load_attention())
        odds = softmax(evidence.scores(load_weights(long=True)) / _TEMPERATURES[:, None])
        costs -= np.log(odds[:, stats.names.index(test.author or "")] + 1e-9)
    return float(_TEMPERATURES[costs.argmin()])


def _texts_by_author(documents: Sequence[Document]) -> dict[str, list[str]]:
    """Return a sample of texts of a like length: long documents cut, and short ones joined."""
    texts, unfinished = defaultdict[str, list[str]](list), defaultdict[str, str](str)
    for document in shuffled(documents):
        name = document.author or ""
        for piece in pieces_of(document.text, _LONGEST):
            unfinished[name] += f" {piece}"
            if len(unfinished[name]) >= _SHORTEST:
                texts[name].append(unfinished.pop(name))
    names = sorted(texts, key=lambda name: (-len(texts[name]), name))[:MAX_AUTHORS]
    return {name: thinned(texts[name], _MOST_TEXTS // max(len(names), 10)) for name in names}


def _subjects(tf_idf: TfIdf, texts: list[str]) -> Floats:
    """Return where each text lies along their first principal component."""
    sizes, columns, values = tf_idf.vectors(hash_ngrams(texts))
    vectors = np.zeros((len(texts), len(tf_idf)), np.float32)
    vectors[np.repeat(np.arange(len(texts)), sizes), columns] = values
    vectors -= vectors.mean(axis=0)
    component: Floats = np.linalg.eigh((vectors @ vectors.T).astype(np.float64))[1][:, -1]
    # Its sign is arbitrary, and differs between builds of LAPACK.
    return component if component[0] > 0 else -component
