"""`smarg whowrote`."""

from pathlib import Path

import corpus_engine
from bot.cli import reports
from bot.cli.options import Paths, Reader
from bot.cli.output import Output, progress
from bot.errors import UserError

_AUTHOR_STEP = 500_000


def whowrote(
    *paths: Paths,
    text: str | None = None,
    test: Path | None = None,
    reader: Reader = Reader(),
    output: Output = Output(),
) -> None:
    """Rank the authors in files by how likely they are to have written a text.

    Args:
        text: A text whose author to guess.
        test: Documents with known authors, to measure accuracy on.
    """
    from corpus_engine.document import batches

    if (text is None) == (test is None):
        raise UserError("Give either --text or --test.")
    steps = list(batches(reader.documents(*paths), _AUTHOR_STEP))
    tested = reader.documents(test) if test else None
    with progress("Learning") as meter:
        model = corpus_engine.AuthorModel()
        meter.start(len(steps))
        for documents in meter.track(steps):
            model.learn(documents)
        if tested is None:
            report = reports.attribution(model.rank(text or ""))
        else:
            report = reports.evaluation(model.evaluate(tested))
    output.show(report)
