import math
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import AuthorModel, Document, EngineError, TooLittleTextError, read_paths
from corpus_engine.authors import model as author_model
from corpus_engine.library.shelves import Library

CHAT = Library().read("lighthouse").documents
DOCUMENTS = st.builds(Document, st.text("abC1 .!好", max_size=20), st.sampled_from("pqr"))


def odds(model, text):
    return {candidate.author: candidate.probability for candidate in model.rank(text).ranking}


def grams(items, size):
    padded = ("<", *items, ">")
    return [padded[start : start + size] for start in range(len(padded) - size + 1)]


def character_model(texts, alphabet):
    raw = Counter(g for t in texts for n in range(1, 6) for g in grams(t, n) if g != ("<",))
    before = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == 5 or g[0] == "<" else before[g] for g, c in raw.items()}

    def estimate(gram):
        if not gram:
            return 1 / alphabet
        seen = [count for other, count in counts.items() if other[:-1] == gram[:-1]]
        kept = max(counts.get(gram, 0) - 0.9, 0)
        return (kept + (0.9 * len(seen) + 2) * estimate(gram[1:])) / (sum(seen) + 2)

    return estimate


def recipe(documents, query, author):
    """The score in docs/maths.md, written for clarity, for space-separated ASCII tokens."""

    def families(text):
        shape = re.sub(r"\d+", "0", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", text)))
        bucket = sum(len(text.split()) >= edge for edge in (2, 3, 5, 8, 13, 21, 34))
        habits = [(0, bucket), (1, shape[0]), (2, shape[-1])]
        found = (grams(text.split(), 1), grams(text.split(), 2), grams(shape, 5), habits)
        return [set(family) for family in found]

    texts = [document.text for document in documents]
    own = [document.text for document in documents if document.author == author]
    total = 0
    for family, weight in enumerate((0.0647, 0.0698, 0.0701, 0.2534)):
        c, n = (
            Counter(g for text in some for g in families(text)[family]) for some in (own, texts)
        )
        share = c.total() / n.total()
        terms = (math.log((c[g] / share + 3) / (n[g] + 3)) for g in families(query)[family])
        total += weight * sum(terms)
    mine, pooled = (character_model(some, len(set("".join(texts))) + 2) for some in (own, texts))
    padded = ("<", *query, ">")
    for end in range(2, len(padded) + 1):
        gram = padded[max(0, end - 5) : end]
        total += 0.1617 * math.log(0.4 * mine(gram) / pooled(gram) + 0.6)
    length, prior = len(padded), math.log(len(own) / len(texts))
    return (total - 0.0086 * length * prior) * (length / 50) ** -0.404 + 0.73 * prior


def test_follows_the_recipe():
    documents = [
        Document("the cat sat on 2 mats", "ann"),
        Document("the cat , the CAT", "ann"),
        Document("no", "ann"),
        Document("The dog sat on the cat !", "bob"),
    ]
    query = "the Dog sat on 10 mats !"
    found = odds(AuthorModel(documents), query)
    margin = recipe(documents, query, "ann") - recipe(documents, query, "bob")
    assert math.log(found["ann"] / found["bob"]) == pytest.approx(margin)


@given(st.lists(DOCUMENTS, max_size=10), st.lists(DOCUMENTS, max_size=10))
def test_learning_then_forgetting_equals_a_fresh_build(kept, gone):
    kept += [Document("a", "p"), Document("b", "q")]
    model = AuthorModel(gone + kept)
    model.forget(gone)
    found = odds(model, "ab C1. 好!")
    assert found == pytest.approx(odds(AuthorModel(kept), "ab C1. 好!"), abs=1e-12)
    assert sum(found.values()) == pytest.approx(1)


def test_tells_the_starter_characters_apart():
    cut = len(CHAT) * 4 // 5
    assert AuthorModel(CHAT[:cut]).evaluate(CHAT[cut:]).accuracy > 0.75


def test_small_steps_and_batches_give_the_same_answers(monkeypatch):
    tests = CHAT[100:130]
    model = AuthorModel(CHAT[:100])
    expected = [odds(model, test.text) for test in tests]
    monkeypatch.setattr(author_model, "_STEP", 150)
    stepped = AuthorModel(CHAT[:100])
    assert odds(stepped, tests[0].text) == pytest.approx(expected[0])
    assert stepped.evaluate(tests).predictions == [next(iter(ranking)) for ranking in expected]


def test_gives_the_disputed_federalist_papers_to_madison(corpora):
    [papers] = read_paths([corpora / "federalist.jsonl.gz"])
    known = [paper for paper in papers.documents if paper.author not in ("disputed", "joint")]
    disputed = [paper for paper in papers.documents if paper.author == "disputed"]
    assert AuthorModel(known).evaluate(disputed).predictions == ["madison"] * 12


def test_needs_two_authors():
    with pytest.raises(TooLittleTextError, match="only one, ann"):
        AuthorModel([Document("a", "ann"), Document("b")]).rank("a")


def test_refuses_to_forget_what_it_never_learned():
    model = AuthorModel(CHAT[:20])
    before = odds(model, "hello")
    with pytest.raises(EngineError, match="were learned"):
        model.forget([CHAT[0], CHAT[0]])
    assert odds(model, "hello") == before
