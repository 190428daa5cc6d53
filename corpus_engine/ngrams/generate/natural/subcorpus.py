"""Random positions to start or carry on from, in the whole corpus or in one author's text."""

from itertools import compress
from random import Random
from typing import NamedTuple

import numpy as np
import regex

from corpus_engine.arrays import ABSENT, Longs
from corpus_engine.ngrams.index import search
from corpus_engine.ngrams.index.occurrences import EVERYWHERE
from corpus_engine.ngrams.state import ModelState
from corpus_engine.text.stream import END, MARKERS, START, TokenStream

CUSTOM_EMOJI = regex.compile(r"<a?:\w+:\d+>")

_LONGEST_EMOJI = 57
_TRIES = 8
# Starting after these too reaches the middles of long sentences.
_CLAUSE_MARKS = (";", ":")


class Place(NamedTuple):
    """Where a walk is, and which way it goes."""

    at: int
    step: int
    #: How many tokens the next place must share with this one.
    size: int
    #: How many more tokens are wanted.
    length: int


class Subcorpus:
    """The documents in `rows`, or all of them.

    Draws go by rank among live positions, so forgotten text never affects what a seed gives.
    """

    def __init__(self, state: ModelState, random: Random, rows: Longs | None = None) -> None:
        self.stream, self.occurrences = state.corpus.stream, state.occurrences()
        self.random = random
        self._starts, self._ends = self.occurrences.sentences()
        self._sentences = self.occurrences.count([START])
        self._vocabulary = state.corpus.vocabulary
        marks = self._vocabulary.numbers(_CLAUSE_MARKS, add=False).tolist()
        self._clauses = {mark: self.occurrences.count([mark]) for mark in marks}
        self._within, self.size = EVERYWHERE, state.corpus.live_size
        if rows is not None:
            firsts, ends = self.stream.bounds[rows], self.stream.bounds[rows + 1]
            self._within, self.size = (
                np.stack((firsts, ends), 1).ravel(),
                int((ends - firsts).sum()),
            )
        #: How many sentences it has. For one author, that is an estimate.
        self.sentences = self._sentences * self.size / state.corpus.live_size

    def random_start(self) -> int:
        """Return the first word of a sentence, or of a clause that could be one."""
        rank = self.random.randrange(self._sentences + sum(self._clauses.values()))
        for mark, total in self._clauses.items():
            if 0 <= rank < total and self._opens_a_clause(position := self.after([mark])):
                return position
            rank -= total
        return int(self._starts[self._sentence()]) + 1

    def random_message(self, longest: int) -> range:
        """Return the positions of a document, or of a sentence of a long one, less both ends."""
        bounds = self.stream.bounds
        for _ in range(_TRIES):
            sentence = self._sentence()
            start = int(self._starts[sentence])
            row = int(bounds.searchsorted(start, "right")) - 1
            if bounds[row + 1] - bounds[row] > longest:
                break
            # Or else a message would count once for each of its sentences.
            if start == bounds[row] or len(self._within):
                return range(bounds[row] + 1, bounds[row + 1] - 1)
        return range(start + 1, self._ends[sentence])

    def capitalised(self, word: str) -> str:
        """Return a word as it would start a sentence. One such as iPhone or x86 stays as it is."""
        if not word.islower() or any(map(str.isdigit, word)):
            return word
        if word[0] != "i":
            return word.capitalize()
        forms = [word.capitalize(), f"İ{word[1:]}"]  # the second is Turkish
        counts = (self.occurrences.count([n]) for n in self._vocabulary.numbers(forms, add=False))
        return next(compress(forms, counts), word)

    def after(self, context: list[int], unlike: int = END) -> int:
        """Return a random position after the context whose token is not `unlike`, or ABSENT."""
        return self.occurrences.after(context, self.random, unlike, self._within)

    def find_crossing(
        self, likeness: search.Likeness, place: Place, reads: tuple[int, int, int]
    ) -> tuple[int, int]:
        index, seed = self.occurrences.index, self.random.getrandbits(62)
        at, step, size, length = place
        return search.find_crossing(
            index, likeness, at, step, size, reads, length, self._within, seed
        )

    def random_inner_token(self) -> int:
        """Return a word or a space that follows another, so that its capitals are its own."""
        for _ in range(_TRIES):
            sentence = self._sentence()
            first, end = int(self._starts[sentence]) + 1, int(self._ends[sentence])
            position = self.random.randrange(min(first + 1, end - 1), end)
            word = self.stream.words[self.stream.tokens[position] - MARKERS]
            if position > first and (word[0].isalpha() or word.isspace()):
                break
        return position

    def after_a_rare_word(self) -> int:
        """What follows a rare word is the best guide to what could follow an unknown one."""
        tokens, count = self.stream.tokens, self.occurrences.count
        drawn = [self.random_inner_token() for _ in range(_TRIES)]
        return min(drawn, key=lambda position: count([tokens[position - 1]]))

    def _opens_a_clause(self, position: int) -> bool:
        if position == ABSENT or self.stream.glued[position]:
            return False
        return self.stream.label(position)[0].isalpha()

    def _sentence(self) -> int:
        """Return the index of a random live sentence among the start markers."""
        if not len(self._within):
            return self.occurrences.sentence(self.random.randrange(self._sentences))
        edge = 2 * self.random.randrange(len(self._within) // 2)
        edges = self._within[edge : edge + 2].astype(np.int32)
        return self.random.randrange(*self._starts.searchsorted(edges).tolist())


def splits_an_emoji(characters: TokenStream, position: int) -> bool:
    """Whether a cut just before this character token falls inside a custom emoji."""
    tokens = characters.tokens
    first = position - search.words_left(tokens, position - 1, -1, _LONGEST_EMOJI)
    last = position + search.words_left(tokens, position, 1, _LONGEST_EMOJI)
    text = "".join(characters.words[token - MARKERS][0] for token in tokens[first:last].tolist())
    found = CUSTOM_EMOJI.finditer(text, concurrent=False)
    return any(emoji.start() < position - first < emoji.end() for emoji in found)
