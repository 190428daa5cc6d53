"""How to read a file, and the limits on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from corpus_engine.errors import OverLimitError, UnreadableFileError

MB = 1_000_000
STDIN = Path("-")
#: In characters. The longest novels fit.
MAX_DOCUMENT_LENGTH = 5_000_000
_BYTES_PER_LINE, _LINES_ALWAYS_ALLOWED = 20, 1_000_000


@dataclass(frozen=True)
class ReadOptions:
    """`lines` makes each line of plain text a document. The columns are guessed unless named."""

    lines: bool = False
    text_column: str | None = None
    author_column: str | None = None
    #: After unpacking.
    max_bytes: int = 100 * MB
    #: Credited, in a zip or a folder, instead of each file's name.
    author: str | None = None
    #: Leave names as they are, even where two authors share one or one author has two.
    names_as_written: bool = False
    #: In a file, or in all the files of a zip or a folder.
    max_documents: int | None = None
    #: Cells, JSON values, tags and entities in one file. A parser may hold them all at once.
    max_fields: int | None = None
    #: In a zip or a folder. Each has its encoding detected, which is slow.
    max_files: int | None = None


def check_limit(name: str, count: int, limit: int | None, things: str) -> None:
    if limit is not None and count > limit:
        raise OverLimitError(name, f"has more than {limit:,} {things}")


def check_lengths(name: str, texts: Iterable[str]) -> None:
    if max(map(len, texts), default=0) > MAX_DOCUMENT_LENGTH:
        problem = f"has a document of over {MAX_DOCUMENT_LENGTH:,} characters. Break it up."
        raise UnreadableFileError(name, problem)


def max_lines(max_bytes: int) -> int:
    """A document takes about 150 bytes of memory however short it is, so these have a limit too."""
    return max(max_bytes // _BYTES_PER_LINE, _LINES_ALWAYS_ALLOWED)
