"""`smarg whowrote` and `smarg lab authors`."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import corpus_engine
from bot.cli.options import Reader
from bot.cli.output import ChartOutput, Output, Report, labelled, progress, ranking, rows_of
from bot.cli.paths import OnePath, Paths, check_one_stdin
from bot.errors import UserError
from corpus_engine.authors.results import (
    CAVEAT,
    Attribution,
    AuthorComparison,
    Evaluation,
    Method,
    Record,
)
from corpus_engine.chart import Chart
from corpus_engine.names import is_visible
from corpus_engine.wording import aligned, percent

if TYPE_CHECKING:
    from bot.cli.texts import Text

_LEARNING_STEP = 8_000_000
_CLOSEST, _EXCERPT = 3, 40


def whowrote(
    *paths: Paths,
    text: str | None = None,
    unknown: OnePath | None = None,
    test: OnePath | None = None,
    method: Method = "style",
    as_learned: bool = False,
    accuracy: bool = False,
    reader: Reader = Reader(),
    output: Output = Output(),
) -> None:
    """Rank the authors in files by how likely they are to have written a text.

    Args:
        text: A text whose author to guess.
        unknown: Texts whose authors to guess: each file of a folder, or each row of a table.
        test: The same with known authors, such as a subfolder for each, to measure accuracy on.
        method: How to guess. All but style are for comparison.
        as_learned: Do not leave out a text that is itself in the files.
        accuracy: With --text, also measure style's accuracy on a held-out fifth of the files.
    """
    from bot.cli.texts import read_texts
    from corpus_engine.document import batches

    if [text, unknown, test].count(None) != 2:
        raise UserError("Give one of --unknown, --text or --test.")
    if accuracy and (text is None or method != "style"):
        raise UserError("--accuracy goes with --text and style. For more, try `smarg lab authors`.")
    check_one_stdin(*paths, unknown, test)
    steps = list(batches(reader.documents(*paths), _LEARNING_STEP))
    texts, skipped = read_texts(reader, path) if (path := unknown or test) else ([], {})
    with progress("Learning") as meter:
        model = corpus_engine.AuthorModel()
        meter.start(len(steps))
        for documents in meter.track(steps):
            model.learn(documents)
    rank = partial(model.rank, method=method, leave_out=not as_learned)
    with progress("Guessing") as meter:
        if test:
            tested = [item.document for item in texts]
            result = model.evaluate(tested, method, leave_out=not as_learned, meter=meter)
            report = _with_skipped(_evaluation(result), skipped)
        elif unknown:
            texts = [item for item in texts if is_visible(item.document.text)]
            meter.start(len(texts))
            answers = [(item, rank(item.document.text)) for item in meter.track(texts)]
            report = _with_skipped(_predictions(answers), skipped)
        else:
            report = _attribution(rank(text or ""))
            if accuracy:
                report = _with_record(report, model.held_out_accuracy())
    output.show(report)


def compare(
    *paths: Paths,
    authors: int = 10,
    method: Method = "style",
    reader: Reader = Reader(),
    output: ChartOutput = ChartOutput(),
) -> None:
    """Compare every way of guessing an author on held-out documents.

    Args:
        authors: How many of the most active authors to choose between, up to 50.
        method: Whose confusion matrix to show.
    """
    from corpus_engine.authors.comparison import compare_methods

    documents = reader.documents(*paths)
    with progress("Comparing") as meter:
        result = compare_methods(documents, authors=authors, method=method, meter=meter)
    output.show(_comparison(result))


def _verdict(result: Attribution) -> str:
    return {
        "sure": f"Probably {result.ranking[0].author}.",
        "can't tell": "Can't tell." if result.has_odds else "Can't tell. Too little to go on.",
        "nobody here": "Sounds like nobody here.",
        None: f"By {result.method}, whose shares are not calibrated.",
    }[result.verdict]


def _closest(result: Attribution) -> str:
    shown = (
        item.author + f" {percent(item.probability)}" * result.has_odds
        for item in result.ranking[:_CLOSEST]
    )
    return f"Closest: {', '.join(shown)}."


def _attribution(result: Attribution) -> Report:
    best, second = (candidate.author for candidate in result.ranking[:2])
    shares = {candidate.author: candidate.probability for candidate in result.ranking}
    lines = [*ranking(shares), "", _verdict(result)]
    rows = [{**row, "verdict": result.verdict} for row in rows_of(result.ranking)]
    if not result.has_odds:
        lines = [_verdict(result), _closest(result)]
        rows = [{**row, "probability": None} for row in rows]
    clues = {"words": ("  ", result.words), "habits": ("; ", result.habits)}
    shown = {
        f"  {kind}": gap.join(c.text for c in some) for kind, (gap, some) in clues.items() if some
    }
    if shown and result.has_odds:
        lines += [f"For {best} over {second}:", *labelled(shown)]
    if result.learned:
        how = "was left out first" if result.left_out else "was not left out"
        lines.append(f"This very text is in the files, and {how}.")
    return Report(asdict(result), [*lines, CAVEAT], rows)


def _predictions(answers: "list[tuple[Text, Attribution]]") -> Report:
    values, lines, rows = [], [], []
    for text, result in answers:
        best, start = result.ranking[0], " ".join(text.document.text[:_EXCERPT].split())
        row = {
            "file": text.file,
            "row": text.row,
            "id": text.document.id,
            "start": start,
            "verdict": result.verdict,
            "author": best.author if result.has_odds else None,
            "probability": best.probability if result.has_odds else None,
        }
        values.append(row | asdict(result))
        rows.append(row | {"ranking": "; ".join(item.author for item in result.ranking)})
        name = f"{text.file}, row {text.row} “{start}”" if text.row else text.file
        lines += [name, f"  {_verdict(result)} {_closest(result)}"]
    return Report({"predictions": values}, [*lines, "", CAVEAT], rows)


def _with_skipped(report: Report, skipped: dict[str, str]) -> Report:
    lines = [f"Skipped {name}: {reason}." for name, reason in skipped.items()]
    return Report({**report.value, "skipped": skipped}, [*report.lines, *lines], report.rows)


def _with_record(report: Report, record: Record | None) -> Report:
    line = "There are too few documents to measure its accuracy."
    if record:
        line = (
            f"It was right on {percent(record.accuracy)} of {record.tested:,} held-out documents. "
            f"Always guessing the most active author gets {percent(record.most_active)}."
        )
    value = {**report.value, "held_out": record and asdict(record)}
    return Report(value, [*report.lines, line], report.rows)


def _evaluation(result: Evaluation) -> Report:
    shares = {
        "accuracy": result.accuracy,
        "always the most active": result.most_active,
        "in the top 3": result.top3,
        "macro F1": result.macro_f1,
        "calibration error": result.ece,
        **{f"said “{verdict}”": share for verdict, share in result.verdicts.items()},
        "right when sure": result.sure_accuracy,
    }
    shown = {"method": result.method, "documents": f"{len(result.predictions):,}"}
    shown |= {name: percent(share) for name, share in shares.items() if share is not None}
    if result.left_out:
        shown["learned, so left out"] = f"{result.left_out:,}"
    value = asdict(result)
    scores = {name: value[name] for name in value if name not in ("predictions", "verdicts")}
    return Report(value, labelled(shown), [scores])


def _comparison(result: AuthorComparison) -> Report:
    def draw() -> Chart:
        from corpus_engine.charts.authors import authors_chart

        return authors_chart(result)

    scores = [[s.method, *map(percent, (s.accuracy, s.top3, s.macro_f1))] for s in result.scores]
    numbers = range(1, len(result.authors) + 1)
    rows = zip(numbers, result.authors, result.confusion, strict=True)
    lines = [
        *aligned([["method", "accuracy", "top 3", "macro F1"], *scores]),
        "",
        f"Each author's documents, by whom {result.confusion_method} named:",
        *aligned([["", *numbers], *([f"{number} {name}", *row] for number, name, row in rows)]),
        "",
        result.conclusion,
        f"Trained on {result.trained:,}" + ", a sample of the files" * result.partial + ".",
    ]
    return Report(asdict(result), lines, rows_of(result.scores), draw)
