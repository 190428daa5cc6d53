import gzip
import io
from random import Random

import numpy as np
import pytest

from corpus_engine import EngineError, Model, Tokenization, lab
from corpus_engine.library.shelves import Library
from corpus_engine.ngrams.counts import counts
from corpus_engine.ngrams.mixture.mixture import Mixture
from corpus_engine.options import MIXTURE
from corpus_engine.time_limit import time_limit
from tests.corpus_engine.helpers import trained, zipf

CHAT = [document.text for document in Library().read("lighthouse").documents]
TEXTS = ["", "w1", "w1 w2 w1 w2 w1", "w3 new w4. w3 new", "late w1 late"]


def tokens_of(model, state, text):
    return state.corpus.vocabulary.translate(model.encode(text), add=False)


def after(model, text, order=3):
    with model.open() as state:
        history = tokens_of(model, state, text)[:-1] if text else np.zeros(1, np.int32)
        return Mixture.of(state, order).distribution(state.counts(order), history, order)


def bits(model, text, **options):
    return [item.bits for item in lab.explain(model, text, estimator=MIXTURE, **options).surprises]


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("lines", [1, 2, 9, 256])
def test_it_sums_to_one_over_kneser_neys_vocabulary(order, lines):
    model = trained(zipf(lines))
    model.forget(model.learn("gone w1"))
    after(model, "", order)
    model.learn("late w1")
    for text in [*TEXTS, "gone"]:
        tokens, odds = after(model, text, order)
        assert len(tokens) == model.summary().vocabulary + 2
        assert odds.min() > 0
        assert odds.sum() == pytest.approx(1, abs=1e-9)


def test_a_text_is_scored_by_that_distribution_and_so_never_by_what_comes_later():
    model, words = trained(zipf(300)), ["w1", "w7", "new", "w1", "w7", "w9", "w1", "w7"]
    scored = bits(model, " ".join(words), order=4)
    with model.open() as state:
        numbers = tokens_of(model, state, " ".join(words))[1:-1]
    for place, token in enumerate(numbers):
        tokens, odds = after(model, " ".join(words[:place]), 4)
        assert 2 ** -scored[place] == pytest.approx(odds[tokens == token].item())


def test_the_weights_owe_nothing_to_the_text_scored_and_scoring_leaves_no_trace():
    model = trained(CHAT)
    first, other, again = (
        model.perplexity(text, estimator=MIXTURE) for text in ("a crab", "crab " * 50, "a crab")
    )
    assert first == again
    assert first.weights == other.weights
    assert sum(first.weights.values()) == pytest.approx(1)
    assert not model.perplexity("a crab").weights


def test_an_unknown_word_costs_what_it_does_under_kneser_ney_however_often_it_recurs():
    model, text = trained(CHAT), "qq zz qq zz qq"
    plain = [item.bits for item in lab.explain(model, text).surprises]
    assert bits(model, text)[:-1] == pytest.approx(plain[:-1])


def test_a_known_word_is_cheaper_once_it_has_been_said():
    scored = bits(trained(CHAT), "My sandwich. My sandwich.")
    assert scored[5] < scored[1] - 3


def test_the_caches_carry_on_from_one_slice_of_a_long_text_to_the_next(monkeypatch):
    model = trained(CHAT[:600])
    whole = model.perplexity(CHAT[600:], estimator=MIXTURE).perplexity
    monkeypatch.setattr(counts, "_SHORTEST_SLICE", 50)
    assert model.perplexity(CHAT[600:], estimator=MIXTURE).perplexity == pytest.approx(whole)


def test_the_weight_goes_to_skips_where_only_they_predict():
    random = Random(0)
    pairs = [(random.randrange(400), random.randrange(400)) for _ in range(4000)]
    skipping = trained([f"a{key} b{noise} c{key}" for key, noise in pairs])
    plain = trained([f"a{key} b{noise} c{noise}" for key, noise in pairs])
    useful, useless = (
        model.perplexity("a1", estimator=MIXTURE).weights["skip bigrams"]
        for model in (skipping, plain)
    )
    assert useful > 0.3 > 0.05 > useless


def test_it_beats_kneser_ney_on_the_starter_chat():
    model = trained(CHAT)
    mixed = model.held_out_perplexity(estimator=MIXTURE)
    assert mixed.perplexity < 0.9 * model.held_out_perplexity().perplexity


def test_held_out_text_is_scored_by_a_mixture_that_never_saw_it():
    lines = zipf(500)
    model, fresh = trained(lines), trained(lines[:400])
    model.perplexity("w1", estimator=MIXTURE)
    held_out = model.held_out_perplexity(estimator=MIXTURE)
    expected = fresh.perplexity(lines[400:], estimator=MIXTURE)
    assert (held_out.perplexity, held_out.weights) == (expected.perplexity, expected.weights)


def test_forgetting_equals_a_fresh_build():
    model, text = Model(), "my secret ladle is my secret"
    ids = model.learn(["my secret ladle"] * 20)
    model.learn(CHAT[:300])
    before = model.perplexity(text, estimator=MIXTURE)
    model.forget(ids)
    model.perplexity(text, estimator=MIXTURE)
    model.learn(CHAT[300:305])
    fresh = trained(CHAT[:305]).perplexity(text, estimator=MIXTURE)
    assert model.perplexity(text, estimator=MIXTURE) == fresh != before


@pytest.mark.parametrize("text", [CHAT[5], CHAT[-1]], ids=["sampled", "newer than the sample"])
def test_a_learned_text_is_left_out_of_every_part_and_put_back(text):
    model = trained(CHAT)
    seen = model.perplexity(text, estimator=MIXTURE)
    others = trained([other for other in CHAT if other != text])
    unseen = others.perplexity(text, estimator=MIXTURE).cross_entropy
    assert lab.explain(model, text, estimator=MIXTURE).cross_entropy == pytest.approx(
        unseen, abs=0.5
    )
    assert model.perplexity(text, estimator=MIXTURE) == seen


def test_a_new_message_does_not_build_it_again():
    model = trained(zipf(256))
    with model.open() as state:
        built = Mixture.of(state, 3)
        model.learn("one more")
        assert Mixture.of(state, 2) is built


def test_it_is_the_same_whether_it_was_built_before_or_after_the_newest_messages():
    early, late = trained(zipf(256)), trained([*zipf(256), *zipf(9, seed=1)])
    early.perplexity("w1", estimator=MIXTURE)
    early.learn(zipf(9, seed=1))
    assert early.perplexity("w1 w2", estimator=MIXTURE) == late.perplexity(
        "w1 w2", estimator=MIXTURE
    )


def test_a_line_too_long_for_any_sample_is_still_scored(monkeypatch):
    monkeypatch.setattr("corpus_engine.ngrams.classes.sample._MOST_TOKENS", 5)
    model = trained(" ".join(zipf(20)))
    assert after(model, "w1 w2")[1].sum() == pytest.approx(1)
    assert np.isfinite(bits(model, "w1 new")).all()


def test_it_stops_at_the_time_limit():
    with time_limit(0), pytest.raises(EngineError, match="too long"):
        trained(CHAT).perplexity("a crab", estimator=MIXTURE)


@pytest.mark.parametrize(
    ("use", "reason"),
    [
        (lambda model: model.babble(estimator=MIXTURE), "only scores and predicts"),
        (
            lambda model: lab.write_arpa(model, io.StringIO(), estimator=MIXTURE),
            "only word n-grams",
        ),
        (lambda model: lab.classroom_perplexity(model, estimator=MIXTURE), "for no others"),
    ],
)
def test_what_cannot_use_it_says_why(use, reason):
    with pytest.raises(EngineError, match=reason):
        use(trained(zipf(50)))


def test_the_penn_treebank(corpora):
    train, test = (
        gzip.decompress((corpora / "ptb" / f"{name}.txt.gz").read_bytes()).decode().splitlines()
        for name in ("train", "test")
    )
    model = trained(train, 5, Tokenization("whitespace", sentences=False))
    assert model.perplexity(test, estimator=MIXTURE).perplexity < 0.8 * 141.1862
