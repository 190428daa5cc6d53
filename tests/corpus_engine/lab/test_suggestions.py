import pytest

from corpus_engine import lab
from corpus_engine.library.shelves import Library
from tests.corpus_engine.helpers import trained

CHAT = [document.text for document in Library().read("lighthouse").documents]


@pytest.fixture(scope="module")
def model():
    return trained(CHAT)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("The seagul has my ladel.", {"seagul": "seagull", "ladel": "ladle"}),
        ("Teh seagull is in the kitchwn", {"Teh": "The", "kitchwn": "kitchen"}),
        ("I dont know where the ladxle is", {"dont": "don't", "ladxle": "ladle"}),
        ("The seagull is on the qqqq.", {}),
        ("The Seagull has two kitchens and a xylophone.", {}),
    ],
)
def test_slips_are_mended_and_other_new_words_are_left(model, text, meant):
    assert lab.explain(model, text).suggestions == meant


def test_the_context_chooses_in_any_alphabet():
    model = trained(["мой серый кот спит", "там синий кит плывёт"] * 30)
    assert lab.explain(model, "мой серый кт спит").suggestions == {}
    assert lab.explain(model, "мой серый кыт спит").suggestions == {"кыт": "кот"}
    assert lab.explain(model, "там синий кыт плывёт").suggestions == {"кыт": "кит"}


def test_a_known_word_can_be_a_slip():
    model = trained([*CHAT, *["a letter from home", "fill the form in"] * 200])
    assert lab.explain(model, "a letter form home").suggestions == {"form": "from"}


def test_a_word_that_was_forgotten_or_used_once_is_never_suggested():
    model, text = trained([*CHAT, "the password is swordfish"]), "the password is swordfihs"
    ids = model.learn(["the password is swordfish"] * 5)
    assert lab.explain(model, text).suggestions == {"swordfihs": "swordfish"}
    model.forget(ids)
    assert lab.explain(model, text).suggestions == {}


def test_few_real_messages_get_one(model):
    assert sum(bool(lab.explain(model, text).suggestions) for text in CHAT[::8]) <= 5
