import re
from collections import Counter
from itertools import pairwise
from statistics import fmean, median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Document, EngineError, Model, read_paths, tokenize
from corpus_engine.library.shelves import Library
from corpus_engine.ngrams.generate import remarks
from corpus_engine.text.brackets import unpaired
from corpus_engine.text.unsafe import unsafe_spans
from tests.corpus_engine.helpers import trained

CHAT = Library().read("lighthouse").documents
THREE = [
    "The cat sat on the mat today.",
    "A dog ran to the park at noon.",
    "We like to sit on hay.",
]
BITS = [*"ab()\"'*`_,.!@好「」😀", "**", "||", "cat", "here", "://", ".com", "<@1>", ":)", *" " * 9]
NOISE = st.lists(st.sampled_from(BITS), max_size=25).map("".join)


@pytest.fixture(scope="module")
def chat():
    return trained(CHAT)


def samples(model, *prompt, count=30, **options):
    return [model.babble(*prompt, seed=seed, **options) for seed in range(count)]


def test_it_is_new_and_no_ramble(chat):
    for sample in samples(chat, count=200):
        assert sample.tokens == len(tokenize(sample.text))
        assert sample.copied_run <= min(15, max(4, 0.7 * sample.tokens))
        assert sample.copied_run < sample.tokens
        assert len(sample.text.split()) <= 40
        assert sample.remarks == ()


def test_lengths_are_the_channels_or_the_authors():
    curt = [Document(" ".join(item.text.split()[:4]), "curt") for item in CHAT] * 2
    model = trained([*CHAT, *curt])
    everyone, author = (
        [len(sample.text.split()) for sample in samples(model, count=100, like=like)]
        for like in (None, "Bartholomew")
    )
    his = median(len(item.text.split()) for item in CHAT if item.author == "Bartholomew")
    assert abs(median(everyone) - 4) <= 3
    assert max(everyone) >= 18
    assert abs(median(author) - his) <= 3


def test_a_line_is_said_whole_only_if_three_people_have_said_it():
    shared = [
        Document(text, who) for text, who in (("gg wp", "a"), ("GG WP!", "b"), ("Gg wp", "c"))
    ]
    private = [Document("zug zug zop", who) for who in "ab"] + ["zug zug zop"]
    long = [Document("we all say this long line", who) for who in "abc"]
    model = trained([*CHAT[:300], *(shared + private + long) * 15])
    drawn = samples(model, count=80)
    assert {s.text for s in drawn if s.stock} == {item.text for item in shared}
    drawn += samples(model, words=3)
    assert not {"zug zug zop", long[0].text} & {sample.text for sample in drawn}
    assert not any(s.stock for s in samples(model, forbidden=lambda text: "gg" in text.lower()))
    model.forget(range(302, 300 + 9 * 15, 9))
    assert not any(sample.stock for sample in samples(model))


def test_a_prompt_goes_on_in_many_ways(chat):
    drawn = samples(chat, "I think that", count=60)
    assert max(Counter(tuple(sample.text.split()[3:9]) for sample in drawn).values()) <= 6


def test_six_short_lines_give_different_sentences():
    lines = ["hello there", "how are you", "I like pizza", "it is late", "see you soon", "no way"]
    texts = [sample.text for sample in samples(trained(lines), count=60)]
    assert len(set(texts[:10])) >= 5
    assert not set(texts) & set(lines)


@pytest.mark.parametrize("style", ["natural", "textbook"])
def test_what_is_avoided_is_said_again_only_if_there_is_nothing_else(style):
    model, said = trained(THREE), []
    for _ in range(3):
        sample = model.babble(style=style, seed=0, avoid=said)
        assert sample.text not in said
        assert sample.seed == (None if said else 0)
        said.append(sample.text)
    assert trained("hello").babble(style=style, avoid=["hello"]).text == "hello"


@pytest.mark.parametrize("words", [7, 12, 30])
def test_a_number_of_words_ends_where_a_sentence_does(chat, words):
    endings = {item.text.split()[-1] for item in CHAT}
    for sample in samples(chat, words=words):
        assert len(sample.text.split()) == words
        assert sample.text[-1] in ".!?" or sample.text.split()[-1] in endings


@pytest.mark.parametrize("order", [3, 5])
def test_three_sentences_make_something_new_by_backing_off(order):
    drawn = samples(trained(THREE), order=order)
    assert not {sample.text for sample in drawn} & set(THREE)
    assert {s.remarks for s in drawn} == {("Backed off to order 2 to say something new.",)}


@pytest.mark.parametrize(
    ("subject", "clause", "opening"),
    [
        ("The cook", "sailors", "Sailors"),
        ('"The cook', "sailors", "Sailors"),
        ("the cook", "sailors", "sailors"),
        ("The cook", "x86s", "x86s"),
        ("İnsan", "insan", "İnsan"),
        ("Ilık", "iyi", "iyi"),
    ],
)
def test_a_clause_can_open_with_the_capital_that_its_document_has(subject, clause, opening):
    lines = [f"{subject} slept; {clause} ran to the {n} deck with no {n} hat." for n in "abcdef"]
    drawn = {sample.text.split()[0] for sample in samples(trained(lines), count=60)}
    assert opening in drawn
    assert drawn <= {opening, subject.split()[0].lstrip('"')}


def test_it_seldom_says_the_same_thing_twice(chat):
    assert len({sample.text for sample in samples(chat, count=300)}) > 270


def test_another_closing_mark_does_not_make_a_copy_new():
    for sample in samples(trained(["are you?", "not you!", "just you."])):
        assert sample.text[:-1] not in ("are you", "not you", "just you")


def test_it_would_rather_copy_most_of_a_message_than_all_of_one():
    forms = ("i love my {} so much lol", "Please keep my {} outside today.")
    lines = [form.format(pet) for pet in ("cat", "newt", "owl", "yak") for form in forms]
    assert sum(sample.text in lines for sample in samples(trained(lines), count=100)) < 10


def test_it_says_when_it_can_only_copy():
    sample = trained("There is but one way to say this.").babble()
    assert (sample.copied_run, sample.remarks) == (sample.tokens, (remarks.TOO_SMALL,))


@pytest.mark.parametrize("tokens", ["chat", "whitespace", "chars"])
def test_about_grows_both_ways_from_a_word_in_any_capitals(tokens):
    drawn = samples(trained(CHAT, 5 if tokens == "chars" else 3, tokens), about="LADLE")
    sides = [re.split("(?i)ladle", sample.text, maxsplit=1) for sample in drawn]
    assert min(len(set(side)) for side in zip(*sides, strict=True)) > 10


def test_growing_backwards_uses_learned_ngrams_and_reaches_a_start(chat):
    corpus = "\n".join(f" {' '.join(tokenize(document.text))} " for document in CHAT)
    for sample in samples(chat, about="ladle", order=2):
        tokens = tokenize(sample.text)
        assert all(f" {a} {b} " in corpus for a, b in pairwise(tokens))
        assert re.search(rf"(?m)(^|[.!?]) {re.escape(tokens[0])} ", corpus)


@pytest.mark.parametrize("words", [1, 2, 5, 30])
@pytest.mark.parametrize("prompt", ["", "Well"])
def test_about_fits_into_any_number_of_words(chat, prompt, words):
    for sample in samples(chat, prompt, count=10, about="ladle", words=words):
        assert "ladle" in sample.text.lower()
        assert len(sample.text.split()) == words + bool(prompt)


def test_an_unknown_topic_is_owned_up_to(chat):
    assert chat.babble(about="zzz", seed=0).remarks[0] == remarks.UNKNOWN_TOPIC
    partly = chat.babble(about="the zzz ladle", seed=0)
    assert partly.remarks[0] == remarks.PARTLY_KNOWN_TOPIC
    assert "ladle" in partly.text.lower()


def test_a_prompt_is_remarked_on_only_if_its_last_word_is_unknown(chat):
    assert chat.babble("the zzz", seed=0).remarks == (remarks.UNKNOWN_PROMPT,)
    backed_off = chat.babble("zzz the", seed=0)
    assert (backed_off.remarks, backed_off.stretches[1].order) == ((), 2)
    assert chat.babble("tHE", seed=0).remarks == ()


def test_what_a_prompt_opens_is_closed(chat):
    for sample in samples(chat, 'She said ("the'):
        assert unpaired(sample.text) == ([], "")
        assert sample.text.startswith('She said ("the')


def test_like_keeps_to_an_author_who_has_said_enough(chat):
    own = {token for item in CHAT if item.author == "Pip" for token in tokenize(item.text)}
    for sample in samples(chat, like="pip"):
        assert set(tokenize(sample.text)) <= own
        assert sample.like == "Pip"
        assert remarks.BORROWED not in sample.remarks


def test_like_borrows_from_the_channel_for_one_who_has_not():
    model = trained([*CHAT, Document("Zounds, I think it is in the cellar again", "<@1>")])
    drawn = samples(model, like="<@1>")
    assert all(s.text.startswith("Zounds") and remarks.BORROWED in s.remarks for s in drawn)
    assert len({sample.text for sample in drawn}) > 10


def test_more_chaos_copies_less(chat):
    runs = [fmean(s.copied_run for s in samples(chat, chaos=c)) for c in (0, 0.5, 0.75, 1)]
    assert runs == sorted(set(runs), reverse=True)
    assert {part.order for part in chat.babble(chaos=1, seed=0).stretches[1:]} == {1}


@pytest.mark.parametrize(
    "options", [{"chaos": 2}, {"chaos": float("nan")}, {"about": "a", "style": "textbook"}]
)
def test_options_that_make_no_sense_are_refused(chat, options):
    with pytest.raises(EngineError, match=r"(?i)chaos"):
        chat.babble(**options)


@pytest.mark.parametrize("style", ["natural", "textbook", "invented"])
@pytest.mark.parametrize("words", [None, 30])
def test_the_stretches_make_up_the_text(chat, style, words):
    for sample in samples(chat, "the", count=5, style=style, words=words):
        assert "".join(stretch.text for stretch in sample.stretches) == sample.text
        assert all(1 <= stretch.order <= 3 for stretch in sample.stretches[1:])
        assert sample.stretches[0].order == (3 if style == "invented" else 0)


@pytest.mark.parametrize(("tokens", "order"), [("chat", 2), ("whitespace", 2), ("chars", 3)])
def test_custom_emoji_come_out_whole(tokens, order):
    emoji = ["<:party_cat_:1234>", "<a:party_dog:1243>"]
    lines = [f"{emoji[n % 2]} {item.text}" for n, item in enumerate(CHAT[:100])]
    model = trained(lines, order, tokens)
    text = " ".join(sample.text for sample in samples(model))
    assert all(one in text for one in emoji)
    assert not set(text.replace(emoji[0], "").replace(emoji[1], "")) & set("<>")


@given(
    st.lists(NOISE, max_size=6),
    st.sampled_from(["chat", "whitespace", "chars"]),
    st.integers(1, 5),
    st.sampled_from([0, 0.5, 1]),
    st.sampled_from([None, "cat"]),
)
def test_any_corpus_gives_a_balanced_safe_answer(texts, tokens, order, chaos, about):
    sample = trained([*texts, "a cat"], order, tokens).babble(chaos=chaos, about=about, seed=0)
    assert sample.text == sample.text.strip() != ""
    assert unpaired(sample.text) == ([], "")
    assert unsafe_spans(sample.text) == []


def test_keyword_is_a_known_word_that_may_be_said(chat):
    assert chat.keyword("<@1> What is the LADLE for, zzz? https://ladle.com") == "LADLE"
    assert chat.keyword("the ladle", forbidden=lambda text: "ladle" in text) == "the"
    assert chat.keyword("zzz <@1> !") is chat.keyword("") is Model().keyword("the") is None


def test_a_forgotten_word_is_no_longer_known():
    model = trained(THREE)
    model.babble()
    model.forget(model.learn("a zebra"))
    assert model.keyword("zebra") is None


@pytest.mark.parametrize("language", ["arb", "cmn_hans", "hin", "jpn", "rus", "spa"])
def test_every_script_is_spaced_as_it_was_written(corpora, language):
    [reading] = read_paths([corpora / "udhr" / f"{language}.txt"])
    corpus = " ".join(" ".join(item.text.split()) for item in reading.documents)
    for sample in samples(trained(reading.documents)):
        for left, right in pairwise(sample.stretches):
            assert left.text[-1] + right.text[:2] in corpus
