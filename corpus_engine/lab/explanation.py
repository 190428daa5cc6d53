"""Why a text has the perplexity that it has."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from corpus_engine.lab.open_vocabulary import OpenVocabularyModel
from corpus_engine.lab.spelling import Spelling
from corpus_engine.lab.suggestions import suggestions
from corpus_engine.lab.verdict import stranger_than
from corpus_engine.ngrams.evaluation import score
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.smoothing.scoring import summarise
from corpus_engine.options import DEFAULT_ORDER, KNESER_NEY, Estimator
from corpus_engine.results import Perplexity
from corpus_engine.text.stream import END, START
from corpus_engine.wording import method

_MOST_SURPRISING = 5


@dataclass(frozen=True)
class Surprise:
    token: str
    bits: float
    unknown: bool
    glued: bool
    ends_sentence: bool
    #: `bits`, except that an unknown word is priced by its spelling.
    spelled_bits: float


@dataclass(frozen=True)
class Explanation(Perplexity):
    surprises: list[Surprise]
    #: The known words that cost the most bits.
    most_surprising: dict[str, float]
    unknown_words: list[str]
    #: The share of held-out messages of a like length that are less strange, if there are enough.
    stranger_than: float | None
    #: Whether the model has learned these very sentences, and whether they were scored as unseen.
    learned: bool
    left_out: bool
    #: For each word that looks like a slip, the known word that fits best there.
    suggestions: dict[str, str]


def explain(
    model: Model,
    text: str,
    *,
    order: int | None = None,
    estimator: Estimator = KNESER_NEY,
    leave_out: bool = True,
) -> Explanation:
    """Score a text token by token, and set it against text that the model holds out.

    The verdict and the suggestions always use Kneser-Ney, at an order that sees word order.
    """
    order, stream = model.resolve(order), model.encode_query(text)
    with model.open() as state:
        vocabulary, judge_order = state.corpus.vocabulary, max(order, DEFAULT_ORDER)
        judge = OpenVocabularyModel(state.counts(judge_order), Spelling.of(state), judge_order)
        tokens = vocabulary.translate(stream, add=False)
        learned = bool(len(state.occurrences().find(tokens)))
        left_out = leave_out and learned and len(tokens) < state.corpus.live_size
        scores = score(state, tokens, order, estimator, leave_out=left_out)
        with judge.counts.without(tokens) if left_out else nullcontext():
            judged = judge.costs(stream, tokens)
            meant = suggestions(judge, vocabulary, stream, tokens, judged.in_context)
        # A text scored by a model that has seen it cannot be set against unseen ones.
        rank = stranger_than(state, judge, stream, judged) if left_out == learned else None
    how = method(order, model.tokenization, estimator)
    total = summarise(stream, scores, order, how, held_out=False)
    spelled_bits = np.where(scores.unknown, judged.in_context, scores.bits)
    surprises = [
        Surprise(
            token=stream.label(at),
            bits=float(scores.bits[at]),
            unknown=bool(scores.unknown[at]),
            glued=bool(stream.glued[at]),
            ends_sentence=bool(tokens[at] == END),
            spelled_bits=float(spelled_bits[at]),
        )
        for at in np.flatnonzero(tokens != START).tolist()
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
        suggestions=meant,
    )
