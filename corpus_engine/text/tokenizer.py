"""Texts to a token stream: delimit the tokens, number them, and pad the sentences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corpus_engine.arrays import ABSENT, Bytes, Ids
from corpus_engine.options import Tokenization, TokenKind
from corpus_engine.text.patterns import DELIMITERS, plain_apostrophes
from corpus_engine.text.roles import roles_of
from corpus_engine.text.sentences import pad_sentences
from corpus_engine.text.splitting import delimited
from corpus_engine.text.stream import TokenStream
from corpus_engine.text.vocabulary import Vocabulary
from corpus_engine.text.words import PADDING

_IS_DELIMITER = np.isin(np.arange(256), list(DELIMITERS.encode()))
_NOTHING = np.zeros(0, np.int32), np.zeros(0, np.uint8)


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
    vocabulary = Vocabulary()
    places, delimiters = _joined(
        [vocabulary.read(data + PADDING, _IS_DELIMITER) for data in delimited(texts, kind)]
    )
    space = int(vocabulary.numbers([" "], add=True)[0]) if kind == "chars" else ABSENT
    roles = roles_of(vocabulary.words, sentences=sentences and kind == "chat")
    return TokenStream(vocabulary.words, *pad_sentences(places, delimiters, roles, space))


def _joined(slices: list[tuple[Ids, Bytes]]) -> tuple[Ids, Bytes]:
    if len(slices) == 1:
        return slices[0]
    places, delimiters = map(np.concatenate, zip(_NOTHING, *slices, strict=True))
    return places, delimiters
