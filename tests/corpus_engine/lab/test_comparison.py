import math

import pytest

from corpus_engine import Estimator, lab
from tests.corpus_engine.helpers import trained, zipf


def test_each_cell_is_that_estimators_held_out_perplexity_with_a_seeded_sample():
    model = trained(zipf(200))
    result = lab.compare(model, order=4, seed=3)
    assert len(result.cells) == 4 * 7
    for cell in result.cells:
        alone = model.held_out_perplexity(order=cell.order, estimator=Estimator(cell.smoothing))
        assert cell.perplexity == pytest.approx(alone.perplexity)
        assert (1 <= len(cell.sample.split()) <= 12) == (cell.smoothing != "mixture")
    assert result.weights == alone.weights != {}
    assert result.cells[0].known_perplexity < result.cells[0].perplexity == math.inf
    assert result.best.perplexity == min(cell.perplexity for cell in result.cells)
    assert lab.compare(model, order=4, seed=3) == result != lab.compare(model, order=4, seed=4)


def test_samples_are_screened():
    model = trained(["see https://example.com now", "a rude word", "a kind word"] * 5)

    def said(**screen):
        return " ".join(cell.sample for cell in lab.compare(model, **screen).cells)

    assert all(word in said() for word in ("rude", "https"))
    screened = said(forbidden=lambda text: "rude" in text, safe=True)
    assert [word for word in ("kind", "rude", "https") if word in screened] == ["kind"]
    assert not said(forbidden=lambda _: True).strip()
