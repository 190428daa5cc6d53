import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Estimator, lab
from tests.corpus_engine.helpers import trained

LINES = st.text("abc.", min_size=1, max_size=7).map(" ".join)


def product(direction):
    return math.prod(Fraction(item.count, item.total or 1) for item in direction.factors)


def test_the_factors():
    result = lab.reverse(trained(["a b", "a c", "b"], order=2), "a b")
    assert list(map(str, result.forwards.factors)) == [
        "P(a | ⟨start⟩) = 2/3",
        "P(b | a) = 1/2",
        "P(⟨end⟩ | b) = 2/2",
    ]
    assert list(map(str, result.backwards.factors)) == [
        "P(b | ⟨end⟩) = 2/3",
        "P(a | b) = 1/2",
        "P(⟨start⟩ | a) = 2/2",
    ]


@given(st.lists(LINES, min_size=1, max_size=20), LINES, st.integers(1, 5))
def test_both_directions_give_exactly_the_unsmoothed_probability(lines, other, order):
    model = trained(lines, order)
    for text in (lines[0], other):
        result, score = (
            lab.reverse(model, text),
            model.perplexity(text, estimator=Estimator("none")),
        )
        assert product(result.forwards) == product(result.backwards)
        assert result.backwards.probability == pytest.approx(score.perplexity**-score.tokens)


@pytest.mark.parametrize(
    ("text", "reason", "was_seen"),
    [
        ("b c", "P(b | ⟨start⟩) = 0/1: no sentence begins with “b”", True),
        ("a b", "P(⟨end⟩ | b) = 0/1: no sentence ends with “b”", True),
        ("a c", "P(c | a) = 0/1: “a c” was never seen", False),
        ("z", "no sentence begins with “z”", False),
    ],
)
def test_a_zero_is_traced_to_its_factor(text, reason, was_seen):
    conclusion = lab.reverse(trained(["a b c"], order=2), text).conclusion
    assert reason in conclusion
    assert ("not as a whole sentence" in conclusion) is was_seen
