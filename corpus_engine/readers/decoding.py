"""Bytes to lines of text."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

import chardet

from corpus_engine.errors import FileTooLargeError, UnsupportedFileError
from corpus_engine.readers.options import ReadOptions, check_limit, max_lines

# By their first bytes, because the detector takes these for text or has no name for them.
_SIGNATURES = {
    rb"\{\\rtf": "a Rich Text file",
    rb"(<\?xml[^>]*>\s*)?<svg": "an image",
    rb"\xd0\xcf\x11\xe0": "a Word or Excel file",
}
_MIME_TYPES = {
    "/pdf": "a PDF",
    "image/": "an image",
    "audio/": "a sound file",
    "video/": "a video",
    "-tar": "a tar archive, and only zip and gzip are unpacked",
}
# Each cell, JSON value, tag and entity has one of these, so counting them bounds a parser's memory.
_FIELD_MARKS = b",;|\t[{<&"
_BLOCK, _WINDOW = 1 << 16, chardet.DEFAULT_MAX_BYTES + 1
# The detector would take a log with many of these controls for a binary file.
_IRC_COLOURS = bytes.maketrans(b"\x02\x03\x0f\x1d\x1f", b"     ")


def open_text(data: bytes, name: str, options: ReadOptions) -> io.TextIOWrapper:
    """Decode a file, refusing one that is too large or is not text."""
    if len(data) > options.max_bytes:
        raise FileTooLargeError(name, options.max_bytes)
    check_limit(name, count_lines(data), max_lines(options.max_bytes), "lines")
    encoding = _encoding(data, name)
    if options.max_fields is not None:
        blocks = range(0, len(data), _BLOCK)
        unmarked = sum(len(data[at : at + _BLOCK].translate(None, _FIELD_MARKS)) for at in blocks)
        check_limit(name, len(data) - unmarked, options.max_fields, "cells, values or tags")
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace")


def as_utf8(pieces: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Decode a stream as `open_text` would the whole: by its first bytes that are not ASCII.

    Its pieces must be a whole number of blocks, and no shorter than the detector's window.
    """
    first = next(pieces, b"")
    # UTF-16 and ISO-2022 can be all ASCII, and yet mean something else by it.
    if first.isascii() and first.decode(_encoding(first, name), "replace") == first.decode():
        while first and first.isascii():
            yield first
            first = next(pieces, b"")
    first += next(pieces, b"")
    for text in codecs.iterdecode(chain([first], pieces), _encoding(first, name), "replace"):
        yield text.encode(errors="replace")


def count_lines(data: bytes) -> int:
    ends, blocks = b"\r\n" if b"\r" in data else b"\n", range(0, len(data), _BLOCK)
    return sum(max(data.count(end, at, at + _BLOCK) for end in ends) for at in blocks)


def _encoding(data: bytes, name: str) -> str:
    # Leading ASCII fits any encoding, and passing over it here is far quicker than in the detector.
    blocks = range(0, len(data), _BLOCK)
    start = next((at for at in blocks if not data[at : at + _BLOCK].isascii()), 0)
    era = chardet.EncodingEra.MODERN_WEB
    window = data[start : start + _WINDOW].translate(_IRC_COLOURS)
    detected = chardet.detect(window, prefer_superset=True, encoding_era=era)
    kinds = [kind for signature, kind in _SIGNATURES.items() if re.match(signature, data)]
    if kinds or detected["encoding"] is None:
        kinds += [kind for mark, kind in _MIME_TYPES.items() if mark in str(detected["mime_type"])]
        kind = next(iter(kinds), "not text")
        raise UnsupportedFileError(name, f"is {kind}. Save its words as plain text, and use that.")
    return detected["encoding"]
