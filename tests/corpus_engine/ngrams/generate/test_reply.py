from random import Random

import pytest

from corpus_engine import Document, Model
from corpus_engine.library.shelves import Library
from tests.corpus_engine.helpers import trained

CHAT = Library().read("lighthouse").documents
CUSTOMS = {
    "good morning": "morning",
    "thanks!": "no problem",
    "всем пока": "до завтра",
    "谢谢": "不客气",
}


def channel(customs=CUSTOMS, people="abcd", delay=5):
    """Ordinary talk, with each exchange once for each of those who answer it."""
    documents = [Document(item.text, item.author, 9000 * n) for n, item in enumerate(CHAT[:200])]
    documents += [Document(f"ok {n}", f"p{n % 7}", 2e6 + n) for n in range(60)]
    time = 3e6
    for person in people:
        for said, answer in customs.items():
            time += 86400
            documents += [Document(said, "asker", time), Document(answer, person, time + delay)]
    return documents


def replies(model, text, count=8, **options):
    return {model.reply(text, seed=seed, **options).text for seed in range(count)}


@pytest.fixture(scope="module")
def chat():
    return trained(CHAT)


@pytest.mark.parametrize("stored", ["in order", "backwards", "shuffled"])
def test_a_greeting_is_answered_as_people_answered_it(stored):
    documents = channel()[:: -1 if stored == "backwards" else 1]
    if stored == "shuffled":
        Random(0).shuffle(documents)
    model = Model.from_bytes(trained(documents).to_bytes())
    for said, answer in CUSTOMS.items():
        assert replies(model, said) == {answer}
    assert replies(model, "<@1> THANKS, bot") == {"no problem"}
    assert "morning" not in replies(model, "good soup")


def test_thanks_with_a_question_is_no_cue():
    assert "no problem" not in replies(trained(channel()), "thanks, but where is the ladle?")


@pytest.mark.parametrize("options", [{"people": "abab"}, {"delay": 7200}], ids=str)
def test_two_people_or_late_answers_make_no_custom(options):
    assert "no problem" not in replies(trained(channel(**options)), "thanks!")


def test_several_people_make_a_custom_though_their_words_differ():
    documents = channel({})
    for day, (answer, who) in enumerate(zip(["np", "no problem"] * 2, "abcd", strict=True), 100):
        documents += [Document("thanks!", "asker", 86400 * day), Document(answer, who, 86400 * day)]
    assert not {"np", "no problem"} & replies(trained(documents), "thanks!")
    documents += [Document("np", "e", 1e8), Document("no problem", "e", 2e8)]
    assert replies(trained(documents), "thanks!", count=20) == {"np", "no problem"}


def test_a_stock_line_that_nobody_has_answered_gets_the_answer_to_its_core():
    lines = [
        Document(text, who) for text in ("thank you", "thank you ladle thief") for who in "xyz"
    ]
    documents = [*channel({"thank you": "np"}), *["a thief!"] * 8]
    for line in lines:
        documents += [line, *CHAT[:12]]
    assert replies(trained(documents), "thank you, ladle thief") == {"np"}


def test_answers_to_longer_thanks_count_too():
    documents = channel({"thanks, that was just the thing that I was looking for": "np"})
    documents += [Document("thanks", who, 1e8) for who in "xyz"]
    assert replies(trained(documents), "thanks!") == {"np"}


def test_a_subject_that_is_seldom_said_alone_is_no_cue():
    documents = channel({"ladle?": "no idea"})
    documents += [
        Document(f"I saw the ladle on stair {n} of the old tower today") for n in range(9)
    ]
    assert all("ladle" in text for text in replies(trained(documents), "ladle?"))


def test_nothing_follows_from_one_source_to_the_next():
    model = trained(channel({}))
    for n, person in enumerate("abcd"):
        model.learn(Document("thanks!", "asker", n), f"question {n}")
        model.learn(Document("no problem", person, n + 0.5), f"answer {n}")
    assert replies(model, "thanks!") != {"no problem"}


def test_a_custom_goes_with_what_is_forgotten_or_blocked():
    documents = channel(people="abcd")
    model = trained(documents)
    assert "no problem" not in replies(model, "thanks!", forbidden=lambda text: "problem" in text)
    model.forget(n for n, item in enumerate(documents) if item.author in ("a", "b"))
    assert "no problem" not in replies(model, "thanks!")


@pytest.mark.parametrize("answer", ["np @everyone", "<@12>", "https://a.com/np"])
def test_no_ping_or_link_is_a_custom(answer):
    texts = replies(trained(channel({"thanks!": answer})), "thanks!")
    assert not any("@" in text or "://" in text for text in texts)


def test_a_greeting_is_returned_in_kind_but_not_in_an_exchange():
    model = trained(channel({"ahoy hoy": "ahoy hoy"}))
    assert replies(model, "ahoy hoy") == {"ahoy hoy"}
    assert "ahoy hoy" not in replies(model, "ahoy hoy", earlier="ahoy hoy")


@pytest.mark.parametrize("subject", ["ladle", "seagull", "foghorn"])
def test_the_subject_is_the_bursty_word_and_not_the_rarest(chat, subject):
    question = f"honestly, whoever has the {subject}?"
    assert chat.keyword(question) == chat.reply(question).about == subject
    assert all(subject in text.lower() for text in replies(chat, question))


def test_an_exchange_keeps_its_subject_until_there_is_a_new_one(chat):
    assert chat.reply("really? why?", earlier="Someone took the ladle.").about == "ladle"
    assert chat.reply("tell me more", earlier="A seagull took it.", about="ladle").about == "ladle"
    assert chat.reply("and the foghorn?", about="ladle").about == "foghorn"


def test_a_reply_never_just_echoes():
    model = trained(["the red cat sat down", "my red cat ran off", "a cat"])
    said = {"the red cat ran off", "my red cat sat down"}
    assert not replies(model, "the red cat ran off", earlier="my red cat sat down") & said


@pytest.mark.parametrize("text", ["", "<@1>", "?!", "zzz", "x " * 5000])
@pytest.mark.parametrize("tokens", ["chat", "whitespace", "chars"])
def test_any_message_gets_a_repeatable_reply_with_no_remark_on_it(text, tokens):
    model = trained(CHAT[:100], tokens=tokens)
    reply = model.reply(text, seed=1)
    assert reply.text.strip()
    assert reply == model.reply(text, seed=1)
    assert not any("seen" in remark for remark in reply.remarks)
