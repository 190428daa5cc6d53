import math
import re
from random import Random
from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import AuthorModel, Document, EngineError, TooLittleTextError, read_paths
from corpus_engine.authors import holdout, index
from corpus_engine.authors.results import METHODS
from corpus_engine.library.shelves import Library

CHAT = Library().read("lighthouse").documents
CUT = len(CHAT) * 4 // 5
MODEL = AuthorModel(CHAT)
DOCUMENTS = st.builds(
    Document,
    st.text("abC1 .!好", max_size=20) | st.just("ab, C " * 400),
    st.sampled_from("pqr"),
    st.none() | st.sampled_from([0.0, 5.5, 1e5, 1e9]),
)


def odds(result):
    return {candidate.author: candidate.probability for candidate in result.ranking}


def same(found, expected):
    return (found.ranking, found.words, found.habits) == (
        expected.ranking,
        expected.words,
        expected.habits,
    )


@given(st.lists(DOCUMENTS, max_size=10), st.lists(DOCUMENTS, max_size=10), st.randoms())
def test_answers_depend_only_on_the_documents_held(kept, gone, random):
    kept += [Document("a", "p"), Document("b", "q")]
    model, everything = AuthorModel(kept[-2:]), kept[:-2] + gone
    model.rank("a", "overlap")
    for document in random.sample(everything, len(everything)):
        model.learn([document])
    model.rank("ab C1. 好!")
    for document in gone:
        model.forget([document])
    fresh = AuthorModel(kept)
    for method in METHODS:
        for text in ("ab C1. 好!", "a"):
            found = model.rank(text, method)
            assert found == fresh.rank(text, method)
            assert sum(odds(found).values()) == pytest.approx(1)


def test_shards_and_gaps_change_nothing_in_a_real_chat(monkeypatch):
    monkeypatch.setattr(index, "_SHARD_CHARACTERS", 3000)
    others = [Document(item.text + "?", "zed", item.time) for item in CHAT[:300]]
    model, shuffled = AuthorModel(), Random(0).sample(CHAT + others, len(CHAT) + 300)
    for start in range(0, len(shuffled), 7):
        model.learn(shuffled[start : start + 7])
    model.forget(others)
    assert model.rank("who left a crab here") == MODEL.rank("who left a crab here")
    assert model.held_out_accuracy() == MODEL.held_out_accuracy()


@pytest.mark.parametrize("method", METHODS)
def test_a_learned_text_is_scored_as_if_it_had_not_been(method):
    text = CHAT[400].text
    before = MODEL.rank("the ladle", method)
    found = MODEL.rank(text, method)
    assert (found.learned, found.left_out, found.documents) == (True, True, len(CHAT) - 1)
    assert same(found, AuthorModel(CHAT[:400] + CHAT[401:]).rank(text, method))
    assert not same(found, MODEL.rank(text, method, leave_out=False))
    assert MODEL.rank("the ladle", method) == before


def test_an_id_finds_its_message_and_no_other():
    early, late = Document("lol ok", "Pip", 1, "7"), Document("lol ok", "dex", 2, "8")
    model = AuthorModel([*CHAT[:50], early, late])

    def holding(document, text):
        return AuthorModel([*CHAT[:50], document]).rank(text, leave_out=False)

    assert same(model.rank("lol, ok!", id="7"), holding(late, "lol, ok!"))
    assert same(model.rank("lol ok"), holding(early, "lol ok"))
    assert not model.rank("lol ok", id="9").learned
    assert model.rank(CHAT[3].text, id="9").left_out


def test_a_text_stays_in_when_leaving_it_out_leaves_no_choice():
    found = AuthorModel([Document("Good day.", "ann"), Document("yo", "bob")]).rank("yo")
    assert (found.learned, found.left_out, found.verdict) == (True, False, "can't tell")


def test_candidates_share_the_probability_in_the_same_ratio():
    everyone = odds(MODEL.rank("what a day"))
    few = odds(MODEL.rank("what a day", candidates=["Pip", "dex", "a stranger"]))
    assert few.keys() == {"Pip", "dex"}
    assert few["Pip"] == pytest.approx(everyone["Pip"] / (everyone["Pip"] + everyone["dex"]))
    with pytest.raises(EngineError, match="two candidates"):
        MODEL.rank("what a day", candidates=["Pip", "a stranger"])


def test_ranks_the_thousand_most_active_and_any_asked_for():
    documents = [Document(f"I am number{n} {n * 'o'}"[:30], f"{n:04}") for n in range(1100)]
    model = AuthorModel(documents)
    ranking = model.rank("number777 it is").ranking
    assert (len(ranking), ranking[0].author) == (1000, "0777")
    assert model.rank("number1050 ", candidates=["0001", "1050"]).ranking[0].author == "1050"


def test_recent_activity_counts_only_with_dates():
    texts = [(f"hello {n % 50}", "old" if n < 50 else "new") for n in range(100)]
    dated = AuthorModel(Document(*pair, time=3600.0 * n) for n, pair in enumerate(texts))
    assert odds(dated.rank("hello"))["new"] > 0.55
    assert odds(AuthorModel(Document(*pair) for pair in texts).rank("hello"))["new"] == 0.5


def test_the_verdicts():
    assert MODEL.rank("Darling, the acoustics are simply divine...").verdict == "sure"
    assert MODEL.rank("It is.").verdict == "can't tell"
    assert (
        MODEL.rank("Все люди рождаются свободными и равными в своих правах").verdict
        == "nobody here"
    )
    assert MODEL.rank("the", "overlap").verdict is None


@pytest.mark.parametrize(
    "text",
    [
        *("and and and and and", "zzz", "crab", "Darling!", "lol", "!!!", "ha haha hahaha"),
        *("And and AND", "who left a crab " * 3, "zzz zzzz zzzzz"),
    ],
)
def test_too_little_or_only_repeats_is_no_answer(text):
    found = MODEL.rank(text)
    assert found.verdict != "sure"
    assert not found.has_odds or found.ranking[0].probability < 0.7


def test_a_members_own_word_is_not_a_strangers():
    words = {word for item in CHAT[:60] for word in item.text.split() if word.isalpha()}
    assert sum(MODEL.rank(word).verdict == "nobody here" for word in words) < len(words) / 20


def test_nobody_is_given_no_reasons():
    found = MODEL.rank("asdf qwer zxcv")
    assert (found.verdict, found.has_odds, found.words + found.habits) == ("nobody here", False, [])


def test_cites_only_words_that_the_winner_has_used():
    model, cited = AuthorModel(CHAT[:CUT]), 0
    for document in CHAT[CUT:]:
        found = model.rank(document.text)
        own = " ".join(d.text for d in CHAT[:CUT] if d.author == found.ranking[0].author)
        for clue in found.words:
            edge = r"\b" * clue.text.isalpha()
            assert re.search(edge + re.escape(clue.text) + edge, own, re.IGNORECASE)
            cited += 1
    assert cited > 300


def test_a_text_that_was_learned_as_paragraphs_is_left_out():
    paragraphs = [
        Document(text, "Pip") for text in ("Dear all,", "The ladle is lost!", "Dear all,")
    ]
    others = [*CHAT[:50], Document("Dear all,", "dex")]
    model, text = AuthorModel(others + paragraphs), "\n\n".join(d.text for d in paragraphs)
    assert same(model.rank(text), AuthorModel(others).rank(text))
    assert model.evaluate([Document(text, "Pip")]).left_out == 1
    assert not model.rank(text + "\n\nDear all,").learned


@pytest.mark.parametrize("dress", ["{}", "{}...", "{}!!", "{}."])
@pytest.mark.parametrize(
    "text", ["xqzv blorp fnord", "asdf qwer zxcv", "jkhdfg", "да", "नमस्ते", "مرحبا", "人人"]
)
def test_a_members_habits_do_not_vouch_for_gibberish(text, dress):
    for cased in (text, text.capitalize()):
        assert MODEL.rank(dress.format(cased)).verdict != "sure"


def test_a_script_of_thousands_of_characters_is_not_gibberish_where_it_is_spoken():
    def character(word):
        return chr(ord("一") + crc32(word[0].strip().lower().encode()) % 3000)

    chat = [Document(re.sub(r"\w+ *", character, d.text), d.author, d.time) for d in CHAT]
    verdicts = AuthorModel(chat[:CUT]).evaluate(chat[CUT:]).verdicts
    assert verdicts["nobody here"] < 0.1
    assert verdicts["sure"] > 0.3


def test_clues_are_what_sets_the_winner_apart():
    fillers = ["we saw the boat", "it is late", "the tide is out", "nice one", "see you soon"] * 6
    model = AuthorModel(
        [Document(f"{text} matey!", "<@1>") for text in fillers]
        + [Document(f"{text} indeed", "<@2>") for text in fillers]
    )
    found = model.rank("the boat is late matey!")
    assert (found.ranking[0].author, found.words[0].text) == ("<@1>", "matey")
    assert "ends with “!”" in [clue.text for clue in found.habits]
    margin = math.log2(found.ranking[0].probability / found.ranking[1].probability)
    # Clues against the winner are not listed, so those for it add up to the margin or more.
    assert 0.9 * margin < sum(clue.bits for clue in found.words + found.habits) < 1.5 * margin


@pytest.mark.parametrize(
    ("first", "second", "query"),
    [
        ("今日は天気がいいですね", "我们明天一起去吃饭吧", "明天去吃饭"),
        ("मुझे चाय पसंद है", "كيف حالك اليوم", "حالك"),
        ("👍👍 🎉", "😭 💀💀\ud800\0", "💀"),
        ("yes", "no", "no!"),
        ("good morning all", "pizza time folks", "pizza"),
    ],
)
def test_any_script_and_single_words(first, second, query):
    model = AuthorModel([Document(first, "a"), Document(second, "b")] * 3)
    for method in ("style", "overlap"):
        assert model.rank(query, method).ranking[0].author == "b"


def test_whole_books():
    books = {name: " ".join(d.text for d in CHAT if d.author == name) for name in ("Pip", "dex")}
    model = AuthorModel(Document(text[:3000] * 150, name) for name, text in books.items())
    for name, text in books.items():
        assert model.rank(text[3000:] * 100).ranking[0].author == name
        assert model.rank(text[:3000] * 100).words


def test_tells_the_starter_characters_apart_and_knows_it():
    result = AuthorModel(CHAT[:CUT]).evaluate(CHAT[CUT:])
    record = MODEL.held_out_accuracy()
    assert record.accuracy == result.accuracy > 0.75
    assert record.most_active == result.most_active < 0.4
    assert AuthorModel(CHAT[:6]).held_out_accuracy() is None


def test_evaluation_leaves_out_what_was_learned():
    honest, lookup = (MODEL.evaluate(CHAT[::8], leave_out=out) for out in (True, False))
    assert (honest.left_out, lookup.left_out) == (len(CHAT[::8]), 0)
    assert honest.accuracy < lookup.accuracy


def test_forgetting_gives_memory_back():
    model = AuthorModel(CHAT)
    assert model.nbytes > 10 * sum(len(document.text) for document in CHAT)
    model.forget(CHAT[50:])
    assert model.nbytes == AuthorModel(CHAT[:50]).nbytes
    assert model.documents() == CHAT[:50]


def test_gives_the_disputed_federalist_papers_to_madison(corpora):
    [papers] = read_paths([corpora / "federalist.jsonl.gz"])
    known = [paper for paper in papers.documents if paper.author not in ("disputed", "joint")]
    disputed = [paper for paper in papers.documents if paper.author == "disputed"]
    assert AuthorModel(known).evaluate(disputed).predictions == ["madison"] * 12


def test_enron(corpora):
    train, test = holdout.split(read_paths([corpora / "enron10.jsonl.gz"])[0].documents)
    model = AuthorModel(train)
    assert model.evaluate(test).accuracy >= 0.847
    assert model.evaluate(test, "bigram-distance").accuracy == pytest.approx(0.601, abs=0.001)


def test_bad_input():
    with pytest.raises(TooLittleTextError, match="only one, ann"):
        AuthorModel([Document("a", "ann"), Document("b")]).rank("a")
    with pytest.raises(TooLittleTextError, match="none"):
        AuthorModel().rank("a")
    with pytest.raises(EngineError, match="nothing to attribute"):
        MODEL.rank(" \u200b")
    with pytest.raises(EngineError, match="no method “svm”"):
        MODEL.rank("a", "svm")


def test_refuses_to_forget_what_it_never_learned():
    model = AuthorModel(CHAT[:20])
    before = model.rank("hello")
    with pytest.raises(EngineError, match="were learned"):
        model.forget([CHAT[0], CHAT[0]])
    assert model.rank("hello") == before
