"""Measures of how well probabilities matched the true authors."""

from collections import Counter

import numpy as np

from corpus_engine.arrays import Floats
from corpus_engine.authors.results import Evaluation

_CALIBRATION_BINS = 10


def evaluate(probabilities: Floats, names: list[str], truths: list[str]) -> Evaluation:
    """Judge one row of probabilities over `names` for each true author."""
    top3 = [[names[i] for i in row] for row in np.argsort(-probabilities, kind="stable")[:, :3]]
    predictions = [best[0] for best in top3]
    right = np.array([guess == truth for guess, truth in zip(predictions, truths, strict=True)])
    return Evaluation(
        accuracy=float(right.mean()),
        macro_f1=_macro_f1(predictions, truths),
        top3=sum(truth in best for truth, best in zip(truths, top3, strict=True)) / len(truths),
        ece=_calibration_error(probabilities.max(axis=1), right.astype(np.float64)),
        predictions=predictions,
    )


def _macro_f1(predictions: list[str], truths: list[str]) -> float:
    hits = Counter(
        truth for guess, truth in zip(predictions, truths, strict=True) if guess == truth
    )
    mentions = Counter(predictions + truths)
    return sum(2 * hits[name] / total for name, total in mentions.items()) / len(mentions)


def _calibration_error(confidence: Floats, right: Floats) -> float:
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))
