"""Who has said a line whole, and so whether it is a stock line that belongs to nobody."""

from collections.abc import Iterator
from itertools import dropwhile

import numpy as np

from corpus_engine.arrays import Ids
from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.stream import END, MARKERS, START

#: How many people it takes for a line to be nobody's own.
SEVERAL = 3
#: The most words in a stock line.
STOCK_WORDS = 4


def _is_mark(word: str) -> bool:
    return not any(map(str.isalnum, word))


def without_closing_marks(words: list[str]) -> list[str]:
    """Return a line up to its last word. A line of marks alone, such as a face, is kept whole."""
    return list(dropwhile(_is_mark, reversed(words)))[::-1] or words


def in_any_capitals(state: ModelState, words: list[str]) -> Iterator[list[int]]:
    """Yield the tokens of these words in each of the usual ways to capitalise them."""
    lower = tuple(map(str.lower, words))
    forms = [tuple(words), lower, (lower[0].capitalize(), *lower[1:])]
    forms += [tuple(map(case, words)) for case in (str.capitalize, str.upper)]
    for form in dict.fromkeys(forms):
        if min(run := state.corpus.vocabulary.numbers(form, add=False).tolist()) >= MARKERS:
            yield run


def said_whole(state: ModelState, words: list[str]) -> Ids:
    """Return where each sentence starts that is this line, capitals and a closing mark aside."""
    stream, found = state.corpus.stream, [np.zeros(0, np.int32)]
    for run in in_any_capitals(state, without_closing_marks(words)):
        starts = state.occurrences().find(np.array([START, *run], np.int32))
        if not len(starts):
            continue
        after, second = (stream.tokens.take(starts + len(run) + n, mode="clip") for n in (1, 2))
        last = np.unique(after[second == END]).tolist()
        marks = [
            token for token in last if token != END and _is_mark(stream.words[token - MARKERS])
        ]
        found.append(starts[(after == END) | (second == END) & np.isin(after, marks)])
    return np.concatenate(found)


def is_stock(state: ModelState, words: list[str], word_size: int = 1) -> bool:
    """Whether a line is short, and several people have said it. `word_size` tokens make a word."""
    if len(without_closing_marks(words)) > STOCK_WORDS * word_size:
        return False
    return len(state.corpus.people_in(state.corpus.rows_at(said_whole(state, words)))) >= SEVERAL
