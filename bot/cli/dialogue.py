"""`smarg dialogue`."""

from dataclasses import asdict

from bot.cli.options import Counting
from bot.cli.output import Output, Report, rows_of
from bot.cli.paths import Paths
from corpus_engine.options import DEFAULT_TURNS
from corpus_engine.wording import MADE_UP


def dialogue(
    *paths: Paths,
    first: str | None = None,
    second: str | None = None,
    about: str | None = None,
    turns: int = DEFAULT_TURNS,
    seed: int | None = None,
    corpus: Counting = Counting(),
    output: Output = Output(),
) -> None:
    """Make up a short exchange between two authors of files.

    Args:
        first: Who speaks first. By default, one of the most active.
        second: Who answers. By default, another of them.
        about: What they talk about.
        turns: How many lines.
        seed: The same seed gives the same text.
    """
    from corpus_engine.dialogue import dialogue as make_up

    result = make_up(corpus.model(*paths), first, second, about=about, turns=turns, seed=seed)
    lines = [f"{line.author}: {' '.join(line.text.split())}" for line in result.lines]
    caption = " ".join([MADE_UP, *result.remarks, f"Seed {result.seed}."])
    output.show(Report(asdict(result), [*lines, "", caption], rows_of(result.lines)))
