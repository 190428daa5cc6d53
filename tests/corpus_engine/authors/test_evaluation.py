import numpy as np
import pytest

from corpus_engine.authors.evaluation import evaluate


def test_the_arithmetic():
    rows = [[0.75, 0.15, 0.1, 0], [0.75, 0.15, 0.1, 0], [0.1, 0.55, 0.3, 0.05]]
    result = evaluate(np.array(rows), list("abcd"), list("adb"))
    assert result.predictions == list("aab")
    assert result.accuracy == result.top3 == pytest.approx(2 / 3)
    assert result.macro_f1 == pytest.approx((2 / 3 + 1 + 0) / 3)
    assert result.ece == pytest.approx(2 / 3 * (0.75 - 0.5) + 1 / 3 * (1 - 0.55))
