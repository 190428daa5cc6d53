"""The results of the analysis commands, as reports."""

from __future__ import annotations

from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING

from bot.cli.output import Report, labelled, ranking, rows_of
from corpus_engine.chart import Chart
from corpus_engine.results import Perplexity, Summary
from corpus_engine.wording import CLASSROOM_WARNING, NO_VERDICT, figure, verdict

if TYPE_CHECKING:
    from corpus_engine.lab.explanation import Explanation
    from corpus_engine.readers.reading import Reading
    from corpus_engine.soda.inference import Inference

_NAMES_SHOWN = 10


def inspection(reading: Reading, summary: Summary, *, texts: bool) -> Report:
    formats, documents, skipped = reading.format, reading.documents, reading.skipped
    value = {"format": formats, **asdict(summary), "skipped": skipped}
    totals = {name: total for name, total in value.items() if isinstance(total, int)}
    totals["authors"] = len(summary.authors)
    lines = labelled({"format": formats} | {name: f"{total:,}" for name, total in totals.items()})
    lines += [f"{n:>9,}  {name}" for name, n in islice(summary.authors.items(), _NAMES_SHOWN)]
    lines += [f"skipped {total:,}: {reason}" for reason, total in skipped.items()]
    if not texts:
        return Report(value, lines, [{"format": formats, **totals}])
    found = [document.text for document in documents]
    rows = [{"author": document.author, "text": document.text} for document in documents]
    return Report(value | {"texts": found}, [*lines, "", *found], rows)


def perplexity(result: Perplexity, *, classroom: bool = False) -> Report:
    lines = labelled(_totals(result)) + [CLASSROOM_WARNING] * classroom
    return Report(asdict(result), lines, rows_of([result]))


def explanation(result: Explanation) -> Report:
    def draw() -> Chart:
        from corpus_engine.charts.surprise import surprise_chart

        return surprise_chart(result)

    costly = (f"{word} ({figure(bits, 1)} bits)" for word, bits in result.most_surprising.items())
    details = {"most surprising": "  ".join(costly), "never seen": "  ".join(result.unknown_words)}
    lines = labelled(_totals(result) | {name: text for name, text in details.items() if text})
    if result.stranger_than is not None:
        lines.append(f"{verdict(result.stranger_than)} of held-out sentences.")
    if result.learned and not result.left_out:
        lines.append(
            "The model has learned this very text. --leave-out scores it as if it had not."
        )
    elif result.stranger_than is None and not result.first_unseen:
        lines.append(NO_VERDICT)
    return Report(asdict(result), lines, rows_of(result.surprises), draw)


def inference(result: Inference) -> Report:
    def draw() -> Chart:
        from corpus_engine.charts.dialect import dialect_chart

        return dialect_chart(result)

    table = result.table
    sections = (
        [f"Evidence E: she {result.evidence}."] * bool(result.evidence) + [result.answer],
        ranking(result.words),
        ranking(result.states),
        table.grid() if len(table.prior) <= _NAMES_SHOWN else [],
        result.working,
        [table.credit] if table.credit else [],
    )
    beliefs = (("word", result.prior_words, result.words), ("state", table.prior, result.states))
    rows = [
        {"kind": kind, "name": name, "prior": prior[name], "posterior": share}
        for kind, prior, posterior in beliefs
        for name, share in posterior.items()
    ]
    lines = [line for section in sections if section for line in ("", *section)]
    return Report(asdict(result), lines[1:], rows, draw)


def _totals(result: Perplexity) -> dict[str, str]:
    return {
        "perplexity": figure(result.perplexity, 4),
        **({"first unseen": result.first_unseen} if result.first_unseen else {}),
        "cross-entropy": f"{figure(result.cross_entropy, 4)} bits a token",
        "tokens": f"{result.tokens:,}" + (" held out" if result.held_out else ""),
        "unknown": f"{result.unknown:,}",
        "method": result.method,
    }
