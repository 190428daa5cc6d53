"""What comes next."""

from dataclasses import dataclass, field

import numpy as np

from corpus_engine.errors import EngineError
from corpus_engine.ngrams.generate.draft import last_sentence
from corpus_engine.ngrams.mixture.mixture import Mixture
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.smoothing.estimators import distribution
from corpus_engine.options import KNESER_NEY, Estimator
from corpus_engine.results import OwnWords
from corpus_engine.text.patterns import plain_apostrophes
from corpus_engine.text.stream import MARKERS, TokenStream, label
from corpus_engine.wording import method


@dataclass(frozen=True)
class Prediction:
    """The likeliest tokens first. With `prefix`, shares among the words that start with it."""

    words: dict[str, float]
    prefix: str | None
    method: OwnWords
    #: Of the mixture's parts.
    weights: dict[OwnWords, float] = field(default_factory=dict)


def predict(
    model: Model,
    text: str = "",
    *,
    partial: bool = False,
    count: int = 10,
    order: int | None = None,
    estimator: Estimator = KNESER_NEY,
) -> Prediction:
    """Rank the tokens that could follow a text or, if `partial`, that could complete its last."""
    # Discord trims a typed space, so its visible form is taken too.
    text = text.replace("␣", " ")
    spaced, in_characters = text[-1:].isspace(), model.tokenization.kind == "chars"
    order, stream = model.resolve(order), model.encode(text)
    if count < 1:
        raise EngineError("Ask for at least one word.")
    if partial and (not len(stream.tokens) or in_characters):
        raise EngineError("Completing takes word tokens, and a text that ends in part of a word.")
    unfinished = _unfinished(stream) if partial and not spaced else 0
    prefix = "".join(stream.spelled()[-unfinished:]) if unfinished else None
    with model.open() as state:
        vocabulary = state.corpus.vocabulary
        typed = vocabulary.translate(stream, add=False)
        sentence = last_sentence(typed)
        history = sentence[: -unfinished or None]
        if spaced and in_characters and len(history) > 1:
            history += vocabulary.numbers([" "], add=False).tolist()
        counts, weights = state.counts(order), {}
        if estimator.smoothing == "mixture":
            # Its caches read the earlier sentences too.
            so_far = np.append(typed[: -len(sentence) - 1], np.array(history, np.int32))
            mixture = Mixture.of(state, order)
            (tokens, odds), weights = (
                mixture.distribution(counts, so_far, order),
                mixture.weights(order),
            )
        else:
            tokens, odds = distribution(counts, history, order, estimator)
        words = state.corpus.vocabulary.words
    tokens, odds = tokens[:-1], odds[:-1]
    if prefix:
        fold = plain_apostrophes if model.tokenization.kind == "chat" else str
        wanted = fold(prefix.casefold())
        fits = np.array([False] * MARKERS + [fold(w.casefold()).startswith(wanted) for w in words])
        if not fits[tokens].any():
            raise EngineError(f"No word that was learned starts with “{prefix}”. Type less of it.")
        odds = odds * fits[tokens]
    if not odds.any():
        raise EngineError("Unsmoothed, nothing has ever followed that. Choose another estimator.")
    odds /= odds.sum() if prefix else 1
    best = [index for index in np.argsort(-odds, kind="stable")[:count] if odds[index] > 0]
    ranking = {label(int(tokens[index]), words): float(odds[index]) for index in best}
    return Prediction(ranking, prefix, method(order, model.tokenization, estimator), weights)


def _unfinished(stream: TokenStream) -> int:
    """Return how many tokens the last word has: two if it breaks off at an apostrophe or hyphen."""
    return 2 if stream.glued[-2] and stream.spelled()[-1] in ("'", "’", "-") else 1
