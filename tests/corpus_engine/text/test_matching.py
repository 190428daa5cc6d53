import pytest

from corpus_engine import Model
from corpus_engine.ngrams.generate import remarks
from corpus_engine.text.matching import runs_matching
from corpus_engine.text.stream import MARKERS
from corpus_engine.text.tokenizer import encode

FOUND = [
    ("école", "on va à l'école demain", "l'école"),
    ("ecole", "on va jusqu’École demain", "jusqu’École"),
    ("l’école", "une école ferme", "école"),
    ("istanbul", "yarın İstanbul çok güzel", "İstanbul"),
    ("ISTANBUL", "yarın İstanbul'da kal", "İstanbul'da"),
    ("école normale", "à l'École Normale demain", "l'École Normale"),
    ("ねこ", "今日はねこが来た", "はねこが"),
    ("ねこ", "これはねこです", "これはね こです"),
    ("コーヒー", "アイスコーヒーが好き", "アイスコーヒー"),
    ("고양이", "오늘 고양이가 왔다", "고양이가"),
    ("학교", "우리 학교에서는 논다", "학교에서는"),
    ("학교를", "우리 학교에 간다", "학교에"),
]


def matches(typed, text):
    stream = encode([text], "chat")
    runs = runs_matching(typed, stream)
    return [" ".join(stream.words[token - MARKERS] for token in run) for run in runs]


@pytest.mark.parametrize(("typed", "text", "tokens"), FOUND)
def test_a_word_is_found_as_it_is_typed(typed, text, tokens):
    assert matches(typed, text) == [tokens]


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("cat", "concatenate cats"),
        ("don", "I don't"),
        ("therapist", "the rapist"),
        ("학교", "학교장 대학교"),
        ("ねこ", "いいね。これ"),
        (" ", "a b"),
    ],
)
def test_part_of_another_word_is_not_the_word(typed, text):
    assert matches(typed, text) == []


@pytest.mark.parametrize(("typed", "text", "tokens"), FOUND)
def test_babble_is_about_it_until_it_is_forgotten(typed, text, tokens):
    model = Model()
    model.learn(["something else that is long enough to outweigh all the rest of the text"] * 3)
    model.learn([text], "notes")
    babble = model.babble(about=typed, seed=0)
    assert tokens.replace(" ", "") in babble.text.replace(" ", "")
    assert remarks.UNKNOWN_TOPIC not in babble.remarks
    model.forget_source("notes")
    assert remarks.UNKNOWN_TOPIC in model.babble(about=typed, seed=0).remarks
