import pytest

from corpus_engine import EngineError, Estimator, lab
from tests.corpus_engine.helpers import trained, zipf

UNSMOOTHED = Estimator("none")
LINES = ["the cat sat", "the cat ran", "the Car ran", "the dog"]


def test_next_words_are_ranked_and_may_end_the_sentence():
    model = trained(LINES)
    ranking = lab.predict(model, "No. the", estimator=UNSMOOTHED).words
    assert list(ranking.items()) == [("cat", 0.5), ("Car", 0.25), ("dog", 0.25)]
    assert list(lab.predict(model, "the dog", count=1).words) == ["⟨end⟩"]
    assert next(iter(lab.predict(model).words)) == "the"


def test_completions_share_out_the_probability_of_their_prefix():
    result = lab.predict(trained(LINES), "the ca", partial=True, estimator=UNSMOOTHED)
    assert result.words == pytest.approx({"cat": 2 / 3, "Car": 1 / 3})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": "zz", "partial": True}, "starts with “zz”"),
        ({"partial": True}, "part of a word"),
        ({"text": "zz", "estimator": UNSMOOTHED}, "nothing has ever followed"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(EngineError, match=cause):
        lab.predict(trained(LINES), **options)


def test_a_trailing_space_or_apostrophe_counts():
    letters = trained(["ab cd"], tokens="chars")
    for text, expected in (("ab", "␣"), ("ab ", "c"), ("ab␣", "c")):
        assert lab.predict(letters, text, estimator=UNSMOOTHED).words == {expected: 1}
    words = trained(["I don't", "I do"])
    assert lab.predict(words, "I don'", partial=True).words == {"don't": 1}
    assert lab.predict(words, "I ", partial=True).prefix is None


def test_the_mixture_remembers_earlier_sentences_and_completes_words():
    model, mixture = trained(zipf(300)), Estimator("mixture")
    primed, plain = (
        lab.predict(model, text, partial=True, count=300, estimator=mixture)
        for text in ("W1 w25 w25! W1 w2", "W1 w2")
    )
    assert primed.words["w25"] > 2 * plain.words["w25"]
    assert sum(primed.words.values()) == pytest.approx(sum(primed.weights.values()))
    assert len(lab.predict(model, estimator=mixture).words) == 10
