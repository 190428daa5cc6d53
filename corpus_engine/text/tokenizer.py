"""Texts to a token stream: split into chunks, split the distinct chunks, pad the sentences."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from corpus_engine.arrays import grown
from corpus_engine.options import Tokenization, TokenKind
from corpus_engine.text.chunks import split_chunks
from corpus_engine.text.patterns import PATTERNS, plain_apostrophes
from corpus_engine.text.roles import roles_of
from corpus_engine.text.sentences import pad_sentences
from corpus_engine.text.stream import TokenStream
from corpus_engine.text.vocabulary import Vocabulary

# Matching and normalising hold the GIL, and are quadratic on runs of flags or of accents. So they
# read this many characters at a time, and a longer run with no space in it is cut.
_SLICE = 2000
_ZERO_WIDTH_SPACE = "\u200b"


def tokenize(text: str, tokens: TokenKind = "chat") -> list[str]:
    """Split a text into the tokens that a model sees."""
    words = encode([text], tokens).spelled()
    return list(map(plain_apostrophes, words)) if tokens == "chat" else words


def encode_as(texts: Sequence[str], tokenization: Tokenization) -> TokenStream:
    stream = encode(texts, tokenization.kind, sentences=tokenization.sentences)
    if tokenization.lowercase:
        stream = replace(stream, words=[word.lower() for word in stream.words])
    return stemmed(stream, tokenization.stem)


def stemmed(stream: TokenStream, stem: int | None) -> TokenStream:
    """Cut every word short. Those that now match are merged when the stream is translated."""
    return replace(stream, words=[word[:stem] for word in stream.words]) if stem else stream


def encode(texts: Sequence[str], kind: TokenKind, *, sentences: bool = True) -> TokenStream:
    """Tokenize texts together. Each is one sentence, unless chat tokens and `sentences` part it."""
    chunks, distinct = split_chunks(texts)
    vocabulary = Vocabulary()
    gaps = vocabulary.numbers(["\n", " "], add=True)
    newline, space = gaps.tolist()
    pieces, size = gaps[:0], 0
    for lines in distinct:
        words = list(chain.from_iterable(_split(lines, kind)))
        pieces = grown(pieces, size + len(words), size)
        pieces[size : size + len(words)] = vocabulary.numbers(words, add=True)
        size += len(words)
    roles = roles_of(vocabulary, sentences=sentences and kind == "chat")
    arrays = pad_sentences(
        chunks, pieces[:size], newline, roles, space if kind == "chars" else -1, len(texts)
    )
    return TokenStream(vocabulary.words, *arrays)


def normalized(text: str) -> str:
    """Return a text in composed form, in linear time."""
    if text.isascii():
        return text
    pieces = (text[start : start + _SLICE] for start in range(0, len(text), _SLICE))
    return "".join(unicodedata.normalize("NFC", p) for p in pieces)


def _split(lines: str, kind: TokenKind) -> Iterator[list[str]]:
    start = 0
    while start < len(lines):
        if kind == "whitespace":
            end = lines.find("\n", start + _SLICE) + 1 or len(lines)
            some = lines[start:end]
        else:
            end = lines.rfind("\n", start, start + _SLICE) + 1 or start + _SLICE
            some = normalized(lines[start:end]).replace(_ZERO_WIDTH_SPACE, " ")
        yield PATTERNS[kind].findall(some, concurrent=False)
        start = end
