"""What attribution returns."""

from dataclasses import dataclass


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
