"""What every reader is given."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from corpus_engine.errors import OverLimitError

MB = 1_000_000
_HEAD = 20_000
_BYTES_PER_LINE, _LINES_ALWAYS_ALLOWED = 20, 1_000_000
BLOCK = 1 << 16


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


def max_lines(max_bytes: int) -> int:
    """A document takes about 150 bytes of memory however short it is, so these have a limit too."""
    return max(max_bytes // _BYTES_PER_LINE, _LINES_ALWAYS_ALLOWED)


class TextFile:
    """A decoded file. A reader looks at `head`, and returns None if the format is not its own."""

    def __init__(self, name: str, path: str, text: io.TextIOWrapper, options: ReadOptions) -> None:
        self.name = name
        self.suffix = PurePath(path.lower().removesuffix(".gz")).suffix
        self.options = options
        self.head = text.read(_HEAD).lstrip("\ufeff \t\n")
        self._text = text

    def rewound(self) -> io.TextIOWrapper:
        """Return the text from its start, with every kind of line end made a newline."""
        self._text.seek(0)
        return self._text

    def blocks(self) -> Iterator[str]:
        """Yield runs of whole lines, with no last newline. Only the final one may end blank."""
        text = self.rewound()
        while block := text.read(BLOCK):
            pieces = [block, text.readline()]
            while pieces[-1].isspace():
                pieces.append(text.readline())
            yield "".join(pieces).removesuffix("\n")

    def entries(self, header: re.Pattern[str]) -> Iterator[list[list[str]]]:
        """Yield columns: the groups of a header, which starts with \\n, and the text after it."""
        width = header.groups + 1
        last: list[str] = []  # an entry that may go on in the next block
        more: list[str] = []
        for block in self.blocks():
            before, *cells = header.split(f"\n{block}")
            more.append(before)
            if cells:
                whole = [*last, "".join(more), *cells[:-width]] if last else cells[:-width]
                yield [whole[at::width] for at in range(width)]
                last, more = cells[-width:-1], cells[-1:]
        if last:
            yield [[cell] for cell in (*last, "".join(more))]
