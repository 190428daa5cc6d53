"""Endless sources of tokens. Each comes with whether it is glued, if the corpus shows that."""

from collections.abc import Iterator
from random import Random

import numpy as np

from corpus_engine.errors import TooLittleTextError
from corpus_engine.ngrams.counts import Counts
from corpus_engine.ngrams.estimators import distribution
from corpus_engine.ngrams.occurrences import Occurrences
from corpus_engine.ngrams.pairs import ABSENT
from corpus_engine.ngrams.trie import Trie
from corpus_engine.options import Estimator
from corpus_engine.text.stream import END, START, TokenStream

Steps = Iterator[tuple[int, bool | None]]


def observed(
    stream: TokenStream, occurrences: Occurrences, order: int, random: Random, history: list[int]
) -> Steps:
    """Maximum likelihood over sentences. An unseen context, as in a prompt, backs off."""
    while True:
        context = _context(history, order)
        while (position := occurrences.after(context, random)) == ABSENT:
            del context[0]
        token = int(stream.tokens[position])
        same_neighbour = stream.tokens[position - 1] == history[-1]
        yield token, bool(stream.glued[position]) if same_neighbour else None
        history = _advanced(history, token, order)


def smoothed(
    counts: Counts, estimator: Estimator, order: int, random: Random, history: list[int]
) -> Steps:
    """Any estimator's own distribution, less the unknown word, which has no spelling."""
    while True:
        tokens, probabilities = distribution(counts, history, order, estimator)
        running = np.cumsum(probabilities[:-1])
        token = int(tokens[np.searchsorted(running, random.random() * running[-1])])
        yield token, None
        history = _advanced(history, token, order)


def unpadded(
    sentence: TokenStream, occurrences: Occurrences, order: int, random: Random, history: list[int]
) -> Steps:
    """Maximum likelihood over a whole text given as one sentence.

    It starts from the prompt's context if that was seen, or else from a uniformly chosen one.
    At a dead end, the text's last words, it starts again from another uniformly chosen context.
    """
    words, size = sentence.tokens[1:-1], order - 1
    if len(words) < order:
        raise TooLittleTextError(f"Order {order} takes at least {order} tokens. Use more text.")
    # Nodes are numbered as they first appear, so each new highest number is a distinct context.
    nodes = Trie(size).walk(words[:-1], size, add=True)[-1].nodes if size else words[:1]
    firsts = np.flatnonzero(
        np.diff(np.maximum.accumulate(np.maximum(nodes, ABSENT)), prepend=ABSENT)
    )
    context = _context(history[1:], order)
    while True:
        position = occurrences.after(context, random) if len(context) == size else ABSENT
        if position != ABSENT and sentence.tokens[position] != END:
            token = int(sentence.tokens[position])
            yield token, bool(sentence.glued[position]) if size else None
            context = _context([*context, token], order)
        elif position == ABSENT or (size and occurrences.count(context) == 1):
            end = firsts[random.randrange(len(firsts))] + 2
            context = sentence.tokens[end - size : end].tolist()
            yield END, None
            yield from zip(context, sentence.glued[end - size : end].tolist(), strict=True)


def _context(history: list[int], order: int) -> list[int]:
    return history[max(0, len(history) - order + 1) :]


def _advanced(history: list[int], token: int, order: int) -> list[int]:
    return [START] if token == END else [*history[-order:], token]
