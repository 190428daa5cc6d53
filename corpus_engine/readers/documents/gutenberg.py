"""Project Gutenberg's header and licence, which are not part of the book."""

import re

_START = re.compile(r"\*{3} ?START OF TH(E|IS) PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT", re.I)
_END = re.compile(r"(\*{3} ?)?END OF (TH(E|IS) )?PROJECT GUTENBERG", re.IGNORECASE)
_CREDITS = re.compile(
    r"(E-?text prepared|Produced|Transcribed|This e-?book was produced) (by|from)", re.I
)
_HEADER_LINES, _CLOSING_LINES = 1000, 10


def without_licence(lines: list[str]) -> list[str]:
    """Return the book's own lines, or all of them if it is no Gutenberg book."""
    start = next((at for at, line in enumerate(lines[:_HEADER_LINES]) if _START.match(line)), None)
    if start is None:
        last = range(max(0, len(lines) - _CLOSING_LINES), len(lines))
        return next((lines[:at] for at in last if _END.match(lines[at])), lines)
    end = next((at for at in range(start, len(lines)) if _END.match(lines[at])), len(lines))
    if (
        "*" not in lines[start][-3:]
        and lines[start + 1 : start + 2]
        and lines[start + 1].endswith("***")
    ):
        start += 1  # a long title wraps the marker
    book = lines[start + 1 : end]
    first = next((at for at, line in enumerate(book) if line), 0)
    if book and _CREDITS.match(book[first]):
        return book[book.index("", first) if "" in book[first : first + 9] else first + 1 :]
    return book
