"""The first stage of tokenizing: texts in; UTF-8 with a delimiter after every token out."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from corpus_engine.options import TokenKind
from corpus_engine.text.patterns import (
    CHARACTER,
    DELIMITERS,
    END_OF_TEXT,
    JOINT,
    JOINT_PLACE,
)

# Matching and normalising are quadratic on runs of flags or of accents, so a longer run with no
# space in it is cut.
_LONGEST_RUN = 2000
_PIECE = re.compile(rf".{{0,{_LONGEST_RUN}}}(?:\s|\Z)|.{{{_LONGEST_RUN}}}", re.DOTALL)
_RARE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000]")
_DELIMITER = re.compile(f"[{DELIMITERS}]".encode())
# Each of these is one call that holds the GIL.
_TEXTS_AT_ONCE, _BYTES_AT_ONCE = 2000, 1 << 17
_END, _JOINT = END_OF_TEXT.encode(), JOINT.encode()


def delimited(texts: Sequence[str], kind: TokenKind) -> Iterator[bytes]:
    """Yield the texts in slices that end with a delimiter. Each text ends with END_OF_TEXT."""
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        data = _END.join([*_ENCODERS[kind](texts[start : start + _TEXTS_AT_ONCE]), b""])
        at = 0
        while at < len(data):
            cut = _DELIMITER.search(data, at + _BYTES_AT_ONCE)
            end = cut.end() if cut else len(data)
            yield _with_joints(data[at:end]) if kind == "chat" else data[at:end]
            at = end


def token_spans(text: str) -> list[tuple[int, int]]:
    """Return where each chat token starts and ends in a text, which is taken as it is."""
    data = _RARE_SPACE.sub(" ", text).encode(errors="replace")
    spans, end, text = [], 0, data.decode()
    for token in _with_joints(data + _END).decode().split():
        start = text.index(token, end)
        end = start + len(token)
        spans.append((start, end))
    return spans


def normalized(text: str) -> str:
    """Return a text in composed form, in linear time."""
    return text if text.isascii() else "".join(_composed_pieces(text))


def _with_joints(data: bytes) -> bytes:
    joined: bytes = JOINT_PLACE.sub(_JOINT, data)
    return joined


def _composed_pieces(text: str) -> list[str]:
    return [unicodedata.normalize("NFC", piece) for piece in _PIECE.findall(text)]


def _tidied(text: str) -> list[str]:
    pieces = _composed_pieces(text.replace(END_OF_TEXT, " "))
    return [piece if piece.isascii() else _RARE_SPACE.sub(" ", piece) for piece in pieces]


def _for_chat(texts: Sequence[str]) -> list[bytes]:
    return [
        text.encode()
        if text.isascii() and len(text) <= _LONGEST_RUN and END_OF_TEXT not in text
        else JOINT.join(_tidied(text)).encode(errors="replace")
        for text in texts
    ]


def _for_whitespace(texts: Sequence[str]) -> list[bytes]:
    return [
        text.encode()
        if text.isascii() and END_OF_TEXT not in text
        else " ".join(text.split()).encode(errors="replace")
        for text in texts
    ]


def _for_characters(texts: Sequence[str]) -> list[bytes]:
    def characters(text: str) -> Iterable[str]:
        if text.isascii():
            return text.replace(END_OF_TEXT, " ")
        return chain.from_iterable(map(CHARACTER.findall, _tidied(text)))

    return [JOINT.join(characters(text)).encode(errors="replace") for text in texts]


_ENCODERS: dict[TokenKind, Callable[[Sequence[str]], list[bytes]]] = {
    "chat": _for_chat,
    "whitespace": _for_whitespace,
    "chars": _for_characters,
}
