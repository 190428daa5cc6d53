"""How freely to walk: what `order`, `chaos` and `like` mean to a walker."""

from dataclasses import replace

from corpus_engine.ngrams.generate.natural.judge import LONGEST_COPY
from corpus_engine.ngrams.generate.natural.subcorpus import Places
from corpus_engine.ngrams.generate.natural.walker import Walker

#: The most words in one direction.
ROOM = 40
# Tokens read from one place, for each token of context, with no chaos and a small corpus.
_REACH = 4.0
# Past this many sentences, crossings are more and better, so it can copy less.
_SMALL, _SHRINK = 4500, 0.24
# A scant one has hardly any good ones, so it crosses less.
_STRETCH = 0.5
# An author with fewer words than this has said little.
_LITTLE = 400


def walkers(own: Places, everyone: Places, order: int, chaos: float, word: int) -> list[Walker]:
    """Return the walkers to try in turn. `word` is how many tokens make a word.

    Up to a half, chaos shortens stretches to one token. Past it, crossings lose their context.
    """
    scale = min(1, _SMALL / own.sentences) ** _SHRINK + _STRETCH * own.scantness
    reach = (order - 1) * _REACH * max(0, 1 - 2 * chaos) * scale
    reach, slip = min(reach, LONGEST_COPY * word * 2 / 3), max(0, 2 * chaos - 1)
    first = Walker([own], own.random, order, reach, slip, ROOM * word, characters=word > 1)
    alone = [first, *(replace(first, order=lower) for lower in range(order - 1, 1, -1))]
    if own.size == everyone.size:
        return alone
    leaning = [replace(walker, sources=[own, everyone]) for walker in alone]
    return [*leaning, first] if own.size < _LITTLE * word else alone + leaning
