"""The assignment's own recipe for perplexity. It looks at the test text, so it is no default."""

import numpy as np

from corpus_engine.arrays import histogram
from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.ngrams.counts.trie import Trie
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.smoothing.estimators import from_observed
from corpus_engine.ngrams.smoothing.observed import ObservedCounts
from corpus_engine.ngrams.smoothing.scoring import in_bits
from corpus_engine.ngrams.state import TRAINING_PERCENT
from corpus_engine.options import KNESER_NEY, Estimator, Smoothing
from corpus_engine.results import Perplexity
from corpus_engine.wording import method

CLASSROOM = "classroom protocol"
_ADD_SIGMA = Estimator("add-sigma")


def classroom_perplexity(
    model: Model, *, order: int | None = None, estimator: Estimator = _ADD_SIGMA
) -> Perplexity:
    """Train on the first 80% of the unpadded text, and score the rest from its nth word on."""
    order = model.resolve(order)
    if estimator.smoothing not in ("laplace", "add-sigma", "interpolated"):
        raise EngineError(
            "The classroom protocol takes add-sigma, laplace or interpolated. The assignment "
            "defines it for no others."
        )
    observed = classroom_observed(model, order)
    bits = in_bits(from_observed(observed, estimator))
    cross_entropy, unknown = float(bits.mean()), int((observed.counts[0] == 0).sum())
    how = method(order, model.tokenization, CLASSROOM, estimator)
    return Perplexity(2**cross_entropy, cross_entropy, len(bits), unknown, None, True, how)


def classroom_observed(model: Model, order: int) -> ObservedCounts:
    """Both parts decide what can follow a context, and no order drops out of an interpolation."""
    with model.open() as state:
        words = state.corpus.as_one_sentence(spaced=model.tokenization.kind == "chars").tokens[1:-1]
    cut = len(words) * TRAINING_PERCENT // 100
    if min(cut, len(words) - cut) < order:
        raise TooLittleTextError(
            f"At order {order} the classroom protocol takes {5 * order} words. Use more text."
        )
    trie = Trie(order)
    trained, tested = (trie.walk(part, order, add=True) for part in (words[:cut], words[cut:]))
    counts, totals = np.empty((2, order, len(words) - cut - order + 1))
    sizes = [1, *map(len, trie.levels)]
    for level, (train, test) in enumerate(zip(trained, tested, strict=True)):
        counts[level] = histogram(train.nodes[level:], sizes[level + 1])[test.nodes[order - 1 :]]
        totals[level] = histogram(train.contexts[level:], sizes[level])[test.contexts[order - 1 :]]
    followers = histogram(trie.levels[-1].pairs()[0], 0).astype(np.int32)
    outcomes = followers[tested[-1].contexts[order - 1 :]]
    return ObservedCounts(counts, totals, sizes[1], outcomes, np.ones(counts.shape, np.bool_))


def default_smoothing(classroom: bool) -> Smoothing:
    return (_ADD_SIGMA if classroom else KNESER_NEY).smoothing
