import pytest

from corpus_engine import Document, Model, tokenize
from corpus_engine.library import read_library

CHAT = read_library("lighthouse").documents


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
        assert runs(words, order) <= set().union(*(runs(text, order) for text in corpus))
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
    assert {model.babble("a b", seed=seed).text for seed in range(20)} == {"a b c"}
    assert {model.babble("new b", seed=seed).text for seed in range(20)} == {"new b c", "new b y"}


def test_like_uses_one_author_whatever_the_case():
    model = trained([Document("I like cats", "Ann"), Document("I like dogs", "Bob")])
    samples = [model.babble(like="ann", seed=seed) for seed in range(20)]
    assert {(sample.text, sample.like) for sample in samples} == {("I like cats", "Ann")}


@pytest.mark.parametrize(
    "text", ["Quoi ? 'Tis a=b (sic)!", "人人生而自由，在尊严上平等。", "สวัสดี ครับ", "x"]
)
def test_spacing_is_the_corpus_own(text):
    assert trained(text, sentences=False).babble(order=5).text == text


def test_tokens_that_never_finish_a_word_still_end():
    assert len(trained("😀" * 10_000).babble(words=3, seed=0).text) < 1000
