"""`smarg lab`."""

from collections.abc import Callable
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from bot.cli.options import Counting, Estimating, Stemming
from bot.cli.output import (
    ChartOutput,
    Output,
    Report,
    labelled,
    progress,
    ranking,
    rows_of,
    weights_line,
)
from bot.cli.paths import Paths, check_one_stdin
from corpus_engine.chart import Chart
from corpus_engine.wording import aligned, figure, percent, power_of_two


def tune(
    *paths: Paths,
    classroom: bool = False,
    corpus: Stemming = Stemming(),
    output: ChartOutput = ChartOutput(),
) -> None:
    """Find the best sigma for add-sigma, and the best lambdas for interpolation.

    Args:
        classroom: Tune on the test split, as the assignment does.
    """
    from corpus_engine import lab

    model = corpus.model(*paths)
    with progress("Tuning") as meter:
        result = lab.tune(model, classroom=classroom, meter=meter)
    findings = (f"{name}: {text}" for name, text in result.findings().items())
    lines = [*findings, "", result.protocol, result.method]
    output.show(Report(asdict(result), lines, rows_of(result.curve), _chart("tuning", result)))


def compare(
    *paths: Paths, seed: int = 0, corpus: Stemming = Stemming(), output: ChartOutput = ChartOutput()
) -> None:
    """Compare every estimator at every order up to --order.

    Args:
        seed: The same seed gives the same samples.
    """
    from corpus_engine import lab

    model = corpus.model(*paths)
    with progress("Comparing") as meter:
        result = lab.compare(model, seed=seed, meter=meter)
    cells = result.cells
    scores = [
        [c.smoothing, c.order, figure(c.perplexity), figure(c.known_perplexity)] for c in cells
    ]
    table = aligned([["estimator", "order", "perplexity", "known words"], *scores])
    lines = map("{}  {}".format, table, ["sample", *(cell.sample for cell in cells)])
    shown = [*lines, "", result.conclusion, *weights_line(result.weights), result.method]
    output.show(Report(asdict(result), shown, rows_of(cells), _chart("comparison", result)))


def entropy(
    *paths: Paths,
    stem: list[int] | None = None,
    corpus: Counting = Counting(),
    output: ChartOutput = ChartOutput(),
) -> None:
    """Measure each path's joint and conditional entropy, at every order up to --order.

    Args:
        stem: Also measure with words cut to this many characters. Repeat it for more lengths.
    """
    from corpus_engine import lab
    from corpus_engine.readers.inputs import name_of

    check_one_stdin(*paths)
    results, order = [], corpus.order
    for path, name in zip(
        paths, lab.distinct_names([Path(name_of(path)).name for path in paths]), strict=True
    ):
        model = corpus.model(path)
        order = order or model.order
        with progress("Measuring") as meter:
            results += lab.entropy(model, name, stems=stem or (), meter=meter)
    wanted = (order, stem[0] if stem else None)
    first = next(row for row in results if (row.order, row.stem) == wanted)
    cells = [
        [row.text, row.stem or "none", row.order, f"{row.joint:.4f}", f"{row.conditional:.4f}"]
        for row in results
    ]
    lines = aligned([["text", "stem", "order", "joint", "conditional"], *cells])
    rows = rows_of(results)
    value = asdict(first) | {"table": rows}
    output.show(Report(value, [*lines, f"bits · {first.method}"], rows, _chart("entropy", results)))


def reverse(
    *paths: Paths, text: str, corpus: Stemming = Stemming(), output: ChartOutput = ChartOutput()
) -> None:
    """Multiply out a sentence's probability forwards and backwards.

    Args:
        text: The sentence.
    """
    from corpus_engine import lab

    result = lab.reverse(corpus.model(*paths), text)
    ways = {"forwards": result.forwards, "backwards": result.backwards}
    lines, rows = [], []
    for name, way in ways.items():
        lines += labelled({name: power_of_two(way.log2_probability)})
        lines += [*(f"  {factor}" for factor in way.factors), ""]
        rows += [{"direction": name} | row for row in rows_of(way.factors)]
    lines += [result.conclusion, result.method]
    output.show(Report(asdict(result), lines, rows, _chart("reversal", result)))


def predict(
    *paths: Paths,
    text: str = "",
    partial: bool = False,
    count: int = 10,
    corpus: Stemming = Stemming(),
    smoothing: Estimating = Estimating(),
    output: ChartOutput = ChartOutput(),
) -> None:
    """List the likeliest next words, or the likeliest ways to finish a word.

    Args:
        text: The text so far.
        partial: Its last word is only partly typed.
        count: How many words to list.
    """
    from corpus_engine import lab

    estimator, model = smoothing.estimator(), corpus.model(*paths)
    result = lab.predict(model, text, partial=partial, count=count, estimator=estimator)
    rows = [{"word": word, "probability": share} for word, share in result.words.items()]
    lines = [*ranking(result.words, count), *weights_line(result.weights), result.method]
    output.show(Report(asdict(result), lines, rows, _chart("prediction", result)))


def classes(
    *paths: Paths,
    word: str | None = None,
    count: int | None = None,
    corpus: Stemming = Stemming(),
    output: Output = Output(),
) -> None:
    """Show which words are used alike, such as names or weekdays.

    Args:
        word: Show only the class of this word.
        count: How many classes to make; 100 by default, or fewer for a small text.
    """
    from corpus_engine import lab

    model = corpus.model(*paths)
    with progress("Clustering"):
        result = lab.classes(model, word, count=count)
    rows = [asdict(found) | {"words": " ".join(found.words)} for found in result.classes]
    table = aligned([["share", "words"], *([percent(c.share), c.size] for c in result.classes)])
    lines = map("{}  {}".format, table, ["commonest", *(row["words"] for row in rows)])
    output.show(Report(asdict(result), [*lines, result.method], rows))


def _chart(kind: str, result: object) -> Callable[[], Chart]:
    """Matplotlib is loaded only if the chart is wanted."""
    return lambda: getattr(import_module("corpus_engine.charts.experiments"), f"{kind}_chart")(
        result
    )
