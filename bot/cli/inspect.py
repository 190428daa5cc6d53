"""`smarg inspect`."""

from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING

from bot.cli.options import Stemming
from bot.cli.output import Output, Report, labelled
from bot.cli.paths import Paths
from corpus_engine.results import Summary

if TYPE_CHECKING:
    from corpus_engine.readers.reading import Reading

_NAMES_SHOWN = 10


def inspect(
    *paths: Paths, texts: bool = False, corpus: Stemming = Stemming(), output: Output = Output()
) -> None:
    """Show what would be learned from files.

    Args:
        texts: Print every document too.
    """
    from corpus_engine.readers.containers import merged

    corpus = corpus.settled(inputs := corpus.fetch(*paths))
    readings = corpus.read(*inputs)
    summary = corpus.learned(readings).summary()
    output.show(_report(merged(readings, ""), summary, texts=texts))


def _report(reading: "Reading", summary: Summary, *, texts: bool) -> Report:
    formats, documents, skipped = reading.format, reading.documents, reading.skipped
    value = {"format": formats, **asdict(summary), "skipped": skipped, "notes": [*reading.notes]}
    totals = {name: total for name, total in value.items() if isinstance(total, int)}
    totals["authors"] = len(summary.authors)
    lines = labelled({"format": formats} | {name: f"{total:,}" for name, total in totals.items()})
    lines += [f"{n:>9,}  {name}" for name, n in islice(summary.authors.items(), _NAMES_SHOWN)]
    lines += [f"skipped {total:,}: {reason}" for reason, total in skipped.items()]
    lines += reading.notes
    if not texts:
        return Report(value, lines, [{"format": formats, **totals}])
    found = [document.text for document in documents]
    rows = [{"author": document.author, "text": document.text} for document in documents]
    return Report(value | {"texts": found}, [*lines, "", *found], rows)
