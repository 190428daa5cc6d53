"""Writing to a terminal."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from corpus_engine.wording import percent

_Item = TypeVar("_Item")

# Escape sequences and direction overrides in a corpus must not drive the terminal.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def show(as_json: bool, value: object, lines: Iterable[str]) -> None:
    """Print a result as one JSON value, or as lines for people."""
    text = json.dumps(value, indent=2) if as_json else printable("\n".join(lines))
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def table(rows: Mapping[str, object]) -> list[str]:
    width = max(map(len, rows), default=0)
    return [f"{name:<{width}}  {value}" for name, value in rows.items()]


def ranking(probabilities: Mapping[str, float]) -> list[str]:
    return [f"{percent(probability):>7}  {name}" for name, probability in probabilities.items()]


def tracked(items: Sequence[_Item], description: str) -> Iterator[_Item]:
    """Yield items, under a progress bar if someone is watching."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(items, description, console=Console(stderr=True), transient=True)
