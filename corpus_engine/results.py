"""What the engine returns. Discord replies, CLI tables and JSON are renderings of these."""

from dataclasses import dataclass

from corpus_engine.options import Smoothing, TokenKind


@dataclass(frozen=True)
class Babble:
    """Generated text. `copied_run` is its longest run of tokens found in one training sentence."""

    text: str
    copied_run: int
    order: int
    token_kind: TokenKind
    like: str | None
    seed: int


@dataclass(frozen=True)
class Perplexity:
    """How well a model predicts a text. `tokens` includes each sentence's end marker."""

    perplexity: float
    cross_entropy: float
    tokens: int
    unknown: int
    smoothing: Smoothing
    order: int
    token_kind: TokenKind
    held_out: bool
    #: The model was too large to count at this order, so only its newest text was used.
    partial: bool


@dataclass(frozen=True)
class Candidate:
    author: str
    probability: float


@dataclass(frozen=True)
class Attribution:
    """Every candidate author, likeliest first."""

    ranking: list[Candidate]
    documents: int


@dataclass(frozen=True)
class Evaluation:
    """How well attribution did on documents with known authors. `ece` is the calibration error."""

    accuracy: float
    macro_f1: float
    top3: float
    ece: float
    predictions: list[str]


@dataclass(frozen=True)
class Summary:
    """What a model holds. `authors` maps names to documents, most active first."""

    documents: int
    sentences: int
    tokens: int
    vocabulary: int
    authors: dict[str, int]
