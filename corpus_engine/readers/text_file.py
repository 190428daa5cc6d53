"""What every reader is given."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import chain, islice
from pathlib import PurePath
from typing import Any, TypeVar, cast

from corpus_engine.document import Document
from corpus_engine.readers.decoding import open_text
from corpus_engine.readers.options import ReadOptions

_HEAD = 20_000
OPENING_LINES, CLOSING_LINES = 2000, 10
_OPENING_CHARACTERS = 1_000_000
#: Characters handled in one call, so that none holds the GIL for long.
BLOCK = 1 << 16

_Result = TypeVar("_Result")


@dataclass
class Folder:
    """The files that are being read together, in a zip or on disk."""

    #: What was asked for: a folder, the top of a zip, or just one file.
    path: PurePath
    options: ReadOptions
    has: Callable[[PurePath], bool]
    load: Callable[[PurePath], bytes]
    #: For readers to keep what several files need.
    cache: dict[object, Any] = field(default_factory=dict)

    def open(self, path: PurePath) -> "TextFile":
        return self.decoded(path.name, path, self.load(path))

    def decoded(self, name: str, path: PurePath, data: bytes) -> "TextFile":
        return TextFile(name, path, open_text(data, name, self.options), self)


class TextFile:
    """A decoded file. A reader looks at `head`, and returns None if the format is not its own."""

    #: Takes the documents as they come, once a file that is being streamed is on its last pass.
    consume: Callable[[list[Document]], None] | None = None

    def __init__(self, name: str, path: PurePath, text: io.TextIOWrapper, folder: Folder) -> None:
        self.name, self.path, self.folder, self.options = name, path, folder, folder.options
        self.suffix = PurePath(path.name.lower().removesuffix(".gz")).suffix
        self.cache: dict[object, Any] = {}
        self._text = text
        self.head = text.read(_HEAD).lstrip("\ufeff \t\n").replace("\xa0", " ")

    @cached_property
    def lines(self) -> list[str]:
        return list(chain.from_iterable(self._line_blocks(self.rewound())))

    @cached_property
    def opening(self) -> list[str]:
        """The first of the `lines`: enough to tell how plain text is laid out."""
        lines: list[str] = []
        for block in islice(self._line_blocks(self.rewound()), _OPENING_CHARACTERS // BLOCK):
            if len(lines := lines + block) >= OPENING_LINES:
                break
        return lines[:OPENING_LINES]

    @property
    def closing(self) -> list[str]:
        """The last of the `lines`, if those can be known in advance."""
        return self.lines[-CLOSING_LINES:]

    def rewound(self) -> io.TextIOWrapper:
        """Return the text from its start, with every kind of line end made a newline."""
        self._text.seek(0)
        return self._text

    def last_pass(self) -> io.TextIOWrapper:
        """The same, for a reader that will neither go back nor change the documents it has made."""
        return self.rewound()

    def last_lines(self) -> Iterable[str]:
        """Return the `lines`, on the terms of `last_pass`."""
        if "lines" in vars(self):  # already split
            return self.lines
        return chain.from_iterable(self._line_blocks(self.last_pass()))

    def blocks(self) -> Iterator[str]:
        """Yield runs of whole lines, with no last newline. Only the final one may end blank."""
        return _blocks(self.rewound())

    def entries(self, header: re.Pattern[str]) -> Iterator[list[list[str]]]:
        """Split the text at each match of `header`, which must start with a newline.

        Yields a block of entries at a time, as columns: one for each group, and last the bodies.
        """
        width = header.groups + 1
        last: list[str] | None = None  # the groups of an entry that may go on in the next block
        more: list[str] = []
        for block in self.blocks():
            before, *cells = header.split(f"\n{block}".replace("\xa0", " "))
            more.append(before)
            if cells:
                whole = cells[:-width] if last is None else [*last, "".join(more), *cells[:-width]]
                yield [whole[at::width] for at in range(width)]
                last, more = cells[-width:-1], cells[-1:]
        if last is not None:
            yield [[cell] for cell in (*last, "".join(more))]

    @staticmethod
    def _line_blocks(text: io.TextIOWrapper) -> Iterator[list[str]]:
        return (list(map(str.strip, block.split("\n"))) for block in _blocks(text))


def _blocks(text: io.TextIOWrapper) -> Iterator[str]:
    while block := text.read(BLOCK):
        pieces = [block, text.readline()]
        while pieces[-1].isspace():
            pieces.append(text.readline())
        yield "".join(pieces).removesuffix("\n")


def once_per_file(function: Callable[[TextFile], _Result]) -> Callable[[TextFile], _Result]:
    """Cache something that several readers ask about a file."""

    @wraps(function)
    def cached(file: TextFile) -> _Result:
        if function not in file.cache:
            file.cache[function] = function(file)
        return cast(_Result, file.cache[function])

    return cached
