"""Phrases that every rendering of a result shares."""

from corpus_engine.options import TokenKind
from corpus_engine.results import Perplexity

_UNITS: dict[TokenKind, str] = {
    "chat": "chat tokens",
    "whitespace": "whitespace tokens",
    "chars": "characters",
}


def percent(probability: float) -> str:
    """Never round a doubt to a certainty."""
    if 0 < probability < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= probability < 1 else f"{probability:.1%}"


def ngrams(order: int, tokens: TokenKind) -> str:
    return f"order {order} · {_UNITS[tokens]}"


def method(result: Perplexity) -> str:
    return f"modified Kneser-Ney · {ngrams(result.order, result.token_kind)}"
