"""`smarg export`."""

import io
import sys
from pathlib import Path

from bot.cli.options import Estimating, Paths, Stemming
from bot.cli.output import progress, writing
from bot.errors import UserError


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
