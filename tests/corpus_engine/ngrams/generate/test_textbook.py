from itertools import product

import pytest

from corpus_engine import Document, Estimator, Model, Tokenization, TooLittleTextError, tokenize
from corpus_engine.library.shelves import Library
from corpus_engine.ngrams.generate import textbook
from corpus_engine.ngrams.index.occurrences import Occurrences

CHAT = Library().read("lighthouse").documents


def trained(texts, **options):
    model = Model(**options)
    model.learn(texts)
    return model


def runs(tokens, size):
    return {tuple(tokens[start : start + size]) for start in range(len(tokens) - size + 1)}


@pytest.fixture(scope="module")
def chat():
    return trained(CHAT)


def test_a_seed_reproduces_the_text(chat):
    first = chat.babble()
    assert chat.babble(seed=first.seed) == first
    assert len({chat.babble(seed=seed).text for seed in range(20)}) > 15


@pytest.mark.parametrize("order", [2, 3, 4])
def test_every_ngram_was_learned_and_the_copied_run_is_the_longest(order):
    model = trained(CHAT, tokens="whitespace")
    corpus = [document.text.split() for document in CHAT]
    for seed in range(8):
        sample = model.babble(order=order, seed=seed)
        words = sample.text.split()
        used = min(stretch.order for stretch in sample.stretches)
        assert used == order or f"Backed off to order {used} " in sample.remarks[0]
        assert runs(words, used) <= set().union(*(runs(text, used) for text in corpus))
        for size, found in ((sample.copied_run, True), (sample.copied_run + 1, False)):
            assert any(runs(words, size) & runs(text, size) for text in corpus) == found


def test_it_prefers_new_sentences(chat):
    samples = [chat.babble(seed=seed) for seed in range(100)]
    assert all(sample.copied_run < len(tokenize(sample.text)) for sample in samples)


@pytest.mark.parametrize("tokens", ["chat", "whitespace", "chars"])
@pytest.mark.parametrize("words", [1, 7, 120])
def test_words_is_exact(tokens, words):
    model = trained(CHAT, tokens=tokens)
    for order in (1, 2, 3, 5):
        for seed in range(10):
            assert len(model.babble(words=words, order=order, seed=seed).text.split()) == words


@pytest.mark.parametrize("prompt", ["The seagull", "zzz qqq", "It is over.", "*hm*", "\u200b"])
def test_any_prompt_is_kept_and_continued(chat, prompt):
    for seed in range(10):
        text = chat.babble(prompt, seed=seed).text
        assert text.startswith(prompt)
        assert text[len(prompt) :].split()


def test_a_prompt_sets_the_context_and_backs_off():
    model = trained(["a b c", "x b y"])
    assert {model.babble("a b", style="textbook", seed=s).text for s in range(20)} == {"a b c"}
    assert {model.babble("a b", seed=seed).text for seed in range(20)} == {"a b y"}
    assert {model.babble("new b", seed=seed).text for seed in range(20)} == {"new b c", "new b y"}


def test_like_uses_one_author_whatever_the_case():
    model = trained([Document("I like cats", "Ann"), Document("I like dogs", "Bob")])
    samples = [model.babble(like="ann", seed=seed) for seed in range(20)]
    assert {(sample.text, sample.like) for sample in samples} == {("I like cats", "Ann")}


@pytest.mark.parametrize(
    "text", ["Quoi ? 'Tis a=b (sic)!", "人人生而自由，在尊严上平等。", "สวัสดี ครับ", "x"]
)
def test_spacing_is_the_corpus_own(text):
    assert trained(text, tokens=Tokenization(sentences=False)).babble(order=5).text == text


def test_tokens_that_never_finish_a_word_still_end():
    assert len(trained("😀" * 10_000).babble(words=3, seed=0).text) < 1000


def test_textbook_words_follow_the_unpadded_text_and_restart_at_a_dead_end():
    model = trained(["a b c", "d e"], tokens="whitespace")
    for seed in range(20):
        text = model.babble(words=17, style="textbook", seed=seed).text
        assert len(text.split()) == 17
        *finished, last = text.split("\n")
        assert all("a b c d e".endswith(run) and len(run.split()) >= 3 for run in finished)
        assert last in "a b c d e"


def test_a_textbook_sentence_stops_at_a_terminator_or_100_words(chat):
    for order in (1, 2):
        for seed in range(30):
            tokens = tokenize(chat.babble(style="textbook", order=order, seed=seed).text)
            assert not {".", "!", "?"} & set(tokens[:-1])
    endless = trained(" ".join(["on"] * 100_000))
    assert len(endless.babble(style="textbook", order=1, seed=0).text.split()) == 100


def test_a_smoothed_model_reaches_unseen_ngrams_and_a_seed_reproduces_it():
    model, laplace = trained(["a b", "c d"]), Estimator("laplace")
    samples = [model.babble(order=2, estimator=laplace, seed=seed).text for seed in range(40)]
    assert any("a d" in sample for sample in samples)
    assert model.babble(order=2, estimator=laplace, seed=7).text == samples[7]


def test_invented_words_are_new_but_spelled_like_the_old(chat):
    known = {word.lower() for document in CHAT for word in tokenize(document.text)}
    spellings = set().union(*(runs(f"^{word}$", 3) for word in known))
    words = chat.babble(style="invented", words=20, seed=0).text.split()
    assert len(set(words) - known) == 20
    assert all(runs(f"^{word}$", 3) <= spellings for word in words)
    assert all(w.startswith("sea") for w in chat.babble("Sea", style="invented").text.split())


def test_too_few_spellings_to_invent_from_is_explained():
    for text in ("hello", "123"):
        with pytest.raises(TooLittleTextError, match="0 of 8 new words"):
            trained(text).babble(style="invented")


def test_inventing_gives_up_on_a_word_once_it_is_too_long(monkeypatch):
    draws, after = [], Occurrences.after
    monkeypatch.setattr(Occurrences, "after", lambda *given: draws.append(1) or after(*given))
    model = Model()
    model.learn("a" * 1500)
    with pytest.raises(TooLittleTextError):
        model.babble(style="invented", words=5, seed=0)
    assert len(draws) <= 5 * 100 * 15


def test_a_huge_vocabulary_is_sampled_whatever_order_it_was_learned_in(monkeypatch):
    words = ["".join(letters) for letters in product("abcdefgh", repeat=3)]

    def invented(texts):
        model = Model()
        model.learn(texts)
        return model.babble(style="invented", order=2, seed=0).text

    whole = invented(words)
    monkeypatch.setattr(textbook, "_SPELLINGS", 50)
    assert invented(words) == invented(words[::-1]) != whole
