"""What people here say to a greeting, thanks or a goodbye, learned from what they have said next.

A message's core is a run of at least half of its words, so "thanks" is a core of "thanks Ann!".
A custom is a core that follows another far more often than it follows messages in general.
"""

import math
import unicodedata
from collections import Counter, defaultdict
from itertools import chain

import numpy as np

from corpus_engine.arrays import Flags, Longs
from corpus_engine.ngrams.corpus import Corpus
from corpus_engine.ngrams.generate.natural.stock import (
    SEVERAL,
    STOCK_WORDS,
    in_any_capitals,
    is_stock,
)
from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.stream import MARKERS

Phrase = tuple[str, ...]
_Cores = dict[int, list[Phrase]]

# The most tokens in a short message, markers included.
_SHORT = 10
# At least this share of the messages with a cue are short. Far fewer are of those with a subject.
_OFTEN = 1 / 3
# An answer comes within this many messages, and milliseconds.
_WITHIN, _WAIT = 3, 3_600_000
_MOST_MESSAGES = 2000
# The log likelihood ratio, and the multiple of its usual rate, that make an answer a custom.
_EVIDENCE, _LIFT = 5, 2


def phrase_of(tokens: list[str]) -> Phrase:
    """Return the words and emoji in lower case, less any @name."""
    kept = (token for token in tokens if token[0] != "@" and not all(map(_is_punctuation, token)))
    return tuple(map(str.lower, kept))


def cores(phrase: Phrase) -> list[Phrase]:
    """Return a phrase's cores, longest first."""
    sizes = range(min(len(phrase), STOCK_WORDS), max(0, len(phrase) - 1) // 2, -1)
    return [phrase[at : at + size] for size in sizes for at in range(len(phrase) - size + 1)]


def customs(state: ModelState, cues: list[Phrase]) -> dict[Phrase, float]:
    """Return the customary answers to the cue that has the clearest, each with its evidence."""
    corpus = state.corpus
    asked = [rows for cue in cues if len(rows := _formulas(state, cue))]
    if not asked:
        return {}
    timeline = _Timeline(corpus)
    usual = _cores_by_row(corpus, timeline.answers(_spread(timeline.live)))
    answers = (_cores_by_row(corpus, timeline.answers(_spread(rows))) for rows in asked)
    found = (_unusual(state, some, usual) for some in answers)
    return max(found, key=lambda evidence: sum(evidence.values()))


class _Timeline:
    """Each source's live messages in the order that they were written, not stored."""

    def __init__(self, corpus: Corpus) -> None:
        self.live = corpus.live_rows()
        self._rows, self._bounds = corpus.all_documents.rows, corpus.stream.bounds
        keys = [self._rows[field][self.live] for field in ("time", "source")]
        self._order = self.live[np.lexsort(keys)]
        self._places = np.empty(len(self._rows), np.int64)
        self._places[self._order] = np.arange(len(self._order))

    def answers(self, rows: Longs) -> Longs:
        """Return the short messages by somebody else that soon followed each of these."""
        places = self._places[rows, None] + np.arange(1, _WITHIN + 1)
        later = self._order.take(places, mode="clip")
        asked, said = self._rows[rows, None], self._rows[later]
        fits = (said["source"] == asked["source"]) & (said["author"] != asked["author"])
        fits &= (said["time"] - asked["time"] <= _WAIT) & _is_short(self._bounds, later)
        return np.unique(later[fits])


def _unusual(state: ModelState, answers: _Cores, usual: _Cores) -> dict[Phrase, float]:
    """Return the cores far commoner in `answers` than is `usual`, if several people used those."""
    uses, people_in = defaultdict(list), state.corpus.people_in
    for row, some in answers.items():
        for core in some:
            uses[core].append(row)
    # People word an answer in many ways, so two are enough for one that is a stock line anyway.
    people = {core: len(people_in(rows)) for core, rows in uses.items() if len(rows) > 1}
    shared = {
        core
        for core, count in people.items()
        if count >= SEVERAL or (count > 1 and is_stock(state, list(core)))
    }
    # Only the longest counts, so that "no problem" does not make a custom of "no".
    counts = Counter(next(filter(shared.__contains__, some), ()) for some in answers.values())
    others = [some for row, some in usual.items() if row not in answers]
    elsewhere, found = Counter(chain.from_iterable(others)), {}
    for core, count in counts.items():
        evidence = _evidence(count, len(answers), elsewhere[core], len(others))
        if core and count > 1 and evidence >= _EVIDENCE:
            found[core] = evidence
    is_custom = len(people_in([row for core in found for row in uses[core]])) >= SEVERAL
    return found if is_custom else {}


def _evidence(count: int, size: int, other_count: int, other_size: int) -> float:
    """Return the log likelihood ratio that the first rate is higher (Dunning 1993), or else 0."""
    if count * other_size <= _LIFT * other_count * size:
        return 0
    rate = (count + other_count) / (size + other_size)
    return sum(
        seen * math.log(seen / (total * share))
        for some, total in ((count, size), (other_count, other_size))
        for seen, share in ((some, rate), (total - some, 1 - rate))
        if seen
    )


def _formulas(state: ModelState, phrase: Phrase) -> Longs:
    """Return the messages with this phrase, if it is often most of a message, as "thanks" is."""
    find, corpus = state.occurrences().find, state.corpus
    found = [find(np.array(run, np.int32)) for run in in_any_capitals(state, list(phrase))]
    rows = np.unique(corpus.rows_at(np.concatenate([np.zeros(0, np.int32), *found])))
    short = np.count_nonzero(_is_short(corpus.stream.bounds, rows))
    return rows if short >= max(SEVERAL, _OFTEN * len(rows)) else rows[:0]


def _is_short(bounds: Longs, rows: Longs) -> Flags:
    return bounds[rows + 1] - bounds[rows] <= _SHORT


def _spread(rows: Longs) -> Longs:
    return rows[:: len(rows) // _MOST_MESSAGES + 1]


def _cores_by_row(corpus: Corpus, rows: Longs) -> _Cores:
    stream, found = corpus.stream, {}
    for row in rows.tolist():
        tokens = stream.tokens[stream.bounds[row] : stream.bounds[row + 1]].tolist()
        words = [stream.words[token - MARKERS] for token in tokens if token >= MARKERS]
        found[row] = cores(phrase_of(words))
    return found


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character).startswith("P")
