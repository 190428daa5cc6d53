"""What every reader is given."""

import io
from dataclasses import dataclass
from pathlib import PurePath

MB = 1_000_000
_HEAD = 20_000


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


class TextFile:
    """A decoded file. A reader looks at `head`, and returns None if the format is not its own."""

    def __init__(self, name: str, text: io.TextIOWrapper, options: ReadOptions) -> None:
        self.name = name
        self.suffix = PurePath(name.lower().removesuffix(".gz")).suffix
        self.options = options
        self.head = text.read(_HEAD).lstrip("\ufeff \t\n")
        self._text = text

    def rewound(self) -> io.TextIOWrapper:
        """Return the text from its start, with every kind of line end made a newline."""
        self._text.seek(0)
        return self._text
