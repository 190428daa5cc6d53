"""Project Gutenberg's header and licence, which are not part of the book."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile, tee
from operator import itemgetter

from corpus_engine.readers.text_file import CLOSING_LINES, TextFile

_START = re.compile(r"\*{3} ?START OF TH(E|IS) PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT", re.I)
_END = re.compile(r"(\*{3} ?)?END OF (TH(E|IS) )?PROJECT GUTENBERG", re.IGNORECASE)
_CREDITS = re.compile(
    r"(E-?text prepared|Produced|Transcribed|This e-?book was produced) (by|from)", re.I
)
_HEADER_LINES, _CREDIT_LINES = 1000, 9


def is_book(file: TextFile) -> bool:
    return _start(file.opening) is not None or any(map(_END.match, file.closing))


def without_licence(lines: Iterable[str]) -> Iterator[str]:
    """Return the book's own lines, or all of them if it is no Gutenberg book."""
    rest = iter(lines)
    header = list(islice(rest, _HEADER_LINES + 1))
    if (start := _start(header)) is None:
        return _without_closing(chain(header, rest))
    if "*" not in header[start][-3:] and "".join(header[start + 1 : start + 2]).endswith("***"):
        start += not _END.match(header[start + 1])  # a long title wraps the marker
    return _without_credits(_until_end(chain(header[start + 1 :], rest)))


def _start(lines: list[str]) -> int | None:
    return next((at for at, line in enumerate(lines[:_HEADER_LINES]) if _START.match(line)), None)


def _until_end(lines: Iterable[str]) -> Iterator[str]:
    return takewhile(lambda line: not _END.match(line), lines)


def _without_closing(lines: Iterable[str]) -> Iterator[str]:
    """With no header, a closing marker counts only among the very last lines."""
    ahead, behind = tee(lines)
    body = map(itemgetter(1), zip(islice(ahead, CLOSING_LINES, None), behind, strict=False))
    return chain(body, _until_end(behind))


def _without_credits(book: Iterator[str]) -> Iterator[str]:
    top = list(islice(book, _HEADER_LINES))
    first = next((at for at, line in enumerate(top) if line), 0)
    if top and _CREDITS.match(top[first]):
        has_gap = "" in top[first : first + _CREDIT_LINES]
        top = top[top.index("", first) if has_gap else first + 1 :]
    return chain(top, book)
