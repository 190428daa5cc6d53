"""What attribution returns. Authors' names are only ever in fields of their own."""

from dataclasses import dataclass
from typing import Literal, get_args

from corpus_engine.errors import EngineError

Method = Literal[
    "style",
    "bigram-distance",
    "unigram-bigram-distance",
    "overlap",
    "euclidean",
    "perplexity",
    "delta",
    "cosine-delta",
]
Verdict = Literal["sure", "can't tell", "nobody here"]

METHODS: tuple[Method, ...] = get_args(Method)
SURE_FROM = 0.7
CAVEAT = "This is a game, never evidence."


def check_method(method: str) -> None:
    if method not in METHODS:
        raise EngineError(f"There is no method “{method}”. Try one of: {', '.join(METHODS)}.")


@dataclass(frozen=True)
class Candidate:
    """`score` is the method's own figure: a log weight, a distance, an overlap or a perplexity."""

    author: str
    probability: float
    score: float


@dataclass(frozen=True)
class Clue:
    """`bits` is what it added to the log odds of the winner over the runner-up."""

    text: str
    bits: float


@dataclass(frozen=True)
class Attribution:
    """Every candidate author, likeliest first.

    Only `style` has calibrated probabilities, a verdict and clues. Its probabilities suppose
    that one of the candidates wrote the text.
    """

    ranking: list[Candidate]
    documents: int
    method: Method
    verdict: Verdict | None
    #: Words of the text that the winner has used, and descriptions of it, the strongest first.
    words: list[Clue]
    habits: list[Clue]
    #: Whether the model holds this very text, and whether it was scored as if it did not.
    learned: bool
    left_out: bool

    @property
    def has_odds(self) -> bool:
        """Whether the probabilities are an answer, or only put the authors in order.

        They are none if they would overrule the verdict.
        """
        looks_sure = self.ranking[0].probability >= SURE_FROM
        return self.verdict != "nobody here" and not (self.verdict == "can't tell" and looks_sure)


@dataclass(frozen=True)
class Evaluation:
    """How well attribution did on documents with known authors. `ece` is the calibration error."""

    accuracy: float
    macro_f1: float
    top3: float
    ece: float
    predictions: list[str]
    method: Method
    #: The accuracy of always guessing whoever wrote most of the tested documents.
    most_active: float
    #: The share of the documents that got each verdict, and the accuracy of the sure ones.
    verdicts: dict[Verdict, float]
    sure_accuracy: float | None
    #: How many had been learned, and were left out for their turn.
    left_out: int


@dataclass(frozen=True)
class Record:
    """Accuracy on held-out documents, beside that of always guessing the most active author."""

    accuracy: float
    most_active: float
    tested: int
    authors: int


@dataclass(frozen=True)
class MethodScore:
    method: Method
    accuracy: float
    macro_f1: float
    top3: float


@dataclass(frozen=True)
class AuthorComparison:
    """Every method on the same held-out documents, the best first."""

    scores: list[MethodScore]
    most_active: float
    #: The candidates, most active first, out of `all_authors`.
    authors: list[str]
    all_authors: int
    #: confusion[i][j] of author i's documents were given to author j by `confusion_method`.
    confusion: list[list[int]]
    confusion_method: Method
    trained: int
    tested: int
    #: Whether some of the candidates' documents were passed over, to bound the time.
    partial: bool

    @property
    def conclusion(self) -> str:
        best, whose = self.scores[0], f"{len(self.authors):,} authors"
        if self.all_authors > len(self.authors):
            whose = f"the {len(self.authors):,} most active of {self.all_authors:,} authors"
        return (
            f"On {self.tested:,} held-out documents by {whose}, the best is {best.method}, with "
            f"{best.accuracy:.1%}. Always guessing the most active gets {self.most_active:.1%}."
        )
