from itertools import permutations

import pytest

from corpus_engine import Estimator, TooLittleTextError, lab
from corpus_engine.library.shelves import Library
from corpus_engine.progress import Meter
from tests.corpus_engine.helpers import trained

LINES = [document.text for document in Library().read("lighthouse").documents][:800]


def nearby(lambdas):
    for up, down in permutations(range(len(lambdas)), 2):
        moved = list(lambdas)
        moved[up] += 0.01
        moved[down] -= 0.01
        if moved[down] > 0:
            yield Estimator("interpolated", lambdas=moved)


def test_it_tunes_on_the_development_split_and_reports_on_the_test_split():
    model, meter = trained(LINES, tokens="whitespace"), Meter()
    result = lab.tune(model, meter=meter)
    assert 0 < meter.done <= meter.total
    sigma = Estimator("add-sigma", result.sigma.sigma)
    lambdas = Estimator("interpolated", lambdas=result.lambdas)
    seventy = trained(LINES[:560], tokens="whitespace")

    def development(estimator):
        return seventy.perplexity(LINES[560:640], estimator=estimator).perplexity

    assert result.sigma.tuning == pytest.approx(development(sigma))
    assert result.lambdas_tuning == pytest.approx(development(lambdas))
    assert result.sigma.test == pytest.approx(model.held_out_perplexity(estimator=sigma).perplexity)
    assert result.lambdas_test == pytest.approx(
        model.held_out_perplexity(estimator=lambdas).perplexity
    )
    assert result.clear_minimum
    assert result.sigma.tuning <= min(point.tuning for point in result.curve)
    assert all(development(other) > result.lambdas_tuning for other in nearby(result.lambdas))


def test_the_classroom_tunes_on_its_test_split():
    model = trained(LINES)
    result = lab.tune(model, classroom=True)
    assert result.sigma.tuning == result.sigma.test
    scores = [lab.classroom_perplexity(model, estimator=each) for each in nearby(result.lambdas)]
    assert all(score.perplexity > result.lambdas_test for score in scores)


@pytest.mark.parametrize("order", [1, 5])
def test_a_small_corpus_tunes_or_says_why_not(order):
    assert sum(lab.tune(trained(["a b"] * 10), order=order).lambdas) == pytest.approx(1)
    with pytest.raises(TooLittleTextError, match="ten sentences"):
        lab.tune(trained(["a b"] * 3), order=order)
