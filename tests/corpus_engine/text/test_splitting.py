from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine.text import splitting
from corpus_engine.text.splitting import token_spans
from corpus_engine.text.tokenizer import encode, tokenize

PIECES = [*" \n\0\x1e\x1f\xa0\u200b\xadaI1.,:!?()<>@#/-'’漢😀\u0301", "http://", "Mr", "e.g."]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def documents(stream):
    tokens = [(stream.label(at), bool(stream.glued[at])) for at in range(len(stream.tokens))]
    return [tokens[start:end] for start, end in zip(stream.bounds, stream.bounds[1:], strict=False)]


@given(st.lists(TEXTS, max_size=6), st.sampled_from(["chat", "whitespace", "chars"]))
def test_neither_its_neighbours_nor_the_slices_change_a_texts_tokens(texts, kind):
    alone = [documents(encode([text], kind))[0] for text in texts]
    assert documents(encode(texts, kind)) == alone
    with patch.multiple(splitting, _TEXTS_AT_ONCE=2, _BYTES_AT_ONCE=3):
        assert documents(encode(texts, kind)) == alone


def test_an_invisible_character_is_dropped_and_parts_tokens():
    assert tokenize("a\0b\xad!\u2066 \x07c\x07") == ["a", "b", "!", "c"]


def test_spans_are_those_of_the_tokens():
    text = "Née\xa0(a\0a), see www.a.org."
    assert [text[start:end] for start, end in token_spans(text)] == tokenize(text)


@pytest.mark.parametrize(
    ("opening", "unit"),
    [("www.", "a.b"), ("www.", "(a)"), ("a", "-é"), ("", "éa"), ("👩", "\u200d👩")],
)
def test_the_longest_token_does_not_exhaust_the_patterns_stack(opening, unit):
    text = opening + unit * (1990 // len(unit))
    assert tokenize(text) == [text]


def test_an_accent_is_composed_wherever_it_falls_in_a_long_text():
    assert set(tokenize("e\u0301 " * 3000 + "x " + "e\u0301 " * 3000)) == {"é", "x"}
