"""Bytes to lines of text."""

import gzip
import io
import zlib
from pathlib import Path

import chardet

from corpus_engine.errors import FileTooLargeError, UnreadableFileError

#: A document costs about 150 bytes however short it is.
MAX_LINES = 4_000_000
_GZIP_MAGIC = b"\x1f\x8b"


def read_file(path: Path, max_bytes: int) -> bytes:
    """Return a file's bytes, or just enough of them to show that it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise UnreadableFileError(str(path), f"cannot be opened: {error.strerror}.") from None


def unpacked_size(data: bytes) -> int:
    """Return the size that a file claims to have once it is unpacked."""
    return int.from_bytes(data[-4:], "little") if data.startswith(_GZIP_MAGIC) else len(data)


def open_text(data: bytes, name: str, max_bytes: int) -> io.TextIOWrapper:
    """Unpack and decode a file, refusing one that is too large or is not text."""
    if data.startswith(_GZIP_MAGIC):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
        except (OSError, EOFError, zlib.error):
            raise UnreadableFileError(name, "is a damaged gzip file. Compress it again.") from None
    if len(data) > max_bytes:
        raise FileTooLargeError(name, max_bytes)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise UnreadableFileError(name, f"has more than {MAX_LINES:,} lines. Split it into parts.")
    detected = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
    )
    if detected["encoding"] is None:
        raise UnreadableFileError(
            name, f"is not text ({detected['mime_type']}). Save it as plain text or JSON Lines."
        )
    if not detected["encoding"].lower().startswith(("utf", "ascii")):
        _refuse_damaged_utf8(data, name)
    return io.TextIOWrapper(io.BytesIO(data), detected["encoding"], errors="replace")


def _refuse_damaged_utf8(data: bytes, name: str) -> None:
    """One stray byte makes UTF-8 pass for a code page, which would garble every other line."""
    text = data.decode(errors="replace")
    if len(text) - len(text.encode("ascii", "ignore")) > 3 * text.count("\ufffd") > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise UnreadableFileError(name, f"is UTF-8 except at line {line:,}. Mend or remove that.")
