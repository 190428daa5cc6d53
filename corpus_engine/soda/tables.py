"""Who lives where, and what they say."""

import math
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from corpus_engine.errors import UnreadableFileError
from corpus_engine.names import find_name
from corpus_engine.options import ROUNDING
from corpus_engine.shipped import shipped
from corpus_engine.soda.rows import Row, read_rows
from corpus_engine.wording import aligned

#: Each built-in table's credit.
TABLES = {
    "classroom": "",
    "us": "294,079 self-selected answers to Alan McConchie's survey at popvssoda.com. "
    "The prior is each state's share of them.",
}
MAX_TABLE_BYTES = 100_000
# How a zip, as in .xlsx, .ods and .numbers, and an .xls begin.
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COUNT = re.compile(r"\d{1,15}|[1-9]\d{0,2}(?:[,.\s]\d{3}){1,4}")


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
        return aligned(self.cells())

    def cells(self) -> list[list[str]]:
        rows = [["", "prior", *self.words]]
        for state, usage in self.usage.items():
            rows.append(
                [state, *(f"{share:.3f}" for share in (self.prior[state], *usage.values()))]
            )
        return rows


@cache
def built_in(name: str) -> DialectTable:
    name = find_name(name, TABLES, "table")
    return _parse(shipped(f"soda/{name}.csv").decode().splitlines(), name, TABLES[name])


def load_table(name_or_path: str) -> DialectTable:
    """Return a built-in table, or read a CSV file."""
    path = Path(name_or_path)
    if not (name_or_path == "-" or path.suffix or (path.exists() and not path.is_dir())):
        return built_in(name_or_path)
    from corpus_engine.readers.inputs import name_of, read_file

    return read_table(read_file(path, MAX_TABLE_BYTES), name_of(path))


def read_table(data: bytes, name: str) -> DialectTable:
    """Read a CSV file: a state a row, an optional `prior` column, and a column for each word.

    The words' cells are shares or counts.
    """
    # Imported here because the built-in tables need no detector, which is slow to load.
    from corpus_engine.readers.decoding import open_text
    from corpus_engine.readers.options import ReadOptions

    if data.startswith(_SPREADSHEETS):
        problem = "is a spreadsheet or a zip. Open the table, save it as CSV, and use that."
        raise UnreadableFileError(name, problem)
    return _parse(list(open_text(data, name, ReadOptions(max_bytes=MAX_TABLE_BYTES))), name)


def _parse(lines: list[str], name: str, credit: str = "") -> DialectTable:
    rows = read_rows(lines, name)
    words = [heading for heading in rows[0].cells if heading != "prior"]
    if not words:
        raise UnreadableFileError(name, "has no column for a word, such as soda or pop.")
    are_counts = _are_counts([[row.cells[word] for word in words] for row in rows])
    # All of them first: one bad cell among counts would make every row's sum look wrong.
    grid = [{word: _number(row, word, name, is_count=are_counts) for word in words} for row in rows]
    usage, totals = {}, {}
    for row, numbers in zip(rows, grid, strict=True):
        what = f"the words in {row}"
        usage[row.state] = _distribution(numbers, name, what, are_counts=are_counts)
        totals[row.state] = sum(numbers.values()) if are_counts else 1
    if has_prior := "prior" in rows[0].cells:
        are_people = _are_counts([[row.cells["prior"] for row in rows]])
        totals = {row.state: _number(row, "prior", name, is_count=are_people) for row in rows}
    prior = _distribution(totals, name, "the priors", are_counts=not has_prior or are_people)
    remarks = ["The table holds counts."] * are_counts
    if not has_prior:
        start = "as likely as its share of them" if are_counts else "as likely"
        remarks.append(f"With no column called prior, every state starts out {start}.")
    return DialectTable(prior, usage, credit or " ".join(remarks))


def _are_counts(groups: list[list[str]]) -> bool:
    """Whole numbers are counts, unless every group of them adds up as shares would."""
    if not all(_COUNT.fullmatch(cell) for cells in groups for cell in cells if cell):
        return False
    return not all(_is_whole(sum(_share(cell or "0") for cell in cells)) for cells in groups)


def _share(cell: str) -> float:
    try:
        number = float(cell.removesuffix("%").replace(",", "."))
    except ValueError:
        return math.nan
    return number / 100 if cell.endswith("%") else number


def _number(row: Row, heading: str, name: str, *, is_count: bool) -> float:
    if not (cell := row.cells[heading]):
        problem = f"has a blank cell in {row}, under {heading}. Fill it in, with 0 for none."
        raise UnreadableFileError(name, problem)
    number = int(re.sub(r"\D", "", cell)) if is_count else _share(cell)
    if not 0 <= number < math.inf:
        problem = (
            f"has “{cell}” in {row}, under {heading}: not a count, or a share like 0.25 or 25%."
        )
        raise UnreadableFileError(name, problem)
    return number


def _is_whole(total: float) -> bool:
    """Accept shares of 1 or of 100, give or take rounding."""
    return any(abs(total / whole - 1) <= ROUNDING for whole in (1, 100))


def _distribution(
    numbers: dict[str, float], name: str, what: str, *, are_counts: bool
) -> dict[str, float]:
    total = math.fsum(numbers.values())
    if not (total if are_counts else _is_whole(total)):
        cure = "Shares must add up to 1, or 100%. Counts must be whole numbers, and not all 0."
        raise UnreadableFileError(name, f"cannot be used: {what} add up to {total:g}. {cure}")
    return {key: number / total for key, number in numbers.items()}
