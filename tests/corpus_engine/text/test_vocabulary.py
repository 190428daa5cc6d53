import pytest

from corpus_engine import Model, Tokenization, tokenize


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
