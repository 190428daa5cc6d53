"""Why a text has the perplexity that it has."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from corpus_engine.arrays import offsets, spans
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.smoothing.scoring import summarise, surprisal
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import KNESER_NEY, Estimator
from corpus_engine.results import Perplexity
from corpus_engine.text.stream import END, START
from corpus_engine.wording import method

# The yardstick is every fifth sentence at most, and about this much text.
_YARDSTICK_STEP, _YARDSTICK_TOKENS, _FEWEST_SENTENCES = 5, 20_000, 10
_MOST_SURPRISING = 5


@dataclass(frozen=True)
class Surprise:
    token: str
    bits: float
    unknown: bool
    glued: bool
    ends_sentence: bool


@dataclass(frozen=True)
class Explanation(Perplexity):
    surprises: list[Surprise]
    #: The known words that cost the most bits.
    most_surprising: dict[str, float]
    unknown_words: list[str]
    #: The share of held-out sentences that are less perplexing, if there are enough to tell.
    stranger_than: float | None
    #: Whether the model has learned these very sentences, and whether they were scored as unseen.
    learned: bool
    left_out: bool


def explain(
    model: Model,
    text: str,
    *,
    order: int | None = None,
    estimator: Estimator = KNESER_NEY,
    leave_out: bool = True,
) -> Explanation:
    """Score a text token by token, and set it against text that the model holds out."""
    order, stream = model.resolve(order), model.encode_query(text)
    with model.open() as state:
        tokens, counts = state.corpus.vocabulary.translate(stream, add=False), state.counts(order)
        learned = bool(len(state.occurrences().find(tokens)))
        left_out = leave_out and learned and len(tokens) < state.corpus.live_size
        with counts.without(tokens) if left_out else nullcontext():
            bits, unknown = surprisal(counts, tokens, order, estimator)
        how = method(order, model.tokenization, estimator)
        total = summarise(stream, bits, unknown, order, how, held_out=False)
        # A text scored by a model that has seen it cannot be set against unseen ones.
        comparable = left_out == learned and total.first_unseen is None
        # Nor can gibberish by Good-Turing, whose one unknown word is among its likeliest.
        comparable &= not (total.unknown and estimator.smoothing == "good-turing")
        rank = _rank(state, total.cross_entropy, order, estimator) if comparable else None
    surprises = [
        Surprise(stream.label(at), float(bits[at]), bool(unknown[at]), bool(stream.glued[at]), end)
        for at in np.flatnonzero(tokens != START).tolist()
        for end in [bool(tokens[at] == END)]
    ]
    costly: dict[str, float] = {}
    for item in sorted(surprises, key=lambda item: -item.bits):
        if len(costly) < _MOST_SURPRISING and not (item.unknown or item.ends_sentence):
            costly.setdefault(item.token, item.bits)
    return Explanation(
        **vars(total),
        surprises=surprises,
        most_surprising=costly,
        unknown_words=list(dict.fromkeys(item.token for item in surprises if item.unknown)),
        stranger_than=rank,
        learned=learned,
        left_out=left_out,
    )


def _rank(
    state: ModelState, cross_entropy: float, order: int, estimator: Estimator
) -> float | None:
    """Hold out an even spread of sentences, and rank a cross-entropy among theirs."""
    step = max(_YARDSTICK_STEP, state.corpus.live_size // _YARDSTICK_TOKENS)
    firsts, lasts = state.occurrences().every(step)
    if len(firsts) < _FEWEST_SENTENCES:
        return None
    lengths, counts = lasts - firsts + 1, state.counts(order)
    tokens = state.corpus.stream.tokens[spans(firsts, lengths)]
    with counts.without(tokens) as walk:
        bits, _ = surprisal(counts, tokens, order, estimator, walk())
    per_token = np.add.reduceat(bits, offsets(lengths)[:-1]) / (lengths - 1)
    return float((per_token < cross_entropy).mean())
