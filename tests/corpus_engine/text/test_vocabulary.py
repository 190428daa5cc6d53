import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Model, Tokenization, tokenize
from corpus_engine.text.stream import MARKERS, UNKNOWN
from corpus_engine.text.vocabulary import Vocabulary


def trained(texts, kind="chat"):
    model = Model(2, Tokenization(kind))
    model.learn(texts)
    return model


@pytest.mark.parametrize(("learned", "typed"), [("don’t", "don't"), ("don't", "don’t")])
def test_either_apostrophe_makes_one_word_which_keeps_the_corpus_spelling(learned, typed):
    first = trained([f"we {typed} go", *[f"we {learned} go"] * 2])
    for model in (first, Model.from_bytes(first.to_bytes()), trained([f"we {learned} go"])):
        assert model.summary().vocabulary == 3
        assert model.perplexity(f"we {typed} go") == model.perplexity(f"we {learned} go")
        assert model.babble(style="textbook", seed=0).text == f"we {learned} go"
    assert tokenize(learned) == tokenize(typed)


def test_a_closing_quote_and_whitespace_tokens_stay_apart():
    assert trained(["‘a’ 'a'"]).summary().vocabulary == 4
    assert trained(["don’t don't"], "whitespace").summary().vocabulary == 2


WORDS = st.lists(st.text(st.sampled_from("ab\0\n é漢\ud800"), max_size=20) | st.text(), max_size=40)


@given(st.lists(WORDS, max_size=4), WORDS)
def test_it_numbers_words_as_a_dictionary_would(batches, others):
    vocabulary, numbers = Vocabulary(), {}
    for words in batches:
        expected = [numbers.setdefault(word, MARKERS + len(numbers)) for word in words]
        assert vocabulary.numbers(words, add=True).tolist() == expected
    found = vocabulary.numbers([*others, *numbers], add=False).tolist()
    assert found == [numbers.get(word, UNKNOWN) for word in [*others, *numbers]]
    assert list(vocabulary.words) == list(numbers)
    assert [vocabulary.words[at] for at in range(len(numbers))] == list(numbers)
    assert vocabulary.words[1:-1] == list(numbers)[1:-1]
