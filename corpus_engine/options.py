"""The choices that a model offers, and their ranges."""

import math
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from corpus_engine.errors import EngineError

TokenKind = Literal["chat", "whitespace", "chars"]
Smoothing = Literal[
    "none", "laplace", "add-sigma", "good-turing", "interpolated", "kneser-ney", "mixture"
]
Style = Literal["natural", "textbook", "invented"]

DEFAULT_ORDER = 3
DEFAULT_SIGMA = 0.01
DEFAULT_CHAOS = 0.2
DEFAULT_TURNS, MAX_TURNS = 4, 100
MAX_WORD_ORDER = 5
MAX_CHARACTER_ORDER = 8
MAX_WORDS = 100_000
#: A random seed is below this, so that it is easy to type again.
SEEDS = 1_000_000
SIGMA_RANGE = (1e-12, 1e12)
#: How far from 1 a sum of typed probabilities may be, as in 0.33 + 0.33 + 0.33.
ROUNDING = 0.0101
_NAMES = {
    "none": "unsmoothed",
    "laplace": "Laplace",
    "good-turing": "Good-Turing with Katz back-off",
    "kneser-ney": "modified Kneser-Ney",
    "mixture": "mixture",
}


def check_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise EngineError(f"Choose {name} from: {', '.join(get_args(choices))}.")


@dataclass(frozen=True)
class Tokenization:
    """How text becomes tokens. A stem is a token's first `stem` characters."""

    kind: TokenKind = "chat"
    sentences: bool = True
    lowercase: bool = False
    stem: int | None = None

    def __post_init__(self) -> None:
        check_choice("tokens", self.kind, TokenKind)
        if not isinstance(self.stem, Integral | None):
            raise EngineError(f"Give the stem as a whole number, not as {self.stem!r}.")
        if self.stem is not None and (self.stem < 1 or self.kind == "chars"):
            raise EngineError("A stem is a word's first 1 or more characters, so it needs words.")

    def __str__(self) -> str:
        unit = "characters" if self.kind == "chars" else f"{self.kind} tokens"
        stems = f", cut to {self.stem} characters" if self.stem else ""
        return f"{'lower-case ' * self.lowercase}{unit}{stems}"

    def check_order(self, order: int) -> int:
        """Return the order if it is in range for these tokens."""
        limit = MAX_CHARACTER_ORDER if self.kind == "chars" else MAX_WORD_ORDER
        if not isinstance(order, Integral):
            raise EngineError(f"Give the order as a whole number, not as {order!r}.")
        if not 1 <= order <= limit:
            raise EngineError(f"Order {order} is out of range. Choose one from 1 to {limit}.")
        return order


@dataclass(frozen=True)
class Estimator:
    """A smoothing method and its parameters. `lambdas` run from the highest order down."""

    smoothing: Smoothing = "kneser-ney"
    sigma: float = DEFAULT_SIGMA
    lambdas: Sequence[float] = ()

    def __post_init__(self) -> None:
        check_choice("smoothing", self.smoothing, Smoothing)
        if not all(isinstance(each, Real) for each in (self.sigma, *(self.lambdas or ()))):
            raise EngineError("Give sigma, and each of the lambdas, as a number.")
        if not SIGMA_RANGE[0] <= self.sigma <= SIGMA_RANGE[1]:
            raise EngineError("Sigma must be above 0, from 1e-12 to 1e12. Try 0.01.")
        if not self.lambdas:
            return
        if not all(weight >= 0 for weight in self.lambdas) or self.lambdas[-1] < SIGMA_RANGE[0]:
            raise EngineError("No lambda can be negative, and the last, for unigrams, cannot be 0.")
        if not math.isclose(total := sum(self.lambdas), 1, abs_tol=ROUNDING):
            raise EngineError(f"The lambdas add up to {total:g}. They must add up to 1.")

    @classmethod
    def choose(
        cls,
        smoothing: Smoothing | None,
        sigma: float | None,
        lambdas: str | None,
        default: Smoothing = "kneser-ney",
    ) -> "Estimator":
        """Read options as people type them. A parameter alone implies its method."""
        implied: Smoothing = "add-sigma" if sigma is not None else default
        smoothing = smoothing or ("interpolated" if lambdas else implied)
        if sigma is not None and smoothing not in ("add-sigma", "interpolated"):
            raise EngineError(f"{smoothing} takes no sigma. Drop it, or choose add-sigma.")
        if lambdas and smoothing != "interpolated":
            raise EngineError(f"{smoothing} takes no lambdas. Drop them, or choose interpolated.")
        try:
            weights = tuple(map(float, re.findall(r"[^\s,;]+", lambdas or "")))
        except ValueError:
            raise EngineError("Write lambdas as numbers, highest order first: .1,.3,.6") from None
        return cls(smoothing, DEFAULT_SIGMA if sigma is None else sigma, weights)

    def weights(self, order: int) -> list[float]:
        """Return one weight for each order from 1 up: the lambdas, or else equal ones."""
        if self.lambdas and len(self.lambdas) != order:
            raise EngineError(f"Order {order} takes {order} lambdas, not {len(self.lambdas)}.")
        weights = list(reversed(self.lambdas)) or [1.0] * order
        return [weight / sum(weights) for weight in weights]

    def __str__(self) -> str:
        match self.smoothing:
            case "add-sigma":
                return f"add-σ (σ = {self.sigma:.3g})"
            case "interpolated":
                lambdas = ", ".join(f"{weight:.3g}" for weight in self.lambdas) or "equal"
                return f"interpolated (λ = {lambdas}; σ = {self.sigma:.3g})"
        return _NAMES[self.smoothing]


KNESER_NEY = Estimator()
UNSMOOTHED = Estimator("none")
MIXTURE = Estimator("mixture")


def implied_style(smoothing: Smoothing | None, *, needs_natural: bool) -> Style | None:
    """Naming any estimator, `none` included, asks for the one style that can compare them all."""
    return "textbook" if smoothing and not needs_natural else None


def seed_or_any(seed: int | None) -> int:
    return secrets.randbelow(SEEDS) if seed is None else seed
