"""What every reader is given."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import PurePath
from typing import Any, TypeVar, cast

from corpus_engine.readers.decoding import open_text
from corpus_engine.readers.options import ReadOptions

_HEAD = 20_000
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
        return TextFile(path.name, path, self.load(path), self)


class TextFile:
    """A decoded file. A reader looks at `head`, and returns None if the format is not its own."""

    def __init__(self, name: str, path: PurePath, data: bytes, folder: Folder) -> None:
        self.name, self.path, self.folder, self.options = name, path, folder, folder.options
        self.suffix = PurePath(path.name.lower().removesuffix(".gz")).suffix
        text = open_text(data, name, self.options)
        self.head = text.read(_HEAD).lstrip("\ufeff \t\n").replace("\xa0", " ")
        self.cache: dict[object, Any] = {}
        self._text = text

    @cached_property
    def lines(self) -> list[str]:
        return [line.strip() for block in self.blocks() for line in block.split("\n")]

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


def once_per_file(function: Callable[[TextFile], _Result]) -> Callable[[TextFile], _Result]:
    """Cache something that several readers ask about a file."""

    @wraps(function)
    def cached(file: TextFile) -> _Result:
        if function not in file.cache:
            file.cache[function] = function(file)
        return cast(_Result, file.cache[function])

    return cached
