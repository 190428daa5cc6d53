"""`smarg perplexity`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.options import Estimating, Stemming
from bot.cli.output import ChartOutput, Report, labelled, progress, rows_of
from bot.cli.paths import OnePath, Paths, check_one_stdin
from bot.errors import UserError
from corpus_engine.chart import Chart
from corpus_engine.options import Estimator
from corpus_engine.results import Perplexity
from corpus_engine.wording import CLASSROOM_WARNING, NO_VERDICT, figure, mixture_weights, verdict

if TYPE_CHECKING:
    from corpus_engine.lab.explanation import Explanation


def perplexity(
    *paths: Paths,
    text: str | None = None,
    test: OnePath | None = None,
    each: bool = False,
    classroom: bool = False,
    leave_out: bool = False,
    corpus: Stemming = Stemming(),
    smoothing: Estimating = Estimating(),
    output: ChartOutput = ChartOutput(),
) -> None:
    """Score a text or, with none, the held-out 20% of each file.

    Args:
        text: A text to score and explain.
        test: A file or folder to score, or - for standard input.
        each: Print a row for each document of --test, however large. --json gives JSON Lines.
        classroom: Follow the assignment's own protocol, which looks at the test text.
        leave_out: If the text was learned, score it as if it had not been.
    """
    from corpus_engine import lab

    if (text is not None) + bool(test) + classroom > 1:
        raise UserError("Give only one of --text, --test and --classroom.")
    if leave_out and text is None:
        raise UserError("--leave-out needs a --text to leave out.")
    check_one_stdin(*paths, test)
    estimator = smoothing.estimator(lab.default_smoothing(classroom))
    if each:
        _check_each(test, estimator, output)
    model = corpus.model(*paths)
    reader = replace(corpus, lines=not model.tokenization.sentences)  # it may have been saved so
    if each and test:
        from bot.cli.scores import score_each

        score_each(model, estimator, test, reader, output)
        return
    tested = reader.documents(test) if test else None
    with progress("Scoring"):
        if text is not None:
            explained = lab.explain(model, text, estimator=estimator, leave_out=leave_out)
            report = _explanation_report(explained)
        elif tested is not None:
            report = _score_report(model.perplexity(tested, estimator=estimator))
        else:
            score = lab.classroom_perplexity if classroom else type(model).held_out_perplexity
            report = _score_report(score(model, estimator=estimator), classroom=classroom)
    output.show(report)


def _check_each(test: Path | None, estimator: Estimator, output: ChartOutput) -> None:
    output.check()
    if not test:
        raise UserError("--each needs a --test, whose documents it scores.")
    if output.plot:
        raise UserError("--each has no chart. Leave out --plot.")
    if estimator.smoothing == "mixture":
        raise UserError(
            "--each scores every document alone, but the mixture's caches carry over from one to "
            "the next. Choose another --smoothing, such as kneser-ney."
        )


def _score_report(result: Perplexity, *, classroom: bool = False) -> Report:
    lines = labelled(_totals(result)) + [CLASSROOM_WARNING] * classroom
    row = asdict(result)
    row |= {f"weight of {part}": weight for part, weight in row.pop("weights").items()}
    return Report(asdict(result), lines, [row])


def _explanation_report(result: "Explanation") -> Report:
    def draw() -> Chart:
        from corpus_engine.charts.surprise import surprise_chart

        return surprise_chart(result)

    costly = (f"{word} ({figure(bits, 1)} bits)" for word, bits in result.most_surprising.items())
    details = {
        "most surprising": "  ".join(costly),
        "never seen": "  ".join(result.unknown_words),
        "did you mean": "  ".join(map(" → ".join, result.suggestions.items())),
    }
    lines = labelled(_totals(result) | {name: text for name, text in details.items() if text})
    if result.stranger_than is not None:
        lines.append(f"{verdict(result.stranger_than)} of held-out text of a like length.")
    if result.learned and not result.left_out:
        lines.append(
            "The model has learned this very text. --leave-out scores it as if it had not."
        )
    elif result.stranger_than is None:
        lines.append(NO_VERDICT)
    return Report(asdict(result), lines, rows_of(result.surprises), draw)


def _totals(result: Perplexity) -> dict[str, str]:
    return {
        "perplexity": figure(result.perplexity, 4),
        **({"first unseen": result.first_unseen} if result.first_unseen else {}),
        "cross-entropy": f"{figure(result.cross_entropy, 4)} bits a token",
        "tokens": f"{result.tokens:,}" + (" held out" if result.held_out else ""),
        "unknown": f"{result.unknown:,}",
        "method": result.method,
        **({"weights": mixture_weights(result.weights)} if result.weights else {}),
    }
