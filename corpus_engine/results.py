"""What the engine returns. Discord replies, CLI tables and JSON are renderings of these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Babble:
    """Generated text. `copied_run` is its longest run of tokens found in one training sentence."""

    text: str
    copied_run: int
    like: str | None
    seed: int
    method: str


@dataclass(frozen=True)
class Perplexity:
    """How well a model predicts a text. `tokens` includes each sentence's end marker."""

    perplexity: float
    cross_entropy: float
    tokens: int
    unknown: int
    #: The n-gram that made an unsmoothed model's perplexity infinite.
    first_unseen: str | None
    held_out: bool
    method: str


@dataclass(frozen=True)
class Summary:
    """What a model holds. `authors` maps names to documents, most active first."""

    documents: int
    sentences: int
    tokens: int
    vocabulary: int
    authors: dict[str, int]
