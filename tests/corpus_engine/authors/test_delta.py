import math

import pytest

from corpus_engine import AuthorModel, Document, read_paths
from corpus_engine.authors import delta

# "the" is 1/4, 2/4 and 3/4 of their words, and "of" is the rest. So the z-scores are ±1 and 0.
TEXTS = {"ann": "The of, of of.", "bob": "the THE of of", "cy": "the the the of"}
MODEL = AuthorModel(Document(text, name) for name, text in TEXTS.items())


def scores(text, method, model=MODEL):
    return {found.author: found.score for found in model.rank(text, method).ranking}


def test_burrows_delta_is_the_mean_gap_between_z_scores():
    # Here "the" has a z-score of 1, and "of" has -2.
    found = scores("The the the, zebra!", "delta")
    assert found == pytest.approx({"cy": (0 + 1) / 2, "bob": (1 + 2) / 2, "ann": (2 + 3) / 2})
    assert list(found) == ["cy", "bob", "ann"]


def test_cosine_delta_is_one_less_the_cosine_between_z_scores():
    cosine = 3 / math.sqrt(2 * 5)
    found = scores("The the the, zebra!", "cosine-delta")
    assert found == pytest.approx({"cy": 1 - cosine, "bob": 1, "ann": 1 + cosine})


def test_only_the_most_frequent_words_count_and_ties_go_by_spelling(monkeypatch):
    monkeypatch.setitem(delta.DELTA_WORDS, "delta", 1)
    found = scores("the the the zebra", "delta", AuthorModel(MODEL.documents()))
    assert found == pytest.approx({"cy": 1, "bob": 2, "ann": 3})


@pytest.mark.parametrize("method", delta.DELTA_WORDS)
def test_authors_with_no_words_or_the_same_ones_tie(method):
    for text in ("?!", "same"):
        model = AuthorModel([Document(text, "a"), Document(text, "b")])
        assert len(set(scores("what?", method, model).values())) == 1


@pytest.mark.parametrize("method", delta.DELTA_WORDS)
def test_gives_most_disputed_federalist_papers_to_madison(corpora, method):
    [papers] = read_paths([corpora / "federalist.jsonl.gz"])
    known = [paper for paper in papers.documents if paper.author not in ("disputed", "joint")]
    disputed = [paper for paper in papers.documents if paper.author == "disputed"]
    assert AuthorModel(known).evaluate(disputed, method).predictions.count("madison") >= 10


def test_z_scores_are_among_each_questions_own_candidates():
    everyone = scores("the the the zebra", "delta")
    pair = MODEL.rank("the the the zebra", "delta", candidates=["ann", "cy"]).ranking
    assert [found.score for found in pair] == pytest.approx([2**0.5 / 4, 2**0.5 * 5 / 4])
    assert scores("the the the zebra", "delta") == everyone
