"""`smarg soda`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import corpus_engine
from bot.cli.output import ChartOutput, Report, ranking
from corpus_engine.chart import Chart

if TYPE_CHECKING:
    from corpus_engine.soda.inference import Inference

_STATES_IN_A_GRID = 10


def soda(
    *,
    said: list[str] | None = None,
    didnt_say: list[str] | None = None,
    state: str | None = None,
    table: str = "classroom",
    output: ChartOutput = ChartOutput(),
) -> None:
    """Soda, pop or coke? Infer a speaker's word and home state by Bayes' rule.

    Args:
        said: What she said: a word, or "one syllable".
        didnt_say: What she did not say.
        state: Where she is from.
        table: classroom, us, or a CSV file of shares or counts: a row a state, a column a word.
    """
    from corpus_engine.soda.tables import load_table

    result = corpus_engine.infer_dialect(said or (), didnt_say or (), state, load_table(table))
    output.show(_report(result))


def _report(result: "Inference") -> Report:
    def draw() -> Chart:
        from corpus_engine.charts.dialect import dialect_chart

        return dialect_chart(result)

    table = result.table
    sections = (
        [f"Evidence E: she {result.evidence}."] * bool(result.evidence) + [result.answer],
        ranking(result.words),
        ranking(result.states),
        table.grid() if len(table.prior) <= _STATES_IN_A_GRID else [],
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
