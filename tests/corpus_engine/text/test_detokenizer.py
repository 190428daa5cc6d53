import pytest

from corpus_engine import detokenize, tokenize


@pytest.mark.parametrize(
    "text",
    [
        "Well, I don't know (yet); it costs $5, or 10%!",
        'She said "come here" and left... **loudly** 😀',
        "¿Qué pasa? «Nada»",
        "see https://example.com/a?b=1, <@12> :)",
        "人人生而自由，在尊严上一律平等。",
        "私はコーヒーが好きです。",
        "สวัสดีครับ",
        "मैं ठीक हूँ। आप?",
        "مرحبا، كيف حالك؟",
    ],
)
def test_tokens_join_back_naturally(text):
    assert detokenize(tokenize(text)) == text
