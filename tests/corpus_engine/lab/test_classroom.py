import math

import pytest

from corpus_engine import EngineError, Estimator, lab
from tests.corpus_engine.helpers import trained, udhr

SETTINGS = [
    *(Estimator("add-sigma", sigma) for sigma in (0.01, 1, 100)),
    Estimator("interpolated", lambdas=(0.1, 0.3, 0.6)),
]


@pytest.mark.parametrize(
    ("language", "known"),
    [("eng", [3.4260, 1.6548, 1.5219, 485.7422]), ("fin", [1.4855, 1.1941, 1.1846, 6493.7831])],
)
def test_known_answers(corpora, language, known):
    model = udhr(corpora, language)
    found = [lab.classroom_perplexity(model, estimator=each).perplexity for each in SETTINGS]
    assert found == pytest.approx(known, abs=5e-5)


def test_the_arithmetic():
    # The first 16 words train. "a b" was followed by c four times; the test part adds z.
    model = trained(["a b c d a b c d", "a b c d a b c d", "a b z c"])
    add_one = lab.classroom_perplexity(model, estimator=Estimator("laplace"))
    assert (add_one.tokens, add_one.unknown) == (2, 1)
    assert add_one.perplexity == pytest.approx(1 / math.sqrt((0 + 1) / (4 + 2) * (0 + 1) / (0 + 1)))
    mixed = lab.classroom_perplexity(model, estimator=SETTINGS[-1])
    assert mixed.perplexity == pytest.approx(16.05 / 0.6 / math.sqrt(0.01 * 4.01))
    assert "classroom protocol" in mixed.method


def test_refusals():
    with pytest.raises(EngineError, match="15 words"):
        lab.classroom_perplexity(trained("a b c d e"))
    with pytest.raises(EngineError, match="takes add-sigma"):
        lab.classroom_perplexity(trained("a"), estimator=Estimator("kneser-ney"))
