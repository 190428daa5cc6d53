import pytest

from bot.services.policy.phrases import Phrases, words_of


@pytest.mark.parametrize(
    ("phrase", "text", "is_found"),
    [
        ("free nitro", "Get _FREE_,\n**nitro**!", True),
        ("free nitro", "free of nitro", False),
        ("cat", "concatenate", False),
        ("cat", "the cat's", True),
        ("cat", "ｃa\u200bt", True),
        ("Straße", "STRASSE", True),
        ("café", "cafe\u0301", True),
        ("café", "cafe", False),
        ("spam.example", "https://spam.example/free", True),
        ("秘密", "これは秘密です", True),
        ("❤", "love❤️you", True),
        ("नमस्ते", "नमस", False),
    ],
)
def test_whole_words_are_found_however_they_are_typed(phrase, text, is_found):
    assert Phrases.of([phrase, "something else"]).occur_in(text) == is_found


def test_ascii_has_the_same_words_beside_other_letters():
    text = "".join(f"a{chr(code)}B " for code in range(128))
    assert [*words_of(text), "é"] == words_of(f"{text}é")
