import math

import pytest

from corpus_engine import Document
from corpus_engine.authors.attention import traits_of
from corpus_engine.authors.features import features_of, hash_ngrams
from corpus_engine.authors.measures import PROFILE_COLUMNS, Usage
from corpus_engine.authors.stats import AuthorStats
from corpus_engine.authors.store import PassageStore
from corpus_engine.authors.weights import load_attention

MESSAGES = [("@Bo hi", "ann"), ("hi, Al", "bo"), ("oh", "bo")]


def read(text, messages=MESSAGES):
    store, hashed = PassageStore(), hash_ngrams([text])
    store.add([Document(*message) for message in messages])
    return hashed, Usage.of(features_of(hashed), AuthorStats(store))


def test_an_n_gram_is_described_by_its_first_character_its_last_and_their_mean():
    hashed, usage = read("@Bo hi 5")
    features, traits = usage.features, traits_of(hashed, usage)
    # "Bo h", which one of the three passages holds.
    [row] = traits[(features.firsts == 2) & (features.lasts == 5) & (features.groups == 3)]
    assert row[PROFILE_COLUMNS + 1] == pytest.approx(1 / 3, abs=0.01)
    capital, digit, space, mark, character, word, first, mention, _ = (
        row[PROFILE_COLUMNS + 2 :].reshape(-1, 3).tolist()
    )
    assert (capital, space) == ([1, 0, 0.25], [0, 0, 0.25])
    assert digit == mark == [0, 0, 0]
    assert first == mention == [1, 0, 0.5]
    assert character[:2] == pytest.approx([math.log(1 + 1), math.log(1 + 3)])
    assert word[:2] == pytest.approx([math.log(1 + 1), math.log(1 + 2)])


def test_it_is_the_same_in_any_alphabet():
    greek = str.maketrans("BAohil", "ΒΑοηιλ")
    translated = [(text.translate(greek), name) for text, name in MESSAGES]
    weights = load_attention().weigh(*read("oh hi Bo"))
    assert weights.std() > 0.1
    assert load_attention().weigh(*read("oh hi Bo".translate(greek), translated)) == pytest.approx(
        weights
    )
