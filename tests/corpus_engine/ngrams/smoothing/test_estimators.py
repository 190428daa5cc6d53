import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import lm
from nltk.probability import FreqDist, SimpleGoodTuringProbDist

from corpus_engine import EngineError, Estimator, lab
from corpus_engine.ngrams.smoothing.estimators import distribution
from corpus_engine.ngrams.smoothing.good_turing import simple_good_turing
from corpus_engine.text.stream import MARKERS, START, UNKNOWN
from tests.corpus_engine.helpers import SMOOTHED, trained, zipf

LINES = st.lists(st.text("abcdef", min_size=1, max_size=8).map(" ".join), min_size=1, max_size=30)
HISTORIES = st.lists(st.integers(UNKNOWN, MARKERS + 8), max_size=5)


def probabilities(model, text, estimator, order=None):
    result = lab.explain(model, text, order=order, estimator=estimator, leave_out=False)
    return [2**-item.bits for item in result.surprises]


@pytest.mark.parametrize("estimator", SMOOTHED, ids=str)
@given(kept=LINES, gone=LINES, history=HISTORIES, order=st.integers(1, 5))
def test_probabilities_sum_to_one_and_none_is_zero(estimator, kept, gone, history, order):
    model = trained(kept, order=5)
    model.perplexity("a", estimator=estimator)
    model.forget(model.learn(gone))
    with model.open() as state:
        seen = state.corpus.vocabulary.numbers(kept[0].split()[:4], add=False).tolist()
        for context in (history, seen):
            _, odds = distribution(state.counts(order), [START, *context], order, estimator)
            assert odds.sum() == pytest.approx(1, abs=1e-9)
            assert odds.min() > 0


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("sigma", [None, 1, 0.05])
def test_unsmoothed_laplace_and_add_sigma_agree_with_nltk(order, sigma):
    lines = zipf(160, seed=order)
    oracle = lm.MLE(order) if sigma is None else lm.Lidstone(sigma, order)
    # One end marker, as here, and then the start marker taken out of nltk's V.
    padded = [["<s>"] * (order - 1) + line.split() + ["</s>"] for line in lines]
    ngrams = [[tuple(row[i : i + order]) for i in range(len(row) - order + 1)] for row in padded]
    oracle.fit(ngrams[:150], {word for row in padded[:150] for word in row})
    size = len(oracle.vocab) - (order > 1)
    model = trained(lines[:150], order)
    estimator = Estimator({None: "none", 1: "laplace"}.get(sigma, "add-sigma"), sigma or 0.01)
    for line, row in zip(lines[140:], ngrams[140:], strict=True):
        expected = [oracle.score(gram[-1], gram[:-1]) for gram in row]
        if sigma:
            totals = [oracle.context_counts(oracle.vocab.lookup(gram[:-1])).N() for gram in row]
            scales = [(n + sigma * len(oracle.vocab)) / (n + sigma * size) for n in totals]
            expected = np.multiply(expected, scales)
        assert probabilities(model, line, estimator) == pytest.approx(expected)


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("lines", [200, 20_000])
def test_good_turing_discounts_agree_with_nltk(size, lines):
    words = " ".join(zipf(lines, seed=size, words=20_000)).split()
    counts = FreqDist(zip(*(words[offset:] for offset in range(size)), strict=False))
    oracle, adjusted = (
        SimpleGoodTuringProbDist(counts),
        simple_good_turing(np.bincount([*counts.values()])),
    )
    for gram in {count: gram for gram, count in counts.items()}.values():
        assert adjusted[counts[gram]] == pytest.approx(oracle.prob(gram) * counts.N())


def test_katz_uses_those_discounts_and_backs_off_in_proportion():
    lines = zipf(500)
    model, katz = trained(lines, order=2), Estimator("good-turing")
    rows = [["<s>", *line.split(), "</s>"] for line in lines]
    pairs = FreqDist(pair for row in rows for pair in itertools.pairwise(row))
    oracle, after = SimpleGoodTuringProbDist(pairs), Counter(w for row in rows for w in row)["w9"]
    bigram = lab.predict(model, "w9", count=999, estimator=katz).words
    unigram = lab.predict(model, count=999, order=1, estimator=katz).words
    ratios = set()
    for word in unigram.keys() - {"⟨end⟩"}:
        if pairs["w9", word]:
            assert bigram[word] == pytest.approx(oracle.prob(("w9", word)) * pairs.N() / after)
        else:
            ratios.add(round(bigram[word] / unigram[word], 9))
    assert len(ratios) == 1


def test_the_arithmetic_of_interpolation():
    model = trained(["a b c", "a b", "b c"])

    def unigram(count):
        return (count + 0.01) / (10 + 0.01 * 5)

    assert probabilities(model, "a b z c", Estimator("interpolated", lambdas=(0.5, 0.3, 0.2))) == (
        pytest.approx(
            [
                0.5 * 2 / 3 + 0.3 * 2 / 3 + 0.2 * unigram(2),
                0.5 * 1 + 0.3 * 1 + 0.2 * unigram(3),
                0.2 * unigram(0),
                unigram(2),  # neither longer context was seen
                (0.3 * 1 + 0.2 * unigram(3)) / 0.5,  # "z c" was not seen
            ]
        )
    )


def test_only_an_unsmoothed_model_is_ever_infinite_and_it_names_the_ngram():
    model = trained("a b c")
    result = model.perplexity("a b z", estimator=Estimator("none"))
    assert (result.perplexity, result.first_unseen) == (math.inf, "a b z")
    assert model.perplexity("b", estimator=Estimator("none")).first_unseen == "⟨start⟩ b"
    assert all(model.perplexity("z b z", estimator=each).perplexity < 1e4 for each in SMOOTHED)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ((None, None, None), Estimator("kneser-ney")),
        ((None, 2.0, None), Estimator("add-sigma", 2.0)),
        ((None, None, ".1, .3 .6"), Estimator("interpolated", lambdas=(0.1, 0.3, 0.6))),
    ],
)
def test_a_parameter_implies_its_estimator(typed, expected):
    assert Estimator.choose(*typed) == expected


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (("laplace", 2.0, None), "takes no sigma"),
        (("none", None, "1"), "takes no lambdas"),
        ((None, 0.0, None), "above 0"),
        ((None, math.nan, None), "above 0"),
        ((None, None, ".5,.3,.3"), "add up to 1.1"),
        ((None, None, ".5,.5,0"), "cannot be 0"),
        ((None, None, "a,b"), "as numbers"),
        ((None, None, ".5,.5"), "Order 3 takes 3 lambdas"),
    ],
)
def test_bad_parameters_are_explained(typed, cause):
    with pytest.raises(EngineError, match=cause):
        trained("a").perplexity("a", estimator=Estimator.choose(*typed))
