from itertools import pairwise

import pytest

from corpus_engine import Document, EngineError, Model, tokenize
from corpus_engine.dialogue import dialogue
from corpus_engine.library.shelves import Library


@pytest.fixture(scope="module")
def chat():
    return Library().read("lighthouse").documents


@pytest.fixture(scope="module")
def model(chat):
    model = Model()
    model.learn(chat)
    return model


def long_words(text):
    return {word for word in tokenize(text.casefold()) if len(word) > 3}


def test_two_authors_take_turns_with_lines_that_nobody_wrote(model, chat):
    pairs, real = set(), {item.text for item in chat}
    for seed in range(10):
        lines = dialogue(model, turns=5, seed=seed).lines
        first, second = lines[0].author, lines[1].author
        assert first != second
        assert [line.author for line in lines] == [first, second, first, second, first]
        assert len({line.text for line in lines} - real) == 5
        pairs.add((first, second))
    assert len(pairs) > 3


def test_each_line_is_in_its_speakers_voice_and_takes_up_the_last(model):
    made = [dialogue(model, "DEX", "Bartholomew", turns=6, seed=seed).lines for seed in range(15)]
    is_lower = {"dex": [], "Bartholomew": []}
    for line in (line for lines in made for line in lines):
        is_lower[line.author].append(line.text.islower())
    assert sum(is_lower["dex"]) >= 40
    assert sum(is_lower["Bartholomew"]) <= 5
    shared = [long_words(a.text) & long_words(b.text) for lines in made for a, b in pairwise(lines)]
    assert sum(map(bool, shared)) >= 0.75 * len(shared)


def test_it_keeps_coming_back_to_its_subject(model):
    for seed in range(5):
        lines = dialogue(model, "Ngozi", "Bartholomew", about="ladle", turns=6, seed=seed).lines
        assert "ladle" in lines[0].text.lower()
        assert all("ladle" in (a.text + b.text).lower() for a, b in pairwise(lines))
    assert "have not seen" in dialogue(model, about="zzyzx", seed=1).remarks[0]


def test_a_seed_gives_the_same_and_nothing_forbidden_is_said(model):
    assert dialogue(model, seed=3) == dialogue(model, seed=3)
    lines = dialogue(model, turns=10, seed=3, forbidden=lambda text: " the " in text).lines
    assert not any(" the " in line.text for line in lines)


def test_whoever_a_line_was_addressed_to_is_left_out(chat):
    model = Model()
    model.learn([Document(f"sam: {item.text}", item.author) for item in chat])
    assert not any(line.text.startswith("sam") for line in dialogue(model, turns=8, seed=1).lines)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"first": "Pip", "second": "pip"}, "two different"),
        ({"first": "nobody"}, "no author called"),
        ({"turns": 1}, "from 2 to 100"),
        ({"cast": {"Pip": 9}}, "two or more authors"),
    ],
)
def test_refusals(model, options, reason):
    with pytest.raises(EngineError, match=reason):
        dialogue(model, **options)


def test_a_real_message_is_never_used_for_want_of_anything_else():
    model = Model()
    model.learn([Document("my secret plan", "ann"), Document("nothing much here", "bob")])
    with pytest.raises(EngineError, match="too little"):
        dialogue(model)
