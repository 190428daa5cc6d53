import numpy as np
import pytest

from corpus_engine import Model
from corpus_engine.library.shelves import Library
from corpus_engine.ngrams.generate.natural import fluency
from tests.corpus_engine.helpers import trained

CHAT = Library().read("lighthouse").documents


@pytest.fixture
def large(monkeypatch):
    """A model whose classes count as slow to make."""
    monkeypatch.setattr(fluency, "_QUICK_TOKENS", 0)
    return trained(CHAT)


def test_a_broken_join_is_more_surprising_than_a_sound_one():
    model = trained(CHAT)
    with model.open() as state:
        class_model = fluency.class_model(state, wait=True)
        sound, broken = (
            class_model.bits(state.corpus.vocabulary.translate(model.encode(text), add=False))
            for text in ("I have been in the ladle.", "I have been in the has.")
        )
    assert np.max(broken) > np.max(sound) + 2


def test_a_babble_that_may_not_wait_has_no_seed_until_the_classes_are_made(large):
    assert large.babble(seed=1, wait=False).seed is None
    large.prepare()
    assert large.babble(seed=1, wait=False) == trained(CHAT).babble(seed=1)
    large.learn("one more message")
    assert large.babble(seed=1, wait=False).seed == 1
    large.forget([0])
    assert large.reply("ladle", seed=1, wait=False).seed is None


def test_classes_are_not_kept_if_text_was_forgotten_while_they_were_made(large, monkeypatch):
    make = fluency.ClassModel.__init__

    def forget_meanwhile(self, sample):
        large.forget([0])
        make(self, sample)

    monkeypatch.setattr(fluency.ClassModel, "__init__", forget_meanwhile)
    large.prepare()
    assert large.babble(wait=False).seed is None


def test_preparing_an_empty_model_is_harmless():
    model = Model()
    model.prepare()
    model.learn("hello there")
    assert model.babble().text == "hello there"
