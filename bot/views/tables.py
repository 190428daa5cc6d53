"""Tables that fit a phone."""

from collections.abc import Sequence

from bot.views.text import FIELD_LIMIT, listing
from corpus_engine.wording import aligned, cropped, isolated, width

#: As many as a card's code block shows on a screen of 390 px.
COLUMNS = 30


def table(rows: Sequence[Sequence[object]], limit: int = FIELD_LIMIT) -> str:
    """Make a code block of a heading row and rows of figures, each with its label first.

    A backtick could end the block, so it becomes a look-alike.
    """
    cells = [[cropped(str(cell).replace("`", "ˋ"), COLUMNS - 2) for cell in row] for row in rows]
    entries = _entries(cells)
    return "\n".join(["```", listing(entries, len(entries), "\n", limit - 8), "```"])


def _entries(rows: list[list[str]]) -> list[str]:
    """Close the gaps, then put labels above their figures, then split the table in two."""
    for gap in (2, 1):
        if _fit(lines := aligned(rows, gap)):
            return lines
    if _fit(figures := aligned([["", *row[1:]] for row in rows])):
        labels = (f"{isolated(row[0])}\n" if row[0] else "" for row in rows)
        return [label + line for label, line in zip(labels, figures, strict=True)]
    middle = (len(rows[0]) + 1) // 2
    right = _entries([[row[0], *row[middle:]] for row in rows])
    return [*_entries([row[:middle] for row in rows]), "", *right]


def _fit(lines: list[str]) -> bool:
    return max(map(width, lines)) <= COLUMNS
