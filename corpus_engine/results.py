"""What the engine returns. Discord replies, CLI tables and JSON are renderings of these."""

from dataclasses import dataclass, field
from typing import Annotated

#: Text that the engine wrote itself. It quotes nobody, so nothing has to screen it.
OwnWords = Annotated[str, "own words"]


@dataclass(frozen=True)
class Stretch:
    """Part of a babble, and the n-gram order that led to it: 0 for a prompt or an `about` word."""

    text: str
    order: int


@dataclass(frozen=True)
class Babble:
    """Generated text. `copied_run` is its longest run of tokens found in one training sentence."""

    text: str
    copied_run: int
    like: str | None
    #: None if the seed alone would not give this text again, because of `avoid` or `wait`.
    seed: int | None
    method: OwnWords
    #: How many tokens were generated, which is the most that `copied_run` could be.
    tokens: int
    #: These join, with nothing between them, to give the text.
    stretches: tuple[Stretch, ...]
    #: Short sentences on what it had to do to answer. They quote nothing and name nobody.
    remarks: tuple[OwnWords, ...]
    #: The topic that it was grown from, if it was.
    about: str | None = None
    #: Whether it is a short line that several people have said, said whole.
    stock: bool = False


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
    method: OwnWords
    #: The weight of each of the mixture's parts. Other estimators have none.
    weights: dict[OwnWords, float] = field(default_factory=dict, kw_only=True, hash=False)


@dataclass(frozen=True)
class Summary:
    """What a model holds. `authors` maps names to documents, most active first."""

    documents: int
    sentences: int
    tokens: int
    vocabulary: int
    authors: dict[str, int]
