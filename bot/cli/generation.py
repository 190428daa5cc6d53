"""`smarg babble`."""

import secrets
import sys

from bot.cli.options import Estimating, Paths, Stemming
from bot.cli.output import Output, Report, progress, rows_of
from bot.errors import UserError
from corpus_engine.options import SEEDS, Style


def babble(
    *paths: Paths,
    count: int = 1,
    words: int | None = None,
    prompt: str = "",
    like: str | None = None,
    style: Style | None = None,
    seed: int | None = None,
    corpus: Stemming = Stemming(),
    smoothing: Estimating = Estimating(),
    output: Output = Output(),
) -> None:
    """Make up nonsense in the style of files.

    Args:
        count: How many samples.
        words: Exactly this many words, instead of one sentence.
        prompt: Text to continue.
        like: An author to imitate.
        style: natural picks a good sentence, textbook is one plain draw, invented makes up words.
        seed: The same seed gives the same text.
    """
    if count < 1:
        raise UserError("--count must be at least 1.")
    first = secrets.randbelow(SEEDS) if seed is None else seed
    estimator, model = smoothing.estimator("none"), corpus.model(*paths)
    with progress("Writing") as meter:
        meter.start(count)
        samples = [
            model.babble(
                prompt, words=words, like=like, style=style, estimator=estimator, seed=each
            )
            for each in meter.track(range(first, first + count))
        ]
    text, rows = ("\n\n" if words else "\n").join(s.text for s in samples), rows_of(samples)
    output.show(Report({"samples": rows}, [text], rows))
    if sys.stderr.isatty():
        print(f"{samples[0].method} · seed {samples[0].seed}", file=sys.stderr)
