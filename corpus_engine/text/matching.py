"""Finding a word as people type it, where a corpus's tokens spell or divide it differently.

Case, accents and the kind of apostrophe are ignored. The word may carry an elided article, a
suffix after an apostrophe or a Korean particle, or lie anywhere in a script that has no spaces.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import regex

from corpus_engine.arrays import looked_up
from corpus_engine.text.patterns import UNSPACED_LETTER, plain_apostrophes
from corpus_engine.text.stream import MARKERS, TokenStream
from corpus_engine.text.tokenizer import tokenize

_ACCENTS = regex.compile(r"[\u0300-\u036f]+")
_ELISION = r"(?:\p{L}|\p{L}{0,5}(?:qu|ll)|un)'"
_PARTICLES = """이 가 은 는 을 를 의 에 에서 에게 한테 께 께서 와 과 랑 이랑 하고 로 으로 도 만 들
    부터 까지 보다 처럼 마다 밖에 나 이나 야 아 요 다 이다 이야 예요 이에요 입니다 라고 이라고"""
_SUFFIX = rf"'(?!t$)\p{{L}}{{1,9}}|(?<=\p{{Hangul}})(?:{'|'.join(_PARTICLES.split())}){{1,3}}"
_BEFORE = regex.compile(rf"\W{{0,3}}(?:{_ELISION})?")
_AFTER = regex.compile(rf"(?:{_SUFFIX})?\W{{0,3}}")
_STEM = regex.compile(rf"(?:{_ELISION})?(.+?)(?:{_SUFFIX})?")
_LONGEST, _MOST_PLACES = 60, 100_000
# Folding holds the GIL, so it is given this many words at a time.
_SLICE = 5000
_NO_MATCH = -1


def runs_matching(typed: str, stream: TokenStream) -> list[tuple[int, ...]]:
    """Return the distinct runs of tokens that hold a word or phrase, or else its stem."""
    folded = _folded(typed) if len(typed) <= _LONGEST else ""
    stem = _STEM.fullmatch(folded)
    for text in dict.fromkeys([folded, stem[1]] if stem else []):
        if (words := tokenize(text)) and (runs := _Phrase(words).runs_in(stream)):
            return runs
    return []


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()), concurrent=False)
    return plain_apostrophes(unicodedata.normalize("NFC", bare).replace("ı", "i"))


class _Phrase:
    """Some folded words, which tokens may divide between words or between unspaced letters."""

    def __init__(self, words: list[str]) -> None:
        self._text = text = "".join(words)
        unspaced = {at for at in range(1, len(text)) if UNSPACED_LETTER.match(text[at])}
        self._cuts = unspaced.union(accumulate(map(len, words)))

    def runs_in(self, stream: TokenStream) -> list[tuple[int, ...]]:
        """Start wherever a token holds the beginning, and follow all those places at once."""
        reach = np.full(MARKERS + len(stream.words), _NO_MATCH, np.int32)
        for token, word in _containing(self._text[: min(self._cuts)], stream.words):
            reach[token] = max(self._reach(word, 0, at) for at in range(len(word)))
        runs: list[tuple[int, ...]] = []
        tokens, length = stream.tokens, 1
        starts = np.flatnonzero(looked_up(reach, tokens) > 0)
        starts = starts[:: 1 + len(starts) // _MOST_PLACES]
        reached = reach[tokens[starts]]
        while len(starts):
            is_whole = reached == len(self._text)
            found = tokens[starts[is_whole, None] + np.arange(length)]
            runs += map(tuple, np.unique(found, axis=0).tolist())
            goes_on = ~is_whole & (reached > 0)
            starts, reached = starts[goes_on], reached[goes_on]
            # Every sentence ends in a marker, which ends the run before it can leave the stream.
            pairs = np.stack((tokens[starts + length], reached), axis=1)
            steps, step_at = np.unique(pairs, axis=0, return_inverse=True)
            further = [
                self._reach(_folded(stream.words[token - MARKERS]), done) if token >= MARKERS else 0
                for token, done in steps.tolist()
            ]
            reached, length = np.array(further, np.int32)[step_at], length + 1
        return runs

    def _reach(self, word: str, done: int, at: int = 0) -> int:
        """Return how much is matched if `word[at:]` follows the first `done` characters."""
        rest, before, word = self._text[done:], word[:at], word[at:]
        if rest.startswith(word) and done + len(word) in self._cuts:
            end = done + len(word)
        elif word.startswith(rest) and (
            _is_unspaced(rest[-1]) or _AFTER.fullmatch(word, len(rest))
        ):
            end = len(self._text)
        else:
            return _NO_MATCH
        return end if _is_unspaced(word[0]) or _BEFORE.fullmatch(before) else _NO_MATCH


def _is_unspaced(letter: str) -> bool:
    return bool(UNSPACED_LETTER.match(letter))


def _containing(part: str, words: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the token and the folded spelling of each word that holds a folded text."""
    for start in range(0, len(words), _SLICE):
        some = (word[: _LONGEST + 1].strip() for word in words[start : start + _SLICE])
        if part in (folded := _folded("\n".join(some))):
            numbered = enumerate(folded.split("\n"), MARKERS + start)
            yield from ((token, word) for token, word in numbered if part in word)
