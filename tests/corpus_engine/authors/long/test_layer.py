import math
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import numpy as np
import pytest

from corpus_engine import AuthorModel, Document, TooLittleTextError
from corpus_engine.authors.features import hash_ngrams
from corpus_engine.authors.long import calibration, layer
from corpus_engine.authors.long.layer import COSINE_DELTA, DELTA, MARGIN, Layer
from corpus_engine.library.shelves import Library

CHAT = Library().read("lighthouse").documents
NAMES = sorted({item.author for item in CHAT})


def essays(documents, size=15):
    own = {name: [item.text for item in documents if item.author == name] for name in NAMES}
    return [
        Document(" ".join(texts[at : at + size]), name)
        for name, texts in own.items()
        for at in range(0, len(texts) - size, size)
    ]


KNOWN, UNKNOWN = essays(CHAT[:600]), essays(CHAT[600:])
TEXT = UNKNOWN[0].text


@pytest.fixture
def fits(monkeypatch):
    """The documents that each layer was fitted on."""
    found = []
    monkeypatch.setattr(calibration, "temperature_of", lambda held: found.append(held) or 1)
    return found


def test_the_margin_and_cosine_delta_point_to_the_author():
    fitted, truths = Layer(KNOWN), [NAMES.index(item.author) for item in UNKNOWN]
    inputs = np.array([fitted.inputs(hash_ngrams([item.text]), NAMES) for item in UNKNOWN])
    assert inputs[:, MARGIN].argmax(axis=1).tolist() == truths
    assert np.mean(inputs[:, COSINE_DELTA].argmin(axis=1) == truths) > 0.7


def test_delta_counts_how_often_a_word_is_used():
    rates = {"ann": "the the the of ", "bob": "the of of of "}
    fitted = Layer([Document(text * 50, name) for name, text in rates.items()])
    for text, closest in (("of the the ", 0), ("of the of ", 1)):
        inputs = fitted.inputs(hash_ngrams([text * 50]), list(rates))
        assert inputs[DELTA].argmin() == inputs[COSINE_DELTA].argmin() == closest


def test_only_a_long_text_needs_a_fit_and_it_is_kept_until_a_change(fits):
    model = AuthorModel(KNOWN)
    model.rank("who left a crab here"), model.rank(TEXT, "delta")
    assert not fits
    before = model.nbytes
    model.rank(TEXT), model.evaluate(UNKNOWN)
    assert fits == [KNOWN]
    assert model.nbytes > before
    model.forget(KNOWN[:1])
    assert model.nbytes < before


def test_order_and_what_was_forgotten_leave_no_trace():
    model = AuthorModel(Random(0).sample(KNOWN + UNKNOWN[1:], len(KNOWN + UNKNOWN[1:])))
    model.rank(TEXT)
    model.forget(UNKNOWN[1:])
    assert model.rank(TEXT) == AuthorModel(KNOWN).rank(TEXT)


def test_a_learned_text_is_scored_as_if_it_had_not_been():
    model = AuthorModel([*KNOWN, UNKNOWN[0]])
    learned, found = model.rank(TEXT, leave_out=False), model.rank(TEXT)
    fresh = AuthorModel(KNOWN).rank(TEXT)
    assert (found.ranking, found.words, found.habits) == (fresh.ranking, fresh.words, fresh.habits)
    assert found.ranking != learned.ranking


def test_evaluating_what_was_learned_takes_ten_fits_and_gives_nothing_away(fits):
    random = Random(0)
    mislabelled = [Document(item.text, random.choice("abcd")) for item in essays(CHAT, 20)]
    model = AuthorModel(mislabelled)
    assert model.evaluate(mislabelled).accuracy < 0.5
    assert len(fits) == 10
    assert model.evaluate(mislabelled, leave_out=False).accuracy > 0.9


def test_the_model_stays_free_during_a_fit_and_keeps_none_from_before_a_forget(monkeypatch):
    model, started, finish = AuthorModel(KNOWN + UNKNOWN[1:]), Event(), Event()

    def slow(documents):
        started.set()
        assert finish.wait(60)
        return Layer(documents)

    monkeypatch.setattr(calibration, "Layer", slow)
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(model.rank, TEXT)
        assert started.wait(60)
        model.forget(UNKNOWN[1:])
        assert model.rank("who left a crab here").ranking[0].author == "dex"
        finish.set()
        assert answer.result().ranking[0].author == UNKNOWN[0].author
    assert model.rank(TEXT) == AuthorModel(KNOWN).rank(TEXT)


def test_all_of_a_very_long_text_counts():
    model, filler = AuthorModel(KNOWN), ["The tide is out. " * 58] * 100

    def odds(passage, at):
        return model.rank("".join([*filler[:at], passage, *filler[at:]])).ranking

    for at in (50, 51, 52):
        assert odds("crab " * 100, at) != odds("dear " * 100, at)


def test_authors_beyond_the_layer_are_still_ranked(monkeypatch):
    monkeypatch.setattr(layer, "MAX_AUTHORS", 2)
    found = AuthorModel(KNOWN).rank(TEXT)
    assert {item.author for item in found.ranking} == set(NAMES)


def test_the_clues_include_what_the_layer_found():
    model, cases = AuthorModel(KNOWN), 0
    for found in filter(lambda found: found.has_odds, (model.rank(item.text) for item in UNKNOWN)):
        margin = (found.ranking[0].score - found.ranking[1].score) / math.log(2)
        activity = sum(clue.bits for clue in found.habits if "active" in clue.text)
        assert found.words
        assert activity < margin / 2
        cases += 1
    assert cases > 5


@pytest.mark.parametrize("known", [(" ", ""), ("a", "b"), ("好", "👍\ud800")])
@pytest.mark.parametrize("text", ["a" + " " * 600, "好" * 600, "a b " * 600, "\0" * 600 + "a"])
def test_next_to_nothing(known, text):
    found = AuthorModel(map(Document, known, "pq")).rank(text)
    assert sum(item.probability for item in found.ranking) == pytest.approx(1)
    assert found.verdict != "sure"


def test_too_few_authors():
    for documents in ([], [Document(TEXT, "ann")], [Document(TEXT, "ann"), Document("a", "ann")]):
        with pytest.raises(TooLittleTextError):
            AuthorModel(documents).rank(TEXT)
    assert not AuthorModel([Document(TEXT, "ann"), Document("a", "bob")]).rank(TEXT).left_out
