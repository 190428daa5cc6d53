import io
import math

import pytest

from corpus_engine import EngineError, Estimator, lab
from tests.corpus_engine.helpers import SMOOTHED, trained, zipf

LINES = zipf(230)
CASES = [(estimator, order) for estimator in SMOOTHED for order in (1, 2, 3, 5)]


def exported(model, estimator=SMOOTHED[-1]):
    file = io.StringIO()
    lab.write_arpa(model, file, estimator=estimator)
    return file.getvalue()


def arpa_scorer(text, order):
    """The format's own back-off rule."""
    rows = (line.split("\t") for line in text.splitlines() if "\t" in line)
    table = {tuple(gram.split()): (float(p), float(*rest)) for p, gram, *rest in rows}

    def log10(gram):
        return (
            table[gram][0] if gram in table else table.get(gram[:-1], (0, 0))[1] + log10(gram[1:])
        )

    def score(line):
        words = ["<s>", *(w if (w,) in table else "<unk>" for w in line.split()), "</s>"]
        return sum(log10(tuple(words[:end][-order:])) for end in range(2, len(words) + 1))

    return score


def assert_scores_alike(make_scorer, estimator, order):
    model = trained(LINES[:210], order, "whitespace")
    model.perplexity("w1")
    model.forget(range(200, 210))
    score = make_scorer(exported(model, estimator))
    for line in LINES[190:]:
        result = model.perplexity(line, estimator=estimator)
        own = -result.cross_entropy * result.tokens * math.log10(2)
        assert score(line) == pytest.approx(own, abs=1e-4)


@pytest.mark.parametrize(("estimator", "order"), CASES, ids=str)
def test_the_file_scores_as_the_model_does(estimator, order):
    assert_scores_alike(lambda text: arpa_scorer(text, order), estimator, order)


@pytest.mark.parametrize(("estimator", "order"), CASES, ids=str)
def test_kenlm_loads_it_and_scores_alike(estimator, order, tmp_path):
    kenlm = pytest.importorskip("kenlm", reason="it is in the bench extra, and needs a compiler")

    def load(text):
        (tmp_path / "model.arpa").write_text(text)
        return kenlm.Model(str(tmp_path / "model.arpa")).score

    assert_scores_alike(load, estimator, order)


def test_words_that_look_like_markers_stay_apart_from_them():
    text = exported(trained(r"<s> \<s> <unk>", 1, "whitespace"))
    words = [line.split("\t")[1] for line in text.splitlines() if "\t" in line]
    assert sorted(words) == sorted(["<s>", "</s>", "<unk>", r"\<s>", r"\\<s>", r"\<unk>"])
    assert "\ta <space>" in exported(trained("a b", 2, "chars"))


def test_a_control_character_is_spelled_out_and_its_word_keeps_its_own_score():
    model = trained("a\x1b a\x1b a\x1b a\x07 a\x07 a<U+001B>", 2, "whitespace")
    score = arpa_scorer(exported(model), 2)
    spellings = {"a\x1b": "a<U+001B>", "a\x07": "a<U+0007>", "a<U+001B>": "a<U+003C>U+001B>"}
    for word, spelling in spellings.items():
        result = model.perplexity(word, estimator=SMOOTHED[-1])
        own = -result.cross_entropy * result.tokens * math.log10(2)
        assert score(spelling) == pytest.approx(own, abs=1e-4)


def test_an_unsmoothed_model_is_refused():
    with pytest.raises(EngineError, match="smoothed"):
        exported(trained("a"), Estimator("none"))
