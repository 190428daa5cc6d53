"""The choices that a model offers, and their ranges."""

from typing import Literal, get_args

from corpus_engine.errors import EngineError

TokenKind = Literal["chat", "whitespace", "chars"]
Smoothing = Literal["kneser-ney"]

DEFAULT_ORDER = 3
MAX_WORD_ORDER = 5
MAX_CHARACTER_ORDER = 8
MAX_WORDS = 100_000


def check_order(order: int, tokens: TokenKind) -> int:
    """Return the order if it is in range for these tokens."""
    if tokens not in get_args(TokenKind):
        raise EngineError(f"Choose tokens from: {', '.join(get_args(TokenKind))}.")
    limit = MAX_CHARACTER_ORDER if tokens == "chars" else MAX_WORD_ORDER
    if not 1 <= order <= limit:
        raise EngineError(f"Order {order} is out of range. Choose one from 1 to {limit}.")
    return order
