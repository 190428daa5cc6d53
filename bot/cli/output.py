"""Writing a result: for people, as JSON, as CSV or as a picture."""

import csv
import io
import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cyclopts import Parameter

from bot.errors import UserError
from corpus_engine.chart import Chart
from corpus_engine.progress import Meter
from corpus_engine.text.controls import CONTROL
from corpus_engine.wording import END_ISOLATE, ISOLATE, aligned, mixture_weights, percent

_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Report:
    """One result in each of its renderings. `rows` are its table."""

    value: Mapping[str, Any]
    lines: Sequence[str]
    rows: Sequence[Mapping[str, object]]
    draw: Callable[[], Chart] | None = None


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Output:
    json: bool = False
    "Print one JSON value."
    csv: bool = False
    "Print the result's table as CSV."

    def check(self) -> None:
        if self.json and self.csv:
            raise UserError("Give --json or --csv, but not both.")

    def show(self, report: Report) -> None:
        self.check()
        if self.json:
            text = json.dumps(_finite(report.value), indent=2)
        else:
            table = [*report.rows[:1], *(row.values() for row in report.rows)]
            text = printable(as_csv(table) if self.csv else "\n".join(report.lines))
        emit(text)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class ChartOutput(Output):
    plot: Path | None = None
    "Save the chart to this PNG file."

    def show(self, report: Report) -> None:
        if self.plot:
            if not report.draw:
                raise UserError("This result has no chart. Give a --text, or leave out --plot.")
            if self.plot.suffix.lower() != ".png":
                raise UserError(f"Charts are PNG files, so {self.plot} should end in .png.")
            chart = report.draw()
            with writing(self.plot):
                self.plot.write_bytes(chart.png)
            for number, text in chart.key.items():
                print(printable(f"In the chart, {number} is {text}"), file=sys.stderr)
        super().show(report)


def emit(text: str) -> None:
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def printable(text: str) -> str:
    """An isolate becomes a left-to-right mark, which does its job here and cannot be left open."""
    return CONTROL.sub("\ufffd", text.replace(ISOLATE, "\u200e").replace(END_ISOLATE, "\u200e"))


def labelled(rows: Mapping[str, object]) -> list[str]:
    labels = aligned([[name] for name in rows])
    return [f"{label}  {value}" for label, value in zip(labels, rows.values(), strict=True)]


def ranking(probabilities: Mapping[str, float], most: int = 10) -> list[str]:
    return [f"{percent(share):>7}  {name}" for name, share in list(probabilities.items())[:most]]


def weights_line(weights: Mapping[str, float]) -> list[str]:
    return [f"The mixture's weights: {mixture_weights(weights)}"] if weights else []


def rows_of(items: Sequence[Any]) -> list[dict[str, Any]]:
    return [asdict(item) for item in items]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def progress(description: str, *, writes: bool = False) -> Iterator[Meter]:
    """Show a meter as a bar while a block runs, if someone is watching.

    A block that `writes` to the same terminal gets none, since the bar would garble its output.
    """
    meter = Meter()
    if not sys.stderr.isatty() or (writes and sys.stdout.isatty()):
        yield meter
        return
    from rich.columns import Columns
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar

    def bar() -> Columns:
        return Columns([description, ProgressBar(meter.total or None, meter.done, width=30)])

    with Live(
        console=Console(stderr=True), transient=True, redirect_stdout=False, get_renderable=bar
    ):
        yield meter


def _finite(value: Any) -> Any:
    """JSON has no infinity, so that becomes null."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and math.isinf(value) else value


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    def inert(cell: object) -> object:
        """A spreadsheet would run this text as a formula."""
        is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(map(inert, row) for row in rows)
    return text.getvalue().removesuffix("\n")
