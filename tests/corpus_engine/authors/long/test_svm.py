import numpy as np
import pytest

from corpus_engine.authors.features import hash_ngrams
from corpus_engine.authors.long import svm
from corpus_engine.authors.long.svm import LinearSVM

ROWS = ["the cat sat", "the cat ran", "a dog sat", "a dog ran", "a dog, a dog", "an owl", "an owl!"]
AUTHORS = np.array([0, 0, 1, 1, 1, 2, 2], np.int32)


def test_it_minimises_the_squared_hinge_loss(monkeypatch):
    monkeypatch.setattr(svm, "_EPOCHS", 200)
    fitted = LinearSVM(ROWS, AUTHORS)
    vectors = np.zeros((len(ROWS), len(fitted._tf_idf)))
    for vector, row in zip(vectors, ROWS, strict=True):
        _, columns, values = fitted._tf_idf.vectors(hash_ngrams([row]))
        vector[columns] = values
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    signs, costs = 2 * np.eye(3)[AUTHORS] - 1, 7 / 3 / np.bincount(AUTHORS)[AUTHORS, None]
    shortfalls = np.maximum(0, 1 - signs * (vectors @ fitted._weights))
    gradient = fitted._weights - 2 * vectors.T @ (costs * signs * shortfalls)
    assert gradient == pytest.approx(0, abs=1e-4)


def test_the_terms_add_up_to_the_margin():
    fitted, text = LinearSVM(ROWS, AUTHORS), hash_ngrams(["a dog saw a dog and a zebra"])
    margins, slopes = fitted.margins(text), np.array([-2.0, 3.0, 0.0])
    assert margins.argmax() == 1
    assert fitted.terms(text, slopes).sum() == pytest.approx(margins @ slopes, rel=1e-4)
