"""Bytes to lines of text."""

import gzip
import io
import re
import zlib
from pathlib import Path, PurePath

import chardet

from corpus_engine.errors import FileTooLargeError, UnreadableFileError, UnsupportedFileError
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
_GZIP_MAGIC = b"\x1f\x8b"


def read_file(path: PurePath, max_bytes: int) -> bytes:
    """Return a file's bytes, or just enough of them to show that it is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise UnreadableFileError(str(path), f"cannot be opened: {error.strerror}.") from None


def is_packed(data: bytes) -> bool:
    """Whether a small file may hold a lot."""
    return data.startswith((_GZIP_MAGIC, b"PK"))


def gunzipped(data: bytes, name: str, max_bytes: int) -> bytes:
    """Unpack a gzip file, but only just past the limit. Any other is returned as it is."""
    if not data.startswith(_GZIP_MAGIC):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadableFileError(name, "is a damaged gzip file. Compress it again.") from None
    if data.startswith((_GZIP_MAGIC, b"PK\x03\x04")):
        raise UnreadableFileError(name, "holds another archive. Unpack it first.")
    return data


def open_text(data: bytes, name: str, options: ReadOptions) -> io.TextIOWrapper:
    """Decode a file, refusing one that is too large or is not text."""
    if len(data) > options.max_bytes:
        raise FileTooLargeError(name, options.max_bytes)
    blocks = range(0, len(data), _BLOCK)
    ends = b"\r\n" if b"\r" in data else b"\n"
    lines = sum(max(data.count(end, at, at + _BLOCK) for end in ends) for at in blocks)
    check_limit(name, lines, max_lines(options.max_bytes), "lines")
    # Leading ASCII fits any encoding, and passing over it here is far quicker than in the detector.
    start = next((at for at in blocks if not data[at : at + _BLOCK].isascii()), 0)
    era = chardet.EncodingEra.MODERN_WEB
    window = data[start : start + _WINDOW].translate(_IRC_COLOURS)
    detected = chardet.detect(window, prefer_superset=True, encoding_era=era)
    kinds = [kind for signature, kind in _SIGNATURES.items() if re.match(signature, data)]
    if kinds or detected["encoding"] is None:
        kinds += [kind for mark, kind in _MIME_TYPES.items() if mark in str(detected["mime_type"])]
        kind = next(iter(kinds), "not text")
        raise UnsupportedFileError(name, f"is {kind}. Save its words as plain text, and use that.")
    if options.max_fields is not None:
        unmarked = sum(len(data[at : at + _BLOCK].translate(None, _FIELD_MARKS)) for at in blocks)
        check_limit(name, len(data) - unmarked, options.max_fields, "cells, values or tags")
    return io.TextIOWrapper(io.BytesIO(data), detected["encoding"], errors="replace")
