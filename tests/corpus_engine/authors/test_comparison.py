from random import Random

import pytest

from corpus_engine import Document, EngineError
from corpus_engine.authors import comparison
from corpus_engine.authors.comparison import compare_methods
from corpus_engine.authors.results import METHODS
from corpus_engine.charts.authors import authors_chart
from corpus_engine.library.shelves import Library
from corpus_engine.progress import Meter

CHAT = Library().read("lighthouse").documents


def test_compares_every_method_on_the_newest_fifth():
    meter = Meter()
    result = compare_methods(CHAT, method="overlap", meter=meter)
    accuracy = {score.method: score.accuracy for score in result.scores}
    assert (next(iter(accuracy)), set(accuracy)) == ("style", set(METHODS))
    assert (result.trained, result.tested, result.partial) == (661, 166, False)
    assert sum(map(sum, result.confusion)) == result.tested
    assert sum(row[n] for n, row in enumerate(result.confusion)) / 166 == accuracy["overlap"]
    assert max(map(sum, result.confusion)) / 166 == result.most_active
    assert meter.done == meter.total > 0
    chart = authors_chart(result)
    assert chart.png.startswith(b"\x89PNG")
    assert f"style {accuracy['style']:.1%}" in chart.alt


def test_a_large_undated_file_is_sampled_the_same_in_any_order(monkeypatch):
    monkeypatch.setattr(comparison, "_TRAIN_DOCUMENTS", 100)
    monkeypatch.setattr(comparison, "_TEST_DOCUMENTS", 30)
    documents = sorted((Document(item.text, item.author) for item in CHAT), key=lambda d: d.author)
    result = compare_methods(documents, authors=3)
    assert (result.trained, result.tested, result.partial) == (100, 30, True)
    assert all(map(sum, result.confusion))
    assert "the 3 most active of" in result.conclusion
    assert result == compare_methods(Random(0).sample(documents, len(documents)), authors=3)


@pytest.mark.parametrize(
    ("documents", "options", "cause"),
    [
        ([Document("a", "ann")] * 9, {}, "two authors"),
        (CHAT[:3], {}, "Add more text"),
        (CHAT, {"authors": 1}, "2 to 50"),
        (CHAT, {"method": "svm"}, "no method"),
    ],
)
def test_bad_input(documents, options, cause):
    with pytest.raises(EngineError, match=cause):
        compare_methods(documents, **options)
