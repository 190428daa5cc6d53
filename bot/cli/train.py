"""`smarg train`."""

import sys
from itertools import accumulate

from bot.cli.options import Stemming, noted, saved_in
from bot.cli.output import printable
from bot.cli.paths import Destination, Paths, check_is_no_input, destination
from bot.errors import UserError
from corpus_engine.readers.options import STDIN


def train(*paths: Paths, output: Destination, corpus: Stemming = Stemming()) -> None:
    """Save the model of files, for any other command to take in their place.

    Args:
        output: The file to write. It contains the text, and the authors' names and IDs.
    """
    from corpus_engine.readers import saved_model
    from corpus_engine.readers.reading import with_unique_names

    if output == STDIN and sys.stdout.isatty():
        raise UserError("A saved model is not text. Name a file, or redirect the output.")
    inputs = corpus.fetch(*paths)
    # A saved model may be replaced, since all that it holds is in the new one.
    check_is_no_input(
        output, [path for path, item in zip(paths, inputs, strict=True) if not saved_in(item)]
    )
    corpus = corpus.settled(inputs)
    with destination(output) as file:
        readings = noted(corpus.read(*inputs, names_as_written=True))
        model = corpus.learned(with_unique_names(readings))
        ends = list(accumulate(len(reading.documents) for reading in readings))
        sources = map(saved_model.Source, readings, map(range, [0, *ends], ends))
        saved_model.write(
            file,
            model.order,
            model.tokenization,
            ends[-1],
            model.to_bytes(),
            sources,
            names_as_written=True,
        )
    how = f"order {model.order}, {model.tokenization}"
    where = "" if output == STDIN else f" to {output}"
    saved = f"Saved {ends[-1]:,} documents{where} ({how}). The file contains their text."
    print(printable(saved), file=sys.stderr)
