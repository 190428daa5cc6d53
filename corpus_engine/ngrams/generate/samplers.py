"""Endless sources of tokens."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import repeat
from random import Random

import numpy as np

from corpus_engine.arrays import ABSENT, Ids, Longs
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.trie import Trie
from corpus_engine.ngrams.index.occurrences import Occurrences
from corpus_engine.ngrams.smoothing.estimators import predictor
from corpus_engine.options import Estimator
from corpus_engine.text.stream import END, START, TokenStream

#: Each step is a token; whether it touches the one before, or None if the corpus does not show;
#: and the order that drew it if it starts a stretch, or else None.
Steps = Iterator[tuple[int, bool | None, int | None]]
Sampler = Callable[[list[int]], Steps]


def maximum_likelihood(
    stream: TokenStream, occurrences: Occurrences, order: int, random: Random, history: list[int]
) -> Steps:
    """Maximum likelihood over sentences. An unseen context, as in a prompt, backs off."""
    previous = None
    while True:
        context, used = _context(history, order), order
        while (position := occurrences.after(context, random)) == ABSENT:
            used = len(context)
            del context[0]
        token = int(stream.tokens[position])
        same_neighbour = stream.tokens[position - 1] == history[-1]
        glued = bool(stream.glued[position]) if same_neighbour else None
        yield token, glued, None if used == previous else used
        history, previous = _advanced(history, token, order), used


def smoothed(
    counts: Counts,
    occurrences: Occurrences,
    estimator: Estimator,
    order: int,
    random: Random,
    history: list[int],
) -> Steps:
    """Any estimator's own distribution, less the unknown word, which has no spelling."""
    starting: int | None = order
    tokens = np.append(np.int32(END), occurrences.words())
    after = predictor(counts, tokens, order, estimator)
    running_after = lru_cache(1)(lambda context: np.cumsum(after(context)))
    while True:
        running = running_after(tuple(_context(history, order)))
        token = int(tokens[np.searchsorted(running, random.random() * running[-1])])
        yield token, None, starting
        history, starting = _advanced(history, token, order), None


def unpadded(sentence: TokenStream, order: int, random: Random) -> Sampler:
    """Maximum likelihood over a whole text given as one sentence.

    It starts from the prompt's context if that was seen, or else from a uniformly chosen one.
    At a dead end, the text's last words, it starts again from another uniformly chosen context.
    """
    words = sentence.tokens[1:-1]
    order = min(order, len(words))
    size = order - 1
    firsts = _first_ends(words[:-1], size) if size else np.zeros(1, np.int64)
    occurrences = Occurrences(sentence.tokens)

    def steps(history: list[int]) -> Steps:
        context = _context(history[1:], order)
        starting: int | None = order
        while True:
            position = occurrences.after(context, random) if len(context) == size else ABSENT
            if position != ABSENT and sentence.tokens[position] != END:
                token = int(sentence.tokens[position])
                yield token, bool(sentence.glued[position]) if size else None, starting
                context, starting = _context([*context, token], order), None
            elif position == ABSENT or (size and occurrences.count(context) == 1):
                end = firsts[random.randrange(len(firsts))] + 2
                context, starting = sentence.tokens[end - size : end].tolist(), None
                yield END, None, order
                yield from zip(context, sentence.glued[end - size : end].tolist(), repeat(None))

    return steps


def _first_ends(words: Ids, size: int) -> Longs:
    """Return where each distinct run of this many words first ends."""
    found, highest = [], ABSENT
    for start, path in Trie(size).read(words):
        # Nodes are numbered as they first appear, so each new highest number is a distinct run.
        running = np.maximum.accumulate(np.maximum(path[-1].nodes, highest))
        found.append(start + np.flatnonzero(np.diff(running, prepend=highest)))
        highest = int(running[-1])
    return np.concatenate(found)


def _context(history: list[int], order: int) -> list[int]:
    return history[max(0, len(history) - order + 1) :]


def _advanced(history: list[int], token: int, order: int) -> list[int]:
    return [START] if token == END else [*history[-order:], token]
