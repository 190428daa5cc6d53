"""Experiments on a model. Each takes the model first, and returns a dataclass."""

from corpus_engine.lab.classroom import classroom_perplexity, default_smoothing
from corpus_engine.lab.comparison import compare
from corpus_engine.lab.entropies import distinct_names, entropy
from corpus_engine.lab.explanation import explain
from corpus_engine.lab.prediction import predict
from corpus_engine.lab.reversal import reverse
from corpus_engine.lab.tuning import tune
from corpus_engine.lab.word_classes import classes
from corpus_engine.ngrams.arpa import ngram_counts, write_arpa

__all__ = [
    "classes",
    "classroom_perplexity",
    "compare",
    "default_smoothing",
    "distinct_names",
    "entropy",
    "explain",
    "ngram_counts",
    "predict",
    "reverse",
    "tune",
    "write_arpa",
]
