"""The facts on a card. Each comes from a bounded sample, so a large model takes no longer."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import Floats, Longs, histogram
from corpus_engine.authors.model import AuthorModel
from corpus_engine.document import Document
from corpus_engine.errors import TooLittleTextError
from corpus_engine.ngrams.batch import NOBODY
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.smoothing.scoring import surprisal
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import DEFAULT_ORDER, KNESER_NEY
from corpus_engine.stats.habits import Habit, habits
from corpus_engine.stats.words import Allowed, Words
from corpus_engine.text.stream import MARKERS, START, TokenStream

_Item = TypeVar("_Item", bound=np.generic)

FEWEST_MESSAGES = 30
#: How many messages each figure looks at, and how many tokens of one.
_FOR_WORDS, _FOR_HABITS, _FOR_A_RIVAL, _TESTED, _LONGEST = 6000, 250, 60, 30, 100
_RIVALS, _FOLDS = 3, 5
#: In characters. Attribution takes far longer over a text the size of an article.
_CHAT_SIZED = 300


@dataclass(frozen=True)
class Recognition:
    """How often attribution picks them out from the most active others, all with as much text."""

    right: int
    tested: int
    among: int


@dataclass(frozen=True)
class Stats:
    messages: int
    #: Averaged over the messages. Chinese and Japanese count about a word a character.
    words_a_message: float
    words: list[str]
    habits: list[Habit]
    #: Of text that is held out, in turn.
    perplexity: float
    #: For an author: the share of other people's messages that are harder to predict than theirs.
    predictability: float | None = None
    recognition: Recognition | None = None
    #: For a whole chat.
    authors: int | None = None
    vocabulary: int | None = None


class TooFewMessagesError(TooLittleTextError):
    def __init__(self, held: int) -> None:
        super().__init__(f"A card takes {FEWEST_MESSAGES} messages, and there are {held}.")
        self.missing = FEWEST_MESSAGES - held


def author_stats(model: Model, author: str, allowed: Allowed = bool) -> Stats:
    """Describe an author beside everyone else. Only `allowed` words are listed."""
    with model.open() as state:
        corpus = state.corpus
        rows = _enough(state, corpus.rows_named("author", author))
        rest = np.setdiff1d(_with_text(state, corpus.live_rows()), rows, assume_unique=True)
        own, others = _spread(rows, _FOR_WORDS), _spread(rest, _FOR_WORDS)
        words = Words(_openings(state, np.concatenate((own, others))))
        signature = words.signature(len(own), allowed) if len(others) else []
        own, others = _spread(rows, _FOR_HABITS), _spread(rest, _FOR_HABITS)
        bits, sizes = _held_out_bits(state, np.concatenate((own, others)))
        texts, other_texts = _texts(state, own), _texts(state, others)
        groups = [_texts(state, some) for some in _with_rivals(state, rows, rest)]
        length = _words_a_message(state, own)
    mine, theirs = np.split(bits / sizes, [len(own)])
    return Stats(
        len(rows),
        length,
        signature or words.topics(np.zeros(2 * _FOR_WORDS, np.int32), allowed),
        habits(texts, other_texts),
        perplexity=float(2 ** (bits[: len(own)].sum() / sizes[: len(own)].sum())),
        predictability=float((mine[:, None] < theirs).mean()) if len(theirs) else None,
        recognition=_recognition(groups) if len(groups) > 1 else None,
    )


def chat_stats(model: Model, allowed: Allowed = bool) -> Stats:
    """Describe all of the text. Its words are those of its latest messages."""
    with model.open() as state:
        corpus = state.corpus
        rows = _enough(state, corpus.live_rows())
        authors, latest = corpus.all_documents.rows["author"], rows[-3 * _FOR_WORDS :]
        some = _spread(rows, 2 * _FOR_HABITS)
        bits, sizes = _held_out_bits(state, some)
        return Stats(
            len(rows),
            _words_a_message(state, some),
            Words(_openings(state, latest)).topics(authors[latest], allowed),
            habits(_texts(state, some), []),
            perplexity=float(2 ** (bits.sum() / sizes.sum())),
            authors=int(np.count_nonzero(_totals(state, rows))),
            vocabulary=int(np.count_nonzero(corpus.uses()[MARKERS:])),
        )


def _with_text(state: ModelState, rows: Longs) -> Longs:
    bounds = state.corpus.stream.bounds
    return rows[bounds[rows] < bounds[rows + 1]]


def _enough(state: ModelState, rows: Longs) -> Longs:
    if len(rows := _with_text(state, rows)) < FEWEST_MESSAGES:
        raise TooFewMessagesError(len(rows))
    return rows


def _spread(items: NDArray[_Item], most: int) -> NDArray[_Item]:
    count = min(most, len(items))
    return items[np.arange(count) * len(items) // max(count, 1)]


def _openings(state: ModelState, rows: Longs) -> TokenStream:
    """Return the start of each document, which for a message is nearly always all of it."""
    stream = state.corpus.stream
    starts = stream.bounds[rows]
    return stream.runs(starts, np.minimum(stream.bounds[rows + 1] - starts, _LONGEST))


def _texts(state: ModelState, rows: Longs) -> list[str]:
    stream = _openings(state, rows)
    pieces = [
        " " * (not glued) + stream.words[token - MARKERS] if token >= MARKERS else ""
        for token, glued in zip(stream.tokens.tolist(), stream.glued.tolist(), strict=True)
    ]
    return ["".join(pieces[start:end]).strip() for start, end in pairwise(stream.bounds.tolist())]


def _words_a_message(state: ModelState, rows: Longs) -> float:
    spelled = state.corpus.stream.select(rows).spelled()
    return sum(word[0].isalnum() for word in spelled) / len(rows)


def _held_out_bits(state: ModelState, rows: Longs) -> tuple[Floats, Floats]:
    """Return each document's cost and its number of tokens, scored with its fold forgotten."""
    counts, (bits, sizes) = state.counts(DEFAULT_ORDER), np.zeros((2, len(rows)))
    for fold in range(_FOLDS):
        text = state.corpus.stream.select(rows[fold::_FOLDS])
        with counts.without(text.tokens) as walk:
            costs = surprisal(counts, text.tokens, DEFAULT_ORDER, KNESER_NEY, walk()).bits
        bits[fold::_FOLDS] = np.add.reduceat(costs, text.bounds[:-1])
        sizes[fold::_FOLDS] = np.add.reduceat(text.tokens != START, text.bounds[:-1], dtype=float)
    return bits, sizes


def _totals(state: ModelState, rows: Longs) -> Longs:
    """Count these rows by author, leaving out those that have none."""
    corpus = state.corpus
    totals = histogram(corpus.all_documents.rows["author"][rows], len(corpus.names))
    totals[corpus.names.numbers([NOBODY], add=False)] = 0
    return totals


def _with_rivals(state: ModelState, rows: Longs, rest: Longs) -> list[Longs]:
    """Return as many rows of the author as of each of the most active others."""
    totals, authors = _totals(state, rest), state.corpus.all_documents.rows["author"][rest]
    leaders = np.argsort(-totals, kind="stable")[:_RIVALS]
    groups = [rows, *(rest[authors == n] for n in leaders if 3 * totals[n] >= FEWEST_MESSAGES)]
    return [_spread(group, min(_FOR_A_RIVAL, *map(len, groups))) for group in groups]


def _recognition(groups: list[list[str]]) -> Recognition:
    """Test on the first group's texts, with each left out in its turn."""
    documents = [
        [Document(text[:_CHAT_SIZED], str(n)) for text in texts] for n, texts in enumerate(groups)
    ]
    tests = [documents[0][at] for at in _spread(np.arange(len(groups[0])), _TESTED)]
    result = AuthorModel(item for group in documents for item in group).evaluate(tests)
    return Recognition(result.predictions.count("0"), len(tests), len(groups))
