"""Texts to a token stream: split into chunks, split the distinct chunks, pad the sentences."""

import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from corpus_engine.arrays import offsets
from corpus_engine.options import TokenKind
from corpus_engine.text.chunks import split_chunks
from corpus_engine.text.patterns import PATTERNS
from corpus_engine.text.sentences import pad_sentences, roles_of
from corpus_engine.text.stream import MARKERS, TokenStream
from corpus_engine.text.vocabulary import Vocabulary

# The pattern holds the GIL, so it reads a few milliseconds' worth at a time.
_SLICE = 30_000
_ZERO_WIDTH_SPACE = "\u200b"


def tokenize(text: str, tokens: TokenKind = "chat") -> list[str]:
    """Split a text into the tokens that a model sees."""
    return encode([text], tokens).spelled()


def encode(texts: Sequence[str], kind: TokenKind, *, sentences: bool = True) -> TokenStream:
    """Tokenize texts together. Each is one sentence, unless chat tokens and `sentences` part it."""
    chunks, distinct = split_chunks(texts)
    vocabulary = Vocabulary()
    gaps = vocabulary.numbers(["\n", " "], add=True)
    newline, space = gaps.tolist()
    numbered = [vocabulary.numbers(words, add=True) for words in _split(distinct, kind)]
    pieces = np.concatenate([gaps[:0], *numbered])
    roles = np.zeros(len(vocabulary), np.uint8)
    roles[MARKERS:] = roles_of(vocabulary.words, sentences=sentences and kind == "chat")
    chunk_bounds = offsets(np.diff(np.flatnonzero(pieces == newline), prepend=-1))
    arrays = pad_sentences(
        chunks, chunk_bounds, pieces, roles, space if kind == "chars" else -1, len(texts)
    )
    return TokenStream(vocabulary.words, *arrays)


def _split(lines: str, kind: TokenKind) -> Iterator[list[str]]:
    start = 0
    while start < len(lines):
        end = lines.find("\n", start + _SLICE) + 1 or len(lines)
        some = lines[start:end]
        if kind != "whitespace":
            some = unicodedata.normalize("NFC", some).replace(_ZERO_WIDTH_SPACE, " ")
        yield PATTERNS[kind].findall(some, concurrent=False)
        start = end
