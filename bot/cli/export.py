"""`smarg export`."""

import codecs
from itertools import chain, islice
from typing import TextIO, cast

from bot.cli.options import Estimating, Stemming
from bot.cli.output import as_csv, progress
from bot.cli.paths import Destination, Paths, check_is_no_input, destination
from bot.errors import UserError
from corpus_engine.readers.options import STDIN

_ROWS_AT_ONCE = 10_000


def export(
    *paths: Paths,
    output: Destination = STDIN,
    counts: bool = False,
    corpus: Stemming = Stemming(),
    smoothing: Estimating = Estimating(),
) -> None:
    """Write the model of files in ARPA format, for KenLM or SRILM, or write its counts.

    Args:
        output: The file to write, or - for standard output.
        counts: Write every n-gram's order, words and count as CSV, instead of ARPA.
    """
    from corpus_engine.ngrams.arpa import ngram_counts, write_arpa

    if counts and smoothing != Estimating():
        raise UserError("Counts are not smoothed. Leave out --smoothing, --sigma and --lambdas.")
    check_is_no_input(output, paths)
    estimator, model = smoothing.estimator(), corpus.model(*paths)
    with destination(output) as file, progress("Exporting", writes=output == STDIN):
        text = cast(TextIO, codecs.getwriter("utf-8")(file))
        if counts:
            rows = chain([("order", "ngram", "count")], ngram_counts(model))
            while some := list(islice(rows, _ROWS_AT_ONCE)):
                text.write(as_csv(some) + "\n")
        else:
            write_arpa(model, text, estimator=estimator)
