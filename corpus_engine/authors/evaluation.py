"""Measures of how well guesses matched the true authors."""

from collections import Counter
from typing import NamedTuple, get_args

import numpy as np

from corpus_engine.arrays import Floats
from corpus_engine.authors.results import Evaluation, Method, Verdict

_CALIBRATION_BINS = 10


class Guess(NamedTuple):
    top3: list[str]
    confidence: float
    verdict: Verdict | None
    left_out: bool


def evaluate(guesses: list[Guess], truths: list[str], method: Method) -> Evaluation:
    """Judge one guess for each true author."""
    pairs = list(zip(guesses, truths, strict=True))
    predictions = [guess.top3[0] for guess in guesses]
    right = np.array([guess.top3[0] == truth for guess, truth in pairs], np.float64)
    verdicts = Counter(guess.verdict for guess in guesses)
    sure = right[[guess.verdict == "sure" for guess in guesses]]
    return Evaluation(
        accuracy=float(right.mean()),
        macro_f1=_macro_f1(predictions, truths),
        top3=sum(truth in guess.top3 for guess, truth in pairs) / len(truths),
        ece=calibration_error(np.array([guess.confidence for guess in guesses]), right),
        predictions=predictions,
        method=method,
        most_active=max(Counter(truths).values()) / len(truths),
        verdicts={v: verdicts[v] / len(truths) for v in get_args(Verdict) if None not in verdicts},
        sure_accuracy=float(sure.mean()) if len(sure) else None,
        left_out=sum(guess.left_out for guess in guesses),
    )


def _macro_f1(predictions: list[str], truths: list[str]) -> float:
    hits = Counter(
        truth for guess, truth in zip(predictions, truths, strict=True) if guess == truth
    )
    mentions = Counter(predictions + truths)
    return sum(2 * hits[name] / total for name, total in mentions.items()) / len(mentions)


def calibration_error(confidence: Floats, right: Floats) -> float:
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))
