import math
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Model, ReadOptions, read_paths
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.smoothing.kneser_ney import kneser_ney
from corpus_engine.text.stream import END, MARKERS, START, UNKNOWN

WORDS = st.integers(MARKERS, MARKERS + 7)
SENTENCES = st.lists(st.lists(WORDS, min_size=1, max_size=8), min_size=1, max_size=40)


def padded(sentences):
    return np.array([token for words in sentences for token in (START, *words, END)], np.int32)


def probability(counts, history, token, order):
    path = counts.trie.walk(np.array([START, *history, token], np.int32), order, None, add=False)
    return kneser_ney(counts, path, counts.vocabulary_size)[-1]


def textbook(sentences, order):
    """Chen and Goodman's definition, written for clarity, as a function of an n-gram."""
    tokens = [(START, *words, END) for words in sentences]
    raw = Counter(
        row[end - n : end]
        for row in tokens
        for end in range(2, len(row) + 1)
        for n in range(1, min(order, end) + 1)
    )
    before = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == order or g[0] == START else before[g] for g, c in raw.items()}

    def discounts(size):
        n = Counter(count for gram, count in counts.items() if len(gram) == size)
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def estimate(gram):
        if not gram:
            return 1 / (sum(len(known) == 1 for known in counts) + 1)
        siblings = [count for other, count in counts.items() if other[:-1] == gram[:-1]]
        if not siblings:
            return estimate(gram[1:])
        taken, count = discounts(len(gram)), counts.get(gram, 0)
        spare = sum(taken[min(sibling, 3)] for sibling in siblings)
        return (count - taken[min(count, 3)] + spare * estimate(gram[1:])) / sum(siblings)

    return estimate


def test_the_arithmetic_on_one_sentence():
    model = Model(order=2)
    model.learn("a b")
    # Too small for estimates, so D = 0.5. The vocabulary is a, b, the end and the unknown word.
    unigram = (1 - 0.5) / 3 + 0.5 / 4
    bigram = (1 - 0.5) / 1 + 0.5 * unigram
    assert model.perplexity("a b").perplexity == pytest.approx(1 / bigram)
    unknown = model.perplexity("z")
    assert unknown.cross_entropy == pytest.approx(-math.log2(0.5 * (0.5 / 4) * unigram) / 2)
    assert (unknown.tokens, unknown.unknown) == (2, 1)


@given(SENTENCES, SENTENCES, st.lists(WORDS | st.just(UNKNOWN), max_size=5), st.integers(1, 5))
def test_probabilities_sum_to_one_in_any_context_and_after_forgetting(kept, gone, history, order):
    counts = Counts(5)
    counts.update(padded(gone + kept), +1)
    counts.update(padded(gone), -1)
    vocabulary = {END, UNKNOWN}.union(*kept)
    for context in (history, kept[0][:4], gone[0][:4]):
        probabilities = [probability(counts, context, token, order) for token in vocabulary]
        assert sum(probabilities) == pytest.approx(1, abs=1e-12)
        assert min(probabilities) > 0


@pytest.mark.parametrize("order", [1, 2, 3, 4])
def test_agrees_with_the_definition(order):
    random = Random(order)
    words, weights = range(MARKERS, 200), [1 / rank for rank in range(1, 198)]
    sentences = [random.choices(words, weights, k=random.randint(1, 9)) for _ in range(210)]
    counts, expected = Counts(4), textbook(sentences[:200], order)
    counts.update(padded(sentences[:200]), +1)
    for sentence in sentences[195:]:
        for place, token in enumerate([*sentence, END]):
            gram = (START, *sentence[:place], token)[-order:]
            found = probability(counts, sentence[:place], token, order)
            assert found == pytest.approx(expected(gram))


@pytest.mark.parametrize(("order", "kenlm"), [(2, 185.7049), (3, 148.2815), (5, 141.1862)])
def test_gives_kenlms_penn_treebank_figures(corpora, order, kenlm):
    files = [corpora / "ptb" / f"{part}.txt.gz" for part in ("train", "test")]
    train, test = read_paths(files, ReadOptions(lines=True))
    model = Model(order, "whitespace")
    model.learn(train.documents)
    result = model.perplexity(test.documents)
    assert result.tokens == 82_430
    assert result.perplexity == pytest.approx(kenlm, abs=1e-4)
