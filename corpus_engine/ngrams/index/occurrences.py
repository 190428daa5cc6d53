"""Where each token occurs, and through that, where any run of tokens does.

Reading on from a random occurrence of a context is exact maximum-likelihood sampling at any
order, with no table of successors.
"""

from random import Random

import numpy as np

from corpus_engine.arrays import ABSENT, Ids, Longs
from corpus_engine.ngrams.index import search
from corpus_engine.ngrams.index.postings import Postings
from corpus_engine.text.stream import END, MARKERS, START

EVERYWHERE: Longs = np.zeros(0, np.int64)


class Occurrences(Postings):
    """Draws go by rank among a token's live positions.

    So a seed draws the same text however the model came to hold what it holds.
    """

    _running_lengths: Longs | None = None

    def extend(self, tokens: Ids) -> bool:
        self._running_lengths = None
        return super().extend(tokens)

    def remove(self, positions: Longs) -> None:
        """Take out whole sentences."""
        self._running_lengths = None
        super().remove(positions)

    def after(
        self, context: list[int], random: Random, unlike: int = ABSENT, within: Longs = EVERYWHERE
    ) -> int:
        """Return the position that follows a random occurrence of the context, or ABSENT."""
        if not context:
            return self._anywhere(random)
        run = np.array(context, np.int32)
        return search.draw(self.index, run, 1, unlike, within, random.getrandbits(62))

    def find(self, run: Ids) -> Ids:
        """Return where each occurrence of the run starts."""
        return search.find(self.index, run)

    def count(self, run: list[int]) -> int:
        if len(run) == 1:
            lists = self.index.lists
            return int(lists[run[0]]["size"]) if run[0] < len(lists) else 0
        return len(self.find(np.array(run, np.int32)))

    def longest_run(self, tokens: list[int]) -> int:
        """Return the length of the longest stretch of these tokens that occurs."""
        return search.longest_run(self.index, np.array(tokens, np.int32))

    def words(self) -> Ids:
        """Return the words in use as they first occur, an order that no forgotten text can sway."""
        firsts = search.first_positions(self.index)[MARKERS:]
        used = np.flatnonzero(firsts != ABSENT)
        return (used[np.argsort(firsts[used], kind="stable")] + MARKERS).astype(np.int32)

    def sentences(self) -> tuple[Ids, Ids]:
        """Return where the markers of each sentence are, a few forgotten ones included."""
        lists, pool = self.index.lists, self.index.pool
        starts, ends = (
            pool[lists[mark]["start"] :][: lists[mark]["length"]] for mark in (START, END)
        )
        return starts, ends

    def sentence(self, rank: int) -> int:
        """Return the place among `sentences` of the live one with this rank."""
        return search.place_of(self.index.holes, START, rank)

    def every(self, step: int) -> tuple[Longs, Longs]:
        """Return where the markers of every so many live sentences are."""
        ranks = np.arange(step - 1, self.count([START]), step)
        places = search.places_of(self.index.holes, START, ranks)
        starts, ends = (marks[places].astype(np.int64) for marks in self.sentences())
        return starts, ends

    def _anywhere(self, random: Random) -> int:
        """Return a random position that is not a start marker."""
        starts, ends = self.sentences()
        if self._running_lengths is None:
            lengths, holes = ends - starts, self.index.holes
            lengths[holes[holes >> 32 == START].astype(np.int32)] = 0
            self._running_lengths = np.cumsum(lengths)
        rank = random.randrange(self._running_lengths[-1])
        sentence = np.searchsorted(self._running_lengths, rank, side="right")
        return int(ends[sentence] - (self._running_lengths[sentence] - 1 - rank))
