"""CSV and TSV."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest
from typing import NamedTuple

from corpus_engine.document import Service
from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.collector import Collector, groups
from corpus_engine.readers.documents import columns
from corpus_engine.readers.options import MAX_DOCUMENT_LENGTH
from corpus_engine.readers.text_file import TextFile, once_per_file

_DELIMITERS = "\t;,|"
_TITLE_LINES = 10

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_DOCUMENT_LENGTH))


#: Given some rows' texts, returns the reason to skip each, if there is one.
Notices = Callable[[Sequence[str]], Sequence[str | None]]


class Header(NamedTuple):
    #: How many lines come before it.
    title_lines: int
    delimiter: str
    headings: list[str]


def read(file: TextFile) -> Collector | None:
    header = find_header(file)
    return header and columns.as_table(read_rows(file, header), file, header.headings)


def read_tsv(file: TextFile) -> Collector | None:
    header = find_header(file)
    return read(file) if header and header.delimiter == "\t" else None


@once_per_file
def find_header(file: TextFile) -> Header | None:
    """Return the line with the most known headings. A file meant as a table must have one."""
    is_meant = file.suffix in (".csv", ".tsv") or bool(file.options.text_column)
    lines = list(_possible_headers(file))
    # A pipe has no name to go by, but rows of one width are as good a sign.
    widths = {len(cells) for _, _, cells in lines}
    is_even = not (file.suffix or file.options.lines) and len(widths) == 1 and len(lines) > 2
    best, most = None, 0 if is_meant or is_even else 1
    for place, (_, _, cells) in enumerate(lines):
        found = columns.find_columns(cells, file)
        known = sum(column is not None for column in found)
        # A full row above is data, not a title. And with no .csv, the row below must fit too.
        above = (sum(map(bool, row)) >= len(cells) > 1 for _, _, row in lines[:place])
        below = (len(row) > 1 for _, _, row in lines[place + 1 :][:1])
        if found.text is not None and known > most and not any(above) and (is_meant or all(below)):
            best, most = lines[place], known
    if not best and is_meant and lines and not file.options.lines:
        raise columns.missing_column(file, max((cells for _, _, cells in lines), key=len))
    return best


def _possible_headers(file: TextFile) -> Iterator[Header]:
    """Yield each of the first lines, split at its commonest delimiter."""
    for number, line in enumerate(islice(file.rewound(), _TITLE_LINES)):
        line = line[:10_000].lstrip("\ufeff")
        if line.strip():
            delimiter = (
                max(reversed(_DELIMITERS), key=line.count) if re.search("[\t;,|]", line) else ","
            )
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            yield Header(number, delimiter, [cell.strip() for cell in cells])


def read_rows(
    file: TextFile, header: Header, service: Service | None = None, notices: Notices | None = None
) -> Collector:
    title_lines, delimiter, headings = header
    parse = partial(_parse, file, header, service, notices)
    if delimiter != "\t":
        return parse(quoted=True)
    # Spreadsheets quote their TSV, but most programs that write it do not.
    rows = [line for line in islice(file.rewound(), title_lines, None) if line.strip()]
    one_a_line = all(row.count("\t") == len(headings) - 1 for row in rows)
    if not (one_a_line and any(row.count('"') % 2 for row in rows)):
        with suppress(UnreadableFileError):
            return parse(quoted=True)
    return parse(quoted=False)


def _parse(
    file: TextFile,
    header: Header,
    service: Service | None,
    notices: Notices | None,
    *,
    quoted: bool,
) -> Collector:
    title_lines, delimiter, headings = header
    is_last = not service and delimiter != "\t"  # an app's rows are sorted, and TSV is tried twice
    rows = csv.reader(
        islice(file.last_pass() if is_last else file.rewound(), title_lines + 1, None),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    collector = Collector(file, service)
    places = columns.find_columns(headings, file)
    try:
        for some in groups(_filled(rows, headings)):
            if not (service or collector.documents or collector.skipped):
                named = [dict(zip(headings, row, strict=False)) for row in some]
                collector.notes = columns.speaker_notes(file, named)
            texts, *others, bots = (
                () if at is None else [row[at] for row in some] for at in places
            )
            system = notices(texts) if notices else []
            reasons = [bot or line for bot, line in zip_longest(columns.bots_among(bots), system)]
            collector.add(texts, *others, reasons=reasons)
    except csv.Error as error:
        line = title_lines + 1 + rows.line_num
        cure = "Text that holds the delimiter needs quotes, and a quote in it must be doubled."
        raise UnreadableFileError(
            file.name, f"cannot be read at line {line:,}: {error}. {cure}"
        ) from None
    return collector


def _filled(rows: Iterable[list[str]], headings: list[str]) -> Iterator[list[str]]:
    """Yield the rows that hold data, each with a cell for every heading."""
    width = len(headings)
    for row in rows:
        if any(row) and row != headings:
            if len(row) != width:
                if any(map(str.strip, row[width:])):
                    raise csv.Error(f"it has {len(row)} cells under {width} headings")
                row += [""] * (width - len(row))
            yield row
