import pytest

from corpus_engine.library import STARTER, catalogue, read_library


@pytest.mark.parametrize("name", catalogue())
def test_every_corpus_reads_whole_and_is_marked_as_fiction(name):
    reading = read_library(name)
    assert reading.authors().total() == len(reading.documents) > 0
    assert not reading.skipped
    assert "model-written fiction" in catalogue()[name].description


def test_the_starter_has_five_well_represented_voices():
    authors = read_library(STARTER).authors()
    assert len(authors) == 5
    assert min(authors.values()) > 100
