"""Which of a text's words the corpus knows, in any capitals."""

from collections.abc import Callable
from itertools import islice, pairwise

import regex

from corpus_engine.ngrams.generate import remarks
from corpus_engine.ngrams.generate.content_filter import ContentFilter
from corpus_engine.ngrams.generate.natural.burstiness import burstiness
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import Tokenization
from corpus_engine.text.matching import runs_matching
from corpus_engine.text.stream import MARKERS
from corpus_engine.text.tokenizer import encode_as, tokenize
from corpus_engine.text.unsafe import without_unsafe

MOST_CHARACTERS = 4000
_WORD = regex.compile(r"\p{L}|<a?:")
_CASES: tuple[Callable[[str], str], ...] = (str, str.lower, str.capitalize, str.title, str.upper)
#: Runs of tokens, each with how often it occurs.
Spellings = dict[tuple[int, ...], int]


def cases(text: str) -> list[str]:
    return list(dict.fromkeys(case(text) for case in _CASES))


def spellings(state: ModelState, tokenization: Tokenization, phrases: list[str]) -> list[Spellings]:
    """Return the ways in which the corpus writes each phrase."""
    variants = [cases(phrase) for phrase in phrases]
    stream = encode_as([variant for some in variants for variant in some], tokenization)
    tokens = state.corpus.vocabulary.translate(stream, add=False).tolist()
    runs = (tuple(tokens[start:end][1:-1]) for start, end in pairwise(stream.bounds.tolist()))
    count = state.occurrences().count
    return [
        {
            run: total
            for run in dict.fromkeys(islice(runs, len(some)))
            if min(run, default=0) >= MARKERS and (total := count(list(run)))
        }
        for some in variants
    ]


def subjects(
    state: ModelState, tokenization: Tokenization, text: str, content_filter: ContentFilter
) -> dict[str, float]:
    """Return a text's known words, each with how likely it is to be what the text is about."""
    words = dict.fromkeys(tokenize(without_unsafe(text[:MOST_CHARACTERS])))
    usable = [word for word in words if _WORD.match(word) and content_filter.allows(word)]
    found = zip(usable, spellings(state, tokenization, usable), strict=True)
    return {word: burstiness(state, list(ways)) for word, ways in found if ways}


def keyword(scores: dict[str, float]) -> str | None:
    """Return the best of some `subjects`, and of equals, the longest."""
    return max(scores, key=lambda word: (scores[word], len(word)), default=None)


def topic(
    state: ModelState, tokenization: Tokenization, about: str, content_filter: ContentFilter
) -> tuple[Spellings, list[str]]:
    """Return what to grow a sentence from, and a remark if that is not all that was asked."""
    if not content_filter.allows(about):
        return {}, [remarks.UNUSABLE_TOPIC]
    if ways := spellings(state, tokenization, [about[:MOST_CHARACTERS]])[0]:
        return ways, []
    runs, count = runs_matching(about.strip(), state.corpus.stream), state.occurrences().count
    if ways := {run: total for run in runs if (total := count(list(run)))}:
        return ways, []
    if word := keyword(subjects(state, tokenization, about, content_filter)):
        return spellings(state, tokenization, [word])[0], [remarks.PARTLY_KNOWN_TOPIC]
    return {}, [remarks.UNKNOWN_TOPIC]
