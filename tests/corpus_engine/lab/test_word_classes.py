from itertools import product

import pytest

from corpus_engine import EngineError, lab
from tests.corpus_engine.helpers import trained

NAMES, DAYS = ["Ann", "Bob", "Cy"], ["Monday", "Tuesday", "Friday", "Sunday"]
DIARY = [f"{name} comes on {day}" for name, day in product(NAMES, DAYS)] * 4


def test_names_and_days_gather_with_the_commonest_first():
    result = lab.classes(trained(["Cy comes on Friday"] * 16 + DIARY), count=4)
    days, names, *alone = result.classes
    assert (days.words[0], set(days.words), days.size, days.share) == ("Friday", set(DAYS), 4, 0.25)
    assert (names.words[0], set(names.words)) == ("Cy", set(NAMES))
    assert sorted(found.words for found in alone) == [["comes"], ["on"]]


def test_one_words_class_is_found_in_any_capitals():
    result = lab.classes(trained(DIARY), "monday", count=4)
    assert result.word == "Monday"
    assert [set(found.words) for found in result.classes] == [set(DAYS)]


def test_forgetting_equals_a_fresh_build():
    model = trained(["Sunday Zed comes on"] * 5 + DIARY)
    assert "Zed" in str(lab.classes(model))
    model.forget(range(5))
    assert lab.classes(model) == lab.classes(trained(DIARY))


@pytest.mark.parametrize(
    ("texts", "options", "reason"),
    [
        (DIARY, {"word": "Zed"}, "too rare"),
        (["Zed comes", *DIARY], {"word": "Zed"}, "too rare"),
        (DIARY, {"word": "Ann comes"}, "one word"),
        (DIARY, {"count": 0}, "from 2 to 500"),
        ("each word once", {}, "more text"),
    ],
)
def test_refusals(texts, options, reason):
    with pytest.raises(EngineError, match=reason):
        lab.classes(trained(texts), **options)
