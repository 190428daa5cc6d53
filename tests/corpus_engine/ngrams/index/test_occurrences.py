from collections import Counter
from random import Random

import numpy as np
import pytest

from corpus_engine.arrays import ABSENT
from corpus_engine.ngrams.index.occurrences import Occurrences
from corpus_engine.text.stream import END, START

A, B, C, D = 3, 4, 5, 6
SENTENCES = [[A, B, C]] * 3 + [[A, B, D]] + [[A, C, B], [B, A, D]] * 20
TOKENS = np.array([token for words in SENTENCES for token in (START, *words, END)], np.int32)


@pytest.fixture
def index():
    return Occurrences(TOKENS)


@pytest.mark.parametrize("context", [[], [START], [A], [A, B], [START, A, B]])
def test_draws_follow_the_maximum_likelihood_distribution(index, context):
    size, draws, random = len(context), 4000, Random(0)
    seen = Counter(
        token
        for place, token in enumerate(TOKENS.tolist())
        if token != START and TOKENS[max(0, place - size) : place].tolist() == context
    )
    drawn = Counter(TOKENS[index.after(context, random)] for _ in range(draws))
    assert drawn.keys() == seen.keys()
    expected = {token: draws * count / seen.total() for token, count in seen.items()}
    # The 99.9th percentile of chi-squared with 4 degrees of freedom, the most here.
    assert sum((drawn[token] - mean) ** 2 / mean for token, mean in expected.items()) < 18.5


def test_an_unseen_context_has_no_position(index):
    assert index.after([D, A], Random(0)) == index.after([99], Random(0)) == ABSENT


@pytest.mark.parametrize(("text", "run"), [([99], 0), ([D, D], 1), ([D, C, B, A, D, C], 3)])
def test_longest_run(index, text, run):
    assert index.longest_run(text) == run


def test_neighbours_with_the_same_low_bits_are_told_apart():
    twin = B + 2**16
    index = Occurrences(np.array([START, A, B, END, *[START, twin, END] * 2], np.int32))
    assert (index.count([A, B]), index.count([A, twin])) == (1, 0)
    assert index.after([A, twin], Random(0)) == ABSENT


def test_a_draw_can_avoid_a_token_and_keep_within_spans(index):
    random, within = Random(0), np.array([5, 10, 15, 20])
    assert {index.after([A, B], random, within=within) for _ in range(30)} == {8, 18}
    assert {index.after([A, B], random, unlike=C) for _ in range(30)} == {18}


def test_holes_in_long_lists_sway_no_draw():
    random = Random(0)
    tokens = np.array(
        [[START, *random.choices([A, B, C], k=2), END] for _ in range(30_000)], np.int32
    )
    index, kept = Occurrences(tokens.ravel()), np.ones(tokens.shape, np.bool_)

    def draws(occurrences, number):
        contexts, seeded = [[], [START], [A], [A, B], [START, C]] * 20, Random(1)
        found = [occurrences.after(context, seeded) for context in contexts]
        found += [*occurrences.every(7)[1], *occurrences.find(np.array([B, A], np.int32))]
        return number[found].tolist(), occurrences.count([A])

    holes = []
    for sentence in [0, 1, 29_999, *random.sample(range(2, 29_999), 9)]:
        index.remove(4 * sentence + np.arange(4))
        kept[sentence] = False
        holes.append(len(index.index.holes))
        fresh = draws(Occurrences(tokens[kept]), np.arange(kept.sum()))
        assert draws(index, np.cumsum(kept) - 1) == fresh
    assert holes[0]
    assert holes != sorted(holes)
