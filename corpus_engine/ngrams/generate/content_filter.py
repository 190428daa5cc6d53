"""Keeping blocked words, pings and links out of generated text."""

from collections.abc import Callable
from dataclasses import dataclass

from corpus_engine.errors import EngineError
from corpus_engine.ngrams.generate import remarks
from corpus_engine.text.unsafe import unsafe_spans, without_unsafe

Forbidden = Callable[[str], bool]
#: How many earlier tokens are checked with each new part, for a phrase that spans the two.
FILTER_CONTEXT = 250


class NothingToSayError(EngineError):
    def __init__(self) -> None:
        super().__init__(
            "Everything it could say has a blocked word, a ping or a link, or no word at all. "
            "Train on more text."
        )


@dataclass(frozen=True)
class ContentFilter:
    """Stops the caller's forbidden texts, and if `safe`, pings, links and invites."""

    safe: bool = False
    forbidden: Forbidden | None = None

    def allows(self, text: str) -> bool:
        if self.safe and unsafe_spans(text):
            return False
        return not (self.forbidden and self.forbidden(text))

    def also(self, unwanted: Forbidden | None) -> "ContentFilter":
        """Return a filter that stops these texts too."""
        if not unwanted:
            return self
        return ContentFilter(forbidden=lambda text: unwanted(text) or not self.allows(text))

    def prompt(self, typed: str) -> tuple[str, list[str]]:
        """Return as much of a prompt as may be echoed, and a remark if that is not all of it."""
        kept = without_unsafe(typed) if self.safe else typed.strip()
        if kept and not self.allows(kept):
            return "", [remarks.BLOCKED_PROMPT]
        return kept, [remarks.UNSAFE_PROMPT] * (kept != typed.strip())
