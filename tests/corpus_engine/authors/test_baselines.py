import math

import pytest

from corpus_engine import AuthorModel, Document

MODEL = AuthorModel([Document("a b a", "ann"), Document("b", "ann"), Document("c c", "bob")])


def scores(text, method):
    return {found.author: found.score for found in MODEL.rank(text, method).ranking}


@pytest.mark.parametrize(
    ("method", "ann", "bob"),
    [
        # The text has five bigrams with its markers. Two are among Ann's six, and none is Bob's.
        ("bigram-distance", 2 * (1 / 5 - 1 / 6) + 3 / 5, 1),
        ("unigram-bigram-distance", 2 * (1 / 5 - 1 / 6) + 3 / 5 + 1, 2),
        ("overlap", 2 / 4, 0),
        ("euclidean", math.sqrt(4 / 16), math.sqrt(4 / 16 + 1)),
    ],
)
def test_the_arithmetic(method, ann, bob):
    found = scores("a b x y", method)
    assert found == pytest.approx({"ann": ann, "bob": bob})
    assert list(found) == ["ann", "bob"]


def test_perplexity_is_kneser_ney_on_everyones_vocabulary():
    # Five types: a, b, c, the end and the unknown. So small a corpus gets discounts of .5 and 1.
    lower = {"a": 1.5 / 3 / 5, "end": (0.5 + 1.5 / 5) / 3}
    first, last = 0.5 * lower["a"], lower["end"]
    assert scores("a", "perplexity")["bob"] == pytest.approx((first * last) ** -0.5)
