"""Finding the rows of states in a CSV file that a person has made."""

import csv
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from corpus_engine.errors import UnreadableFileError
from corpus_engine.names import tidy_name

_EXAMPLE = "The first row should read like: state,prior,soda,pop,coke"


class Row(NamedTuple):
    #: As a spreadsheet numbers it.
    number: int
    state: str
    #: By heading.
    cells: dict[str, str]

    def __str__(self) -> str:
        return f"row {self.number} ({self.state})"


def read_rows(lines: list[str], name: str) -> list[Row]:
    """Return a row for each state. A row or column of totals is left out."""
    numbers, (header, *body) = _cells(lines, name)
    headings = [tidy_name(cell).lower() for cell in header]
    place = headings.index("state") if "state" in headings else 0
    if headings.pop(place) == "prior":
        raise UnreadableFileError(name, f"has no column of states. {_EXAMPLE}")
    if not all(headings):
        raise UnreadableFileError(name, f"has a column with no name in row {numbers[0]}.")
    [(heading, times)] = Counter(headings).most_common(1)
    if times > 1:
        raise UnreadableFileError(name, f"has two columns called {heading}. Remove or rename one.")
    rows: dict[str, Row] = {}
    for number, cells in zip(numbers[1:], body, strict=True):
        if not (state := tidy_name(cells.pop(place))):
            raise UnreadableFileError(name, f"has no state in row {number}. Fill it in.")
        if earlier := rows.get(state.casefold()):
            problem = f"has {state} twice, in rows {earlier.number} and {number}. Keep one."
            raise UnreadableFileError(name, problem)
        own = {key: cell for key, cell in zip(headings, cells, strict=True) if key != "total"}
        rows[state.casefold()] = Row(number, state, own)
    return [row for key, row in rows.items() if key != "total" or len(rows) == 1]


def _cells(lines: list[str], name: str) -> tuple[list[int], list[list[str]]]:
    """Return the header and the rows under it, by number, less any title and empty column."""
    for delimiter in "\t;,":
        try:
            parsed = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            break
        trimmed = (_trimmed([cell.strip() for cell in row]) for row in parsed)
        rows = {number: row for number, row in enumerate(trimmed, 1) if row}
        first = next((number for number, row in rows.items() if _is_wide(row)), None)
        if first is not None and first < max(rows):
            if not rows[first][-1].strip(".,% 0123456789"):
                raise UnreadableFileError(name, f"has no header. {_EXAMPLE}")
            numbers = [number for number in rows if number >= first]
            columns = filter(any, zip_longest(*(rows[n] for n in numbers), fillvalue=""))
            return numbers, [list(row) for row in zip(*columns, strict=True)]
    raise UnreadableFileError(name, f"is not a table of states and words. {_EXAMPLE}")


def _trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row


def _is_wide(row: list[str]) -> bool:
    """Whether a row can be the header, and not a title above it."""
    return len(row) > 2 and sum(map(bool, row)) > 1
