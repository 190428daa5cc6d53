from random import Random
from statistics import mean
from string import ascii_lowercase

import pytest

from corpus_engine import Estimator, lab
from corpus_engine.library.shelves import Library
from tests.corpus_engine.helpers import trained

CHAT = [document.text for document in Library().read("lighthouse").documents]
UNSEEN = CHAT[::8]


@pytest.fixture(scope="module")
def model():
    return trained([text for place, text in enumerate(CHAT) if place % 8])


def rank(model, text, **options):
    return lab.explain(model, text, **options).stranger_than


@pytest.mark.parametrize(
    "text", ["The seagull is on the qqqq.", "the of and to", "quantum blockchain synergy"]
)
@pytest.mark.parametrize("documents", [CHAT, " ".join(CHAT)], ids=["messages", "one document"])
def test_nonsense_is_strange_and_sense_is_not(text, documents):
    model = trained(documents)
    assert rank(model, text) > 0.8
    assert rank(model, "The seagull is in the lamp room.") < 0.1


def test_short_and_long_messages_are_each_about_as_strange_as_their_peers(model):
    by_length = sorted(UNSEEN, key=lambda text: len(text.split()))
    for third in (by_length[:35], by_length[-35:]):
        assert 0.35 < mean(rank(model, text) for text in third) < 0.65


def test_a_message_is_more_ordinary_than_itself_shuffled_or_garbled(model):
    random, shuffled, garbled = Random(0), [], []
    for words in (words for words in map(str.split, UNSEEN) if len(words) >= 5):
        real = rank(model, " ".join(words))
        shuffled.append(real < rank(model, " ".join(random.sample(words, len(words)))))
        words[random.randrange(len(words))] = "".join(random.choices(ascii_lowercase, k=5))
        garbled.append(real < rank(model, " ".join(words)))
    assert min(mean(shuffled), mean(garbled)) >= 0.9


@pytest.mark.parametrize("smoothing", ["none", "laplace", "good-turing", "mixture"])
def test_the_estimator_does_not_sway_it(model, smoothing):
    text = "The seagull is on the qqqq."
    assert rank(model, text, estimator=Estimator(smoothing), order=1) == rank(model, text)


def test_it_takes_fifty_sentences_and_empty_documents_are_no_peers():
    lines = [f"line {number}" for number in range(50)]
    assert rank(trained(lines[1:] + [""] * 60), "line line") is None
    assert rank(trained(lines + [""] * 60), "line line") is not None


def test_forgetting_equals_a_fresh_build():
    model, text = trained(["qqqq qqqqq seagul seagul"] * 9), "The seagul is on the qqqqqq."
    model.learn(CHAT)
    before = lab.explain(model, text)
    model.forget(range(9))
    assert lab.explain(model, text) == lab.explain(trained(CHAT), text) != before
