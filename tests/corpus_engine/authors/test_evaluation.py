import pytest

from corpus_engine.authors.evaluation import Guess, evaluate


def test_the_arithmetic():
    guesses = [
        Guess(list("abc"), 0.75, "sure", False),
        Guess(list("abc"), 0.75, "sure", True),
        Guess(list("bca"), 0.55, "can't tell", False),
    ]
    result = evaluate(guesses, list("adb"), "style")
    assert result.predictions == list("aab")
    assert result.accuracy == result.top3 == pytest.approx(2 / 3)
    assert result.macro_f1 == pytest.approx((2 / 3 + 1 + 0) / 3)
    assert result.ece == pytest.approx(2 / 3 * (0.75 - 0.5) + 1 / 3 * (1 - 0.55))
    assert result.verdicts == {"sure": 2 / 3, "can't tell": 1 / 3, "nobody here": 0}
    assert (result.most_active, result.sure_accuracy, result.left_out) == (1 / 3, 0.5, 1)
