"""`smarg babble`."""

import sys
from collections import Counter
from functools import partial

from bot.cli.options import Estimating, Stemming
from bot.cli.output import Output, Report, printable, progress, rows_of
from bot.cli.paths import Paths
from bot.errors import UserError
from corpus_engine.options import Style, implied_style, seed_or_any


def babble(
    *paths: Paths,
    count: int = 1,
    words: int | None = None,
    prompt: str = "",
    about: str | None = None,
    reply_to: str | None = None,
    like: str | None = None,
    chaos: float | None = None,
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
        about: A word to grow the sentence from.
        reply_to: A message to answer, as the bot would.
        like: An author to imitate.
        chaos: From 0, nearly sensible, to 1, word salad; 0.2 by default.
        style: natural picks a good sentence, textbook is one plain draw, invented makes up words.
        seed: The same seed gives the same text.
    """
    if count < 1:
        raise UserError("--count must be at least 1.")
    first, estimator = seed_or_any(seed), smoothing.estimator("none")
    shapes_it = prompt or about or words is not None or style not in (None, "natural")
    if reply_to is not None and (shapes_it or estimator.smoothing != "none"):
        raise UserError(
            "A reply picks its own subject, length and style. "
            "Leave out --prompt, --about, --words, --style and --smoothing."
        )
    needs_natural = bool(about) or chaos is not None
    style = style or implied_style(smoothing.smoothing, needs_natural=needs_natural)
    model = corpus.model(*paths)
    write = (
        partial(model.babble, prompt, about=about, words=words, style=style, estimator=estimator)
        if reply_to is None
        else partial(model.reply, reply_to)
    )
    with progress("Writing") as meter:
        meter.start(count)
        seeds = meter.track(range(first, first + count))
        samples = [write(like=like, chaos=chaos, seed=each) for each in seeds]
    text, values = ("\n\n" if words else "\n").join(s.text for s in samples), rows_of(samples)
    rows = [
        {key: cell for key, cell in value.items() if not isinstance(cell, tuple)}
        for value in values
    ]
    output.show(Report({"samples": values}, [text], rows))
    remarks = Counter(remark for s in samples for remark in s.remarks if not output.json)
    for remark, times in remarks.items():
        print(remark if count == 1 else f"{times} of {count}: {remark}", file=sys.stderr)
    if sys.stderr.isatty():
        imitation = f"imitating {samples[0].like} · " if like else ""
        print(printable(f"{imitation}{samples[0].method} · seed {first}"), file=sys.stderr)
