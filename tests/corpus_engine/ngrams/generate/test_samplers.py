from collections import Counter

import pytest

from corpus_engine import lab
from tests.corpus_engine.helpers import ESTIMATORS, trained

DRAWS = 1500
# The 99.9th percentile of chi-squared, by degrees of freedom.
CRITICAL = {1: 10.83, 2: 13.82, 3: 16.27, 4: 18.47}


def assert_fits(drawn, odds):
    assert drawn.keys() == odds.keys()
    means = {key: drawn.total() * share / sum(odds.values()) for key, share in odds.items()}
    statistic = sum((drawn[key] - mean) ** 2 / mean for key, mean in means.items())
    assert statistic < CRITICAL[len(odds) - 1]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_the_next_word_follows_the_models_own_probabilities(estimator):
    model = trained(["a b c", "a b c", "a b d", "b a d", "c b a", "d c", "a b"])
    odds = lab.predict(model, "a b", estimator=estimator).words
    # Its end shows as one word fewer, so the prompt stops one short.
    texts = (
        model.babble("a", style="textbook", estimator=estimator, seed=seed).text.split()
        for seed in range(DRAWS)
    )
    continued = (words[2:3] or ["⟨end⟩"] for words in texts if words[1] == "b")
    assert_fits(Counter(word for [word] in continued), odds)


def test_the_textbook_start_is_uniform_over_contexts_however_common():
    model = trained("a b a b a b a b a b c d e", tokens="whitespace")
    starts = Counter(model.babble(words=2, style="textbook", seed=s).text for s in range(DRAWS))
    assert_fits(starts, dict.fromkeys(["a b", "b a", "b c", "c d"], 1))


def test_the_textbook_stream_follows_its_trigram_counts():
    model = trained("a b c a b c a b d a b", tokens="whitespace")
    words = model.babble(words=3 * DRAWS, style="textbook", seed=0).text.split()
    assert_fits(Counter(word for word in words if word in "cd"), {"c": 2, "d": 1})
