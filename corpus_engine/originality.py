"""Babble that is certainly made up, for wherever a real message must not be shown."""

from collections.abc import Callable
from typing import Protocol

from corpus_engine.results import Babble


class Write(Protocol):
    def __call__(self, *, seed: int) -> Babble: ...


def original(write: Write, seeds: range, suits: Callable[[Babble], bool]) -> Babble | None:
    """Return the first that suits, and is not copied whole from one sentence."""
    drafts = (write(seed=seed) for seed in seeds)
    return next((made for made in drafts if made.copied_run < made.tokens and suits(made)), None)
