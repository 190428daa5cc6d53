import re
from itertools import permutations

import pytest

from corpus_engine import Estimator, Model, TooLittleTextError, lab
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


@pytest.mark.parametrize("classroom", [False, True])
def test_the_printed_lambdas_can_be_typed_in_again(classroom):
    model = trained(["a b a c b c"] * 100)
    result = lab.tune(model, classroom=classroom)
    assert result.lambdas[-1] < 0.0005
    typed = re.search(r"λ = (.*) \(", list(result.findings())[1])[1]
    score = lab.classroom_perplexity if classroom else Model.held_out_perplexity
    again = score(model, estimator=Estimator.choose(None, None, typed))
    assert again.perplexity == pytest.approx(result.lambdas_test, rel=1e-3)


@pytest.mark.parametrize("tokens", ["whitespace", "chars"])
def test_a_long_text_on_one_line_is_held_out_in_tenths(tokens):
    model = trained([" ".join(" ".join(LINES).split()[:1747])], tokens=tokens)
    before, result = model.summary(), lab.tune(model)
    held_out = model.held_out_perplexity(estimator=Estimator("add-sigma", result.sigma.sigma))
    assert held_out.perplexity == pytest.approx(result.sigma.test)
    assert held_out.tokens == pytest.approx(before.tokens / 5, abs=3)
    assert lab.compare(model).tokens == held_out.tokens
    assert model.summary() == before
