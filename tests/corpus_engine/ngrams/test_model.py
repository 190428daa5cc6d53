import math
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import get_args
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Document, EngineError, Estimator, Model, Tokenization, TooLittleTextError
from corpus_engine.ngrams import evaluation
from corpus_engine.options import Smoothing
from tests.corpus_engine.helpers import zipf

TEXTS = st.lists(st.sampled_from([*"abcdefg.,", "好", "😀"]), max_size=9).map(" ".join)
DOCUMENTS = st.builds(Document, TEXTS, st.sampled_from(["ann", "bob", None]))
STEPS = st.one_of(
    st.tuples(st.just("learn"), st.lists(DOCUMENTS, max_size=8), st.sampled_from("xyz")),
    st.tuples(st.just("forget"), st.sets(st.integers(-1, 40), max_size=6)),
    st.tuples(st.just("forget source"), st.sampled_from("xyz")),
    st.tuples(st.sampled_from(["query", "restore"])),
)


def behaviour(model):
    """Everything that can be observed of a model, refusals included."""

    def attempt(query, *arguments, **options):
        try:
            result = query(*arguments, **options)
        except EngineError as error:
            return str(error)
        if options.get("estimator") == Estimator("good-turing"):
            # Its back-off weights are sums, whose last bit depends on the order of their terms.
            return round(result.cross_entropy, 10)
        return result

    return [
        model.summary(),
        model.sources(),
        attempt(model.held_out_perplexity),
        attempt(model.babble, like="ann", seed=1),
        attempt(model.babble, about="c", like="bob", chaos=0.8, seed=5),
        model.keyword("a b g 好"),
        attempt(model.reply, "a b", seed=7),
        attempt(model.babble, "g new", words=12, seed=2),
        *(
            attempt(model.perplexity, "a b . z", estimator=Estimator(s))
            for s in get_args(Smoothing)
        ),
        attempt(model.babble, words=9, style="textbook", seed=4),
        attempt(model.babble, estimator=Estimator("kneser-ney"), seed=6),
        *(attempt(model.babble, order=order, seed=3) for order in (1, 2, 4)),
        *(attempt(model.perplexity, "a b c . g 好 new", order=order) for order in (1, 2, 3, 4)),
    ]


def trained(*texts, **options):
    model = Model(**options)
    model.learn(texts)
    return model


def chatter(lines, seed=0):
    random = Random(seed)
    words = [f"w{number}" for number in range(300)]
    return [" ".join(random.choices(words, k=random.randint(1, 12))) for _ in range(lines)]


@given(st.lists(STEPS, min_size=6, max_size=25))
def test_any_history_of_learning_and_forgetting_equals_a_fresh_build(steps):
    model, kept = Model(), {}
    for step in steps:
        match step:
            case ("learn", documents, source):
                ids = model.learn(documents, source)
                kept |= {i: (item, source) for i, item in zip(ids, documents, strict=True)}
            case ("forget", ids):
                assert model.forget(ids) == len(ids & kept.keys())
                kept = {i: entry for i, entry in kept.items() if i not in ids}
            case ("forget source", source):
                model.forget_source(source)
                kept = {i: entry for i, entry in kept.items() if entry[1] != source}
            case ("query",):
                behaviour(model)
            case ("restore",):
                model = Model.from_bytes(model.to_bytes())
    fresh = Model()
    for document, source in kept.values():
        fresh.learn(document, source)
    assert behaviour(model) == behaviour(fresh)


def test_forgetting_from_a_large_model_equals_a_fresh_build():
    lines = chatter(30_000)
    model = trained(*lines)
    behaviour(model)
    model.forget(range(0, len(lines), 3))
    assert behaviour(model) == behaviour(trained(*(x for i, x in enumerate(lines) if i % 3)))


def test_held_out_is_the_last_fifth_of_each_source_under_a_model_of_the_rest():
    first, second = chatter(50), chatter(21, seed=1)
    model = Model()
    model.learn(first, "first")
    model.learn(second, "second")
    before = model.perplexity(first)
    expected = trained(*first[:40], *second[:16]).perplexity(first[40:] + second[16:])
    result = model.held_out_perplexity()
    assert result.perplexity == pytest.approx(expected.perplexity)
    assert (result.tokens, result.unknown) == (expected.tokens, expected.unknown)
    assert model.perplexity(first) == before


def test_holding_out_never_shows_to_another_thread():
    lines = chatter(3000)
    model = trained(*lines)
    expected = model.perplexity(lines[-5:])
    with ThreadPoolExecutor(2) as pool:
        holding = pool.submit(lambda: [model.held_out_perplexity() for _ in range(30)])
        scores = {model.perplexity(lines[-5:]) for _ in range(200)}
    assert scores == {expected}
    assert len(set(holding.result())) == 1


@pytest.mark.parametrize("order", [1, 2, 4, 5])
def test_any_order_can_be_asked_of_one_model(order):
    lines = chatter(200)
    expected = trained(*lines, order=order).perplexity(lines[:9])
    assert trained(*lines).perplexity(lines[:9], order=order) == expected


def test_lower_casing_and_stemming_apply_to_training_and_queries_alike():
    stemmed = trained("The Languages", "the lingo", tokens=Tokenization(lowercase=True, stem=4))
    expected = trained("the lang", "the ling").perplexity("the lang")
    assert stemmed.perplexity("THE LANGUID").perplexity == expected.perplexity
    assert Model.from_bytes(stemmed.to_bytes()).tokenization == stemmed.tokenization


@pytest.mark.parametrize(
    ("query", "error", "cause"),
    [
        (lambda: Model().babble(), TooLittleTextError, "Nothing has been learned"),
        (lambda: Model().perplexity("a"), TooLittleTextError, "Nothing has been learned"),
        (lambda: trained("a").held_out_perplexity(), TooLittleTextError, "two sentences"),
        (lambda: trained("a").perplexity(" \u200b"), EngineError, "nothing to score"),
        (lambda: trained("a").babble(order=6), EngineError, "1 to 5"),
        (lambda: trained("a").babble(words=0), EngineError, "from 1"),
        (lambda: trained(Document("a", "ann")).babble(like="bo"), EngineError, "one of: ann"),
        (lambda: Model(9, "chars"), EngineError, "1 to 8"),
        (lambda: Model(tokens="words"), EngineError, "chat"),
    ],
)
def test_bad_input_names_its_cause(query, error, cause):
    with pytest.raises(error, match=cause):
        query()


@pytest.mark.parametrize("smoothing", ["kneser-ney", "laplace", "none"])
def test_each_text_is_scored_as_it_would_be_alone(smoothing):
    model, estimator = Model(), Estimator(smoothing)
    model.learn(["the cat sat", "the dog sat down. Then it ran"])
    texts = ["", "a zebra sat", " ", "the cat sat", "the dog sat down. Then it ran", ""]
    each = model.score_each(texts, estimator=estimator)
    assert each.tokens.tolist() == [0, 4, 0, 4, 10, 0]
    assert each.unknown.tolist() == [0, 2, 0, 0, 0, 0]
    for at in (1, 3, 4):
        alone = model.perplexity(texts[at], estimator=estimator).perplexity
        assert each.perplexity[at] == pytest.approx(alone)
        assert 10 ** each.log_probability[at] == pytest.approx(alone ** -each.tokens[at])
    assert math.isnan(each.perplexity[0])
    assert not len(model.score_each([]).tokens)


def test_learning_in_batches_changes_nothing():
    documents = [Document(text, f"author {at % 7}") for at, text in enumerate(zipf(100))]
    whole, batched = Model(), Model()
    whole.learn(documents)
    with patch("corpus_engine.ngrams.model.DOCUMENTS_AT_ONCE", 9):
        batched.learn(documents)
    assert batched.to_bytes() == whole.to_bytes()


@pytest.mark.parametrize("order", [1, 3, 5])
def test_scoring_on_several_threads_keeps_each_texts_place_and_score(order):
    model, texts = Model(), [f"{text} new{at}" for at, text in enumerate(zipf(200))]
    model.learn(zipf(300))
    with patch.multiple(evaluation, _SHORTEST_SLICE=10, _LONGEST_SLICE=200):
        each = model.score_each(texts, order=order)
    alone = [model.perplexity(text, order=order) for text in texts]
    assert each.perplexity.tolist() == pytest.approx([result.perplexity for result in alone])
    assert each.unknown.tolist() == [result.unknown for result in alone]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Model().learn(5), "not as int"),
        (lambda: Model().learn(b"x"), "not as bytes"),
        (lambda: Model().learn(["a", b"x"]), "not as bytes"),
        (lambda: Model().perplexity([None]), "not as NoneType"),
        (lambda: Model(order="3"), "whole number"),
        (lambda: Model().score_each(["a"], estimator=Estimator("mixture")), "caches"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(EngineError, match=cause):
        call()
