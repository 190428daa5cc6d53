"""Bytes to lines of text."""

import gzip
import io
import zlib

import chardet

from corpus_engine.errors import FileTooLargeError, UnreadableFileError

_GZIP_MAGIC = b"\x1f\x8b"


def open_text(data: bytes, name: str, max_bytes: int) -> io.TextIOWrapper:
    """Unpack and decode a file, refusing one that is too large or is not text."""
    if data.startswith(_GZIP_MAGIC):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
        except (OSError, EOFError, zlib.error):
            raise UnreadableFileError(name, "is a damaged gzip file. Compress it again.") from None
    if len(data) > max_bytes:
        raise FileTooLargeError(name, max_bytes)
    detected = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)
    if detected["encoding"] is None:
        raise UnreadableFileError(
            name, f"is not text ({detected['mime_type']}). Save it as plain text or JSON Lines."
        )
    return io.TextIOWrapper(io.BytesIO(data), detected["encoding"], errors="replace")
