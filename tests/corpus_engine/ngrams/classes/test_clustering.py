import math
from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from corpus_engine import Model
from corpus_engine.ngrams.classes import exchange, sample
from corpus_engine.text.stream import END, MARKERS, START, UNKNOWN

PARTS = [part.split() for part in ("the a my", "cat dog hen fox", "sees likes", "me you us")]


def sentences(count, seed=0):
    random = Random(seed)
    return [" ".join(map(random.choice, PARTS)) for _ in range(count)]


def model_of(texts):
    model = Model()
    model.learn(texts)
    return model


def classes_of(model, size):
    with model.open() as state:
        words = state.corpus.words_in_use()
        tokens = state.corpus.vocabulary.numbers(words, add=False)
        return dict(zip(words, state.classes(size).of(tokens).tolist(), strict=True))


def held(model):
    with model.open() as state:
        return state.classes(4)


def test_parts_of_speech_gather():
    classes = classes_of(model_of(sentences(200)), 4)
    found = sorted(sorted({classes[word] for word in part}) for part in PARTS)
    assert found == [[3], [4], [5], [6]]


def test_no_single_move_would_make_the_text_likelier(monkeypatch):
    monkeypatch.setattr(exchange, "_SETTLED", 0)
    random = Random(1)
    lines = [[START, *random.choices(range(MARKERS, 15), k=5), END] for _ in range(60)]
    tokens = np.concatenate(lines, dtype=np.int32)

    def likelihood(classes):
        text = classes[tokens].tolist()
        pairs, singles = (
            sum(n * math.log(n) for n in Counter(items).values())
            for items in (pairwise(text), text)
        )
        return pairs - 2 * singles

    found = exchange.exchange(tokens, 15, 3)
    for word in range(MARKERS, 15):
        for other in range(MARKERS, MARKERS + 3):
            moved = np.where(np.arange(15) == word, other, found)
            assert likelihood(moved) <= likelihood(found) + 1e-9


@pytest.mark.parametrize("size", [1, 3, 500])
@pytest.mark.parametrize("texts", [["one"], ["one one one one"], sentences(30)])
def test_every_word_has_a_class_and_markers_keep_theirs(texts, size):
    with model_of(texts).open() as state:
        found = state.classes(size).of(np.arange(100, dtype=np.int32))
    assert found[:UNKNOWN].tolist() == [START, END]
    assert set(found[UNKNOWN:]) <= set(range(MARKERS, MARKERS + size))


def test_forgetting_equals_a_fresh_build():
    model = Model()
    gone = model.learn(["us you me likes sees fox hen dog cat secret"] * 5)
    model.learn(sentences(40))
    classes_of(model, 7)
    model.forget(gone)
    assert classes_of(model, 7) == classes_of(model_of(sentences(40)), 7)


def test_classes_lag_behind_learning_yet_depend_only_on_the_text():
    texts, model, seen = [f"{line} w{n}" for n, line in enumerate(sentences(128))], Model(), []
    model.learn(texts[:64])
    for count in range(64, 128):
        assert classes_of(model, 4) == classes_of(model_of(texts[:count]), 4)
        seen.append(held(model))
        model.learn(texts[count])
    assert len(set(map(id, seen))) == 8


def test_the_sample_is_bounded_and_spread_out(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_SENTENCES", 10)
    with model_of([f"w{n}" for n in range(64)]).open() as state:
        assert state.sample().spelled() == [f"w{n}" for n in range(6, 64, 7)]
        monkeypatch.setattr(sample, "_MOST_TOKENS", 7)
        assert state.sample().spelled() == ["w6", "w13"]
