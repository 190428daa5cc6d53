"""Who lives where, and what they say."""

import csv
import math
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path

from corpus_engine.errors import UnreadableFileError
from corpus_engine.names import find_name, tidy_name
from corpus_engine.options import ROUNDING
from corpus_engine.shipped import shipped
from corpus_engine.wording import aligned

#: Each built-in table's credit.
TABLES = {
    "classroom": "",
    "us": "294,079 self-selected answers to Alan McConchie's survey at popvssoda.com. "
    "The prior is each state's share of them.",
}
MAX_TABLE_BYTES = 100_000
_EXAMPLE = "The first row should read like: state,prior,soda,pop,coke"


@dataclass(frozen=True)
class DialectTable:
    """P(state), and for each state P(word | state)."""

    prior: dict[str, float]
    usage: dict[str, dict[str, float]]
    credit: str = ""

    @property
    def words(self) -> list[str]:
        return list(next(iter(self.usage.values())))

    def grid(self) -> list[str]:
        """Return the table as aligned lines of text."""
        rows = [["", "prior", *self.words]]
        for state, usage in self.usage.items():
            rows.append(
                [state, *(f"{share:.3f}" for share in (self.prior[state], *usage.values()))]
            )
        return aligned(rows)


@cache
def built_in(name: str) -> DialectTable:
    name = find_name(name, TABLES, "table")
    return _parse(shipped(f"soda/{name}.csv").decode().splitlines(), name, TABLES[name])


def load_table(name_or_path: str) -> DialectTable:
    """Return a built-in table, or read a CSV file."""
    path = Path(name_or_path)
    if not (path.suffix or path.is_file()):
        return built_in(name_or_path)
    from corpus_engine.readers.decoding import read_file

    return read_table(read_file(path, MAX_TABLE_BYTES), name_or_path)


def read_table(data: bytes, name: str) -> DialectTable:
    """Read a CSV file: a state a row, an optional `prior` column, and a column for each word."""
    # Imported here because the built-in tables need no detector, which is slow to load.
    from corpus_engine.readers.decoding import open_text
    from corpus_engine.readers.options import ReadOptions

    return _parse(list(open_text(data, name, ReadOptions(max_bytes=MAX_TABLE_BYTES))), name)


def _parse(lines: list[str], name: str, credit: str = "") -> DialectTable:
    header, *rows = _rows(lines, name)
    headings = [tidy_name(cell).lower() for cell in header]
    place = headings.index("state") if "state" in headings else 0
    if headings.pop(place) == "prior":
        raise UnreadableFileError(name, f"has no column of states. {_EXAMPLE}")
    states = [tidy_name(row[place]) for row in rows]
    for names, kind in ((headings, "column"), (states, "state")):
        if not all(names) or len({each.casefold() for each in names}) < len(names):
            raise UnreadableFileError(name, f"has a {kind} with no name, or two with the same one.")
    prior, usage = {}, {}
    for state, row in zip(states, rows, strict=True):
        pairs = zip(headings, row[:place] + row[place + 1 :], strict=True)
        cells = {heading: _number(cell, name, f"{state}, {heading}") for heading, cell in pairs}
        prior[state] = cells.pop("prior", 1 / len(rows))
        usage[state] = _distribution(cells, name, f"the words for {state} ({', '.join(cells)})")
    if "prior" not in headings:
        credit = "The table has no column called prior, so every state starts out as likely."
    return DialectTable(_distribution(prior, name, "the priors"), usage, credit)


def _rows(lines: list[str], name: str) -> list[list[str]]:
    """Return the header and the rows under it, less any title above and any empty column."""
    for delimiter in "\t;,":
        try:
            parsed = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            break
        rows = [_trimmed([cell.strip() for cell in row]) for row in parsed]
        rows = [row for row in rows if row]
        first = next((at for at, row in enumerate(rows) if _is_wide(row)), None)
        if first is not None and len(rows) > first + 1:
            if not rows[first][-1].strip(".,% 0123456789"):
                raise UnreadableFileError(name, f"has no header. {_EXAMPLE}")
            columns = filter(any, zip_longest(*rows[first:], fillvalue=""))
            return [list(row) for row in zip(*columns, strict=True)]
    raise UnreadableFileError(name, f"is not a table of states and words. {_EXAMPLE}")


def _trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row


def _is_wide(row: list[str]) -> bool:
    """Whether a row can be the header, and not a title above it."""
    return len(row) > 2 and sum(map(bool, row)) > 1


def _number(cell: str, name: str, where: str) -> float:
    try:
        number = float(cell.removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise UnreadableFileError(name, f"has “{cell}” at {where}, not a share like 0.25 or 25%.")
    return number / 100 if cell.endswith("%") else number


def _distribution(shares: dict[str, float], name: str, what: str) -> dict[str, float]:
    """Accept shares of 1 or of 100, give or take rounding."""
    total = math.fsum(shares.values())
    if not any(abs(total / whole - 1) <= ROUNDING for whole in (1, 100)):
        problem = f"cannot be used: {what} add up to {total:g}. They must add up to 1, or 100%."
        raise UnreadableFileError(name, problem)
    return {key: share / total for key, share in shares.items()}
