"""Finding whole words and phrases in text, given only their fingerprints."""

import hashlib
import re
import string
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from corpus_engine.text.patterns import UNSPACED_LETTER

_UNSPACED = UNSPACED_LETTER.pattern
# Punctuation and Markdown only part words. Each symbol or emoji is a word of its own.
_WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}][\p{{M}}--\p{{Variation_Selector}}]--{_UNSPACED}]+"
    rf"|{_UNSPACED}|[\p{{S}}--[|~`<>]]",
    regex.VERSION1,
)
# The same for ASCII, and quicker.
_ASCII_WORD = re.compile(rf"[a-z0-9]+|[{re.escape(''.join(_WORD.findall(string.punctuation)))}]")
_INVISIBLE = regex.compile(r"\p{Cf}")
# Normalising sorts a letter's accents in quadratic time, and no language has this many.
_PILED_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{30}\K[\p{M}\uff9e\uff9f]+")
# Enough to pass over most words unhashed, and too little to tell which word was meant.
_HINTS = 4096
_CHUNKS_REMEMBERED = 50_000


def words_of(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", _PILED_MARKS.sub("", text)))
    return _WORD.findall(text.casefold())


def fingerprint(words: list[str]) -> str:
    digest = hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:32]
    return f"{_hint(words[0])}:{len(words)}:{digest}"


class Phrases:
    """Case, punctuation and spacing make no difference."""

    def __init__(self, fingerprints: Iterable[str]) -> None:
        self._fingerprints = set(fingerprints)
        self._lengths: defaultdict[int, set[int]] = defaultdict(set)
        for item in self._fingerprints:
            hint, length, _ = item.split(":")
            self._lengths[int(hint)].add(int(length))
        lengths = self._lengths

        @lru_cache(_CHUNKS_REMEMBERED)
        def may_open(chunk: str) -> bool:
            return any(_hint(word) in lengths for word in words_of(chunk))

        self._may_open = may_open

    @classmethod
    def of(cls, phrases: Iterable[str]) -> "Phrases":
        return cls(map(fingerprint, map(words_of, phrases)))

    def __bool__(self) -> bool:
        return bool(self._fingerprints)

    def occur_in(self, text: str) -> bool:
        return any(self.found_in(text))

    def found_in(self, text: str) -> Iterator[str]:
        if not (self._fingerprints and any(map(self._may_open, text.split()))):
            return
        words = words_of(text)
        for start, word in enumerate(words):
            for length in self._lengths.get(_hint(word), ()):
                if (found := fingerprint(words[start : start + length])) in self._fingerprints:
                    yield found


def _hint(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace")) % _HINTS
