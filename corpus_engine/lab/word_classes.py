"""The classes of words that are used alike."""

import math
from dataclasses import dataclass

import numpy as np

from corpus_engine.arrays import histogram
from corpus_engine.errors import EngineError, TooLittleTextError
from corpus_engine.ngrams.classes.clustering import clustered_words
from corpus_engine.ngrams.model import Model
from corpus_engine.results import OwnWords
from corpus_engine.text.patterns import plain_apostrophes
from corpus_engine.text.stream import MARKERS, label

_MOST_CLASSES, _USUAL_CLASSES = 500, 100
_WORDS_OF_EACH, _WORDS_OF_ONE = 10, 50


@dataclass(frozen=True)
class WordClass:
    #: The commonest of its `size` words.
    words: list[str]
    size: int
    #: How much of the text they make up.
    share: float


@dataclass(frozen=True)
class Clustering:
    """Every class, or only the one that holds `word`."""

    classes: list[WordClass]
    word: str | None
    method: OwnWords


def classes(model: Model, word: str | None = None, *, count: int | None = None) -> Clustering:
    """Sort words into `count` classes by their neighbours. A small text gets fewer by default.

    Classes of several common words come first, since one word alone shows nothing.
    """
    if count is not None and not 2 <= count <= _MOST_CLASSES:
        raise EngineError(f"Choose from 2 to {_MOST_CLASSES} classes.")
    with model.open() as state:
        text = state.sample()
        count = count or max(2, min(_USUAL_CLASSES, math.isqrt(len(text.tokens)) // 2))
        found, common = state.classes(count), clustered_words(text)
    if not len(common):
        raise TooLittleTextError("No word is used often enough to have a class. Use more text.")
    uses, members = histogram(text.tokens, 0), found.of(common)
    groups = [common[members == number] for number in dict.fromkeys(members.tolist())]
    groups.sort(key=lambda tokens: -np.sqrt(uses[tokens[1:_WORDS_OF_EACH]]).sum())
    if word is not None:
        token = _find(model, word, {text.words[t - MARKERS]: t for t in common.tolist()})
        word, groups = label(token, text.words), [tokens for tokens in groups if token in tokens]
    shown, total = _WORDS_OF_ONE if word else _WORDS_OF_EACH, uses[MARKERS:].sum()
    described = [
        WordClass(
            words=[label(token, text.words) for token in tokens[:shown].tolist()],
            size=len(tokens),
            share=float(uses[tokens].sum() / total),
        )
        for tokens in groups
    ]
    how = f"exchange algorithm · {count} classes · {model.tokenization}"
    return Clustering(described, word, how)


def _find(model: Model, typed: str, common: dict[str, int]) -> int:
    """Return the word as it was typed or, failing that, its commonest form in any capitals."""
    if len(words := model.encode(typed).spelled()) != 1:
        raise EngineError(f"That is {len(words)} tokens. Give one word.")
    alike = (token for word, token in common.items() if _folded(word) == _folded(words[0]))
    if not (token := common.get(words[0]) or next(alike, None)):
        raise EngineError(f"“{typed}” is too rare or too new to have a class. Try a commoner word.")
    return token


def _folded(word: str) -> str:
    return plain_apostrophes(word).casefold()
