"""Commands that work on files, with no token and no database."""

import io
import sys
from pathlib import Path

import corpus_engine
from bot.cli import reports
from bot.cli.options import Estimating, Paths, Stemming
from bot.cli.output import ChartOutput, Output, progress, writing
from bot.errors import UserError


def inspect(
    *paths: Paths, texts: bool = False, corpus: Stemming = Stemming(), output: Output = Output()
) -> None:
    """Show what would be learned from files.

    Args:
        texts: Print every document too.
    """
    from corpus_engine.readers.containers import merged

    readings = corpus.read(*paths)
    summary = corpus.learned(readings).summary()
    output.show(reports.inspection(merged(readings, ""), summary, texts=texts))


def perplexity(
    *paths: Paths,
    text: str | None = None,
    test: Path | None = None,
    classroom: bool = False,
    leave_out: bool = False,
    corpus: Stemming = Stemming(),
    smoothing: Estimating = Estimating(),
    output: ChartOutput = ChartOutput(),
) -> None:
    """Score a text or, with none, the held-out 20% of each file.

    Args:
        text: A text to score and explain.
        test: A file or folder to score.
        classroom: Follow the assignment's own protocol, which looks at the test text.
        leave_out: If the text was learned, score it as if it had not been.
    """
    from corpus_engine import lab

    if (text is not None) + bool(test) + classroom > 1:
        raise UserError("Give only one of --text, --test and --classroom.")
    if leave_out and text is None:
        raise UserError("--leave-out needs a --text to leave out.")
    estimator, model = smoothing.estimator(lab.default_smoothing(classroom)), corpus.model(*paths)
    tested = corpus.documents(test) if test else None
    with progress("Scoring"):
        if text is not None:
            explained = lab.explain(model, text, estimator=estimator, leave_out=leave_out)
            report = reports.explanation(explained)
        elif tested is not None:
            report = reports.perplexity(model.perplexity(tested, estimator=estimator))
        else:
            score = lab.classroom_perplexity if classroom else type(model).held_out_perplexity
            report = reports.perplexity(score(model, estimator=estimator), classroom=classroom)
    output.show(report)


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
        table: classroom, us, or a CSV file with the columns state, prior, and one for each word.
    """
    from corpus_engine.soda.tables import load_table

    result = corpus_engine.infer_dialect(said or (), didnt_say or (), state, load_table(table))
    output.show(reports.inference(result))


def export(
    *paths: Paths,
    output: Path | None = None,
    corpus: Stemming = Stemming(),
    smoothing: Estimating = Estimating(),
) -> None:
    """Write the model of files in ARPA format, for KenLM or SRILM.

    Args:
        output: The file to write, instead of standard output.
    """
    from corpus_engine import lab

    if output and output.resolve() in [path.resolve() for path in paths]:
        raise UserError(f"{output} is one of the inputs. Choose another --output.")
    estimator, model, arpa = smoothing.estimator(), corpus.model(*paths), io.StringIO()
    with progress("Exporting"):
        lab.write_arpa(model, arpa, estimator=estimator)
    if output:
        with writing(output):
            output.write_bytes(arpa.getvalue().encode())
    else:
        sys.stdout.buffer.write(arpa.getvalue().encode())
