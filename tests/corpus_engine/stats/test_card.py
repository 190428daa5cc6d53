from random import Random

import pytest

from corpus_engine import Document, Model
from corpus_engine.charts.stats import stats_chart
from corpus_engine.library.shelves import Library
from corpus_engine.stats.card import TooFewMessagesError, author_stats, chat_stats
from corpus_engine.stats.habits import habits

COMMON = ("the", "a", "we", "it", "is", "and", "of", "to", "so", "very", "that", "was")


def chatter(author, count, form="{}", length=8, seed=0):
    random = Random(f"{author}{seed}")
    lines = (" ".join(random.choices(COMMON, k=length)) for _ in range(count))
    return [Document(form.format(line), author) for line in lines]


def learned(*parts):
    model = Model()
    model.learn([document for part in parts for document in part])
    return model


def test_signature_words_are_ones_own_in_any_capitals_and_in_several_messages():
    model = learned(
        chatter("ann", 20, "{} walrus"),
        chatter("ann", 10, "Walrus {} https://walrus.example <@123>", seed=1),
        chatter("ann", 1, "{}" + " spam" * 40),
        chatter("bob", 60),
    )
    assert author_stats(model, "ann").words == ["walrus"]
    assert "walrus" not in author_stats(model, "ann", lambda word: word != "walrus").words


def test_someone_who_is_only_ever_addressed_is_no_signature_word():
    model = learned(chatter("ann", 40, "sam: {} walrus"), chatter("bob", 60))
    assert author_stats(model, "ann").words == ["walrus"]


def test_a_habit_is_what_one_does_more_than_the_others():
    own, others = ["what now?", "Why?", "so..", "ok?"], ["what now", "fine", "Well?", "no"]
    found = [(habit.name, habit.share, habit.others) for habit in habits(own, others)]
    assert sorted(found) == [("Asks a question", 0.75, 0.25), ("Trails off…", 0.25, 0)]


def test_a_parrot_is_predictable_and_a_mimic_is_not_recognisable():
    parrot = [Document(f"GOOD MORNING ALL {n % 3}!", "parrot") for n in range(60)]
    model = learned(parrot, *(chatter(name, 60) for name in ("ann", "bob", "cy")))
    before = model.perplexity("the very walrus")
    own, mimic = author_stats(model, "parrot"), author_stats(model, "ann")
    assert (own.predictability, own.recognition.right, own.recognition.among) == (1, 30, 4)
    assert mimic.predictability < 0.5
    assert mimic.recognition.right < 20
    assert model.perplexity("the very walrus") == before


def test_a_message_is_scored_as_if_it_had_not_been_learned():
    unique = [Document(" ".join(f"w{n}x{k}" for k in range(8)), "ann") for n in range(30)]
    assert author_stats(learned(unique, chatter("bob", 30)), "ann").predictability == 0


def test_thirty_messages_are_enough_even_alone():
    model = learned(chatter("ann", 30))
    stats = author_stats(model, "ann")
    assert (stats.messages, stats.words_a_message, stats.recognition) == (30, 8, None)
    model.forget([0, 1])
    for ask in (lambda: author_stats(model, "ann"), lambda: chat_stats(model)):
        with pytest.raises(TooFewMessagesError) as refusal:
            ask()
        assert refusal.value.missing == 2


def test_a_chats_words_are_subjects_that_several_people_share():
    everyone = ("ann", "bob", "cy")
    model = learned(
        *(chatter(name, 100) for name in everyone),
        *(chatter(name, 8, "{} ladle") for name in everyone),
        chatter("ann", 24, "{} diary"),
    )
    stats = chat_stats(model)
    assert (stats.words[0], stats.authors, stats.messages) == ("ladle", 3, 348)
    assert "diary" not in stats.words


@pytest.mark.parametrize("text", ["$x^$ <:wave:123> 🦭 " * 30, "W" * 200, "灯台" * 70, "\u200b"])
def test_any_name_and_line_can_be_drawn(text):
    stats = author_stats(learned(Library().read("lighthouse").documents), "Pip")
    assert stats_chart(stats, text, text).png.startswith(b"\x89PNG")
