"""The `smarg` command. Each subcommand imports what it needs, so `--help` stays quick."""

import sys

import typer

from bot.cli import analysis, hosting
from bot.cli.output import printable
from bot.errors import SetupError
from corpus_engine.errors import EngineError

app = typer.Typer(
    help="N-gram language models, for Discord and for files.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    analysis.inspect,
    analysis.babble,
    analysis.perplexity,
    analysis.whowrote,
    analysis.soda,
    hosting.run,
    hosting.demo,
    hosting.setup,
):
    app.command()(command)


def main(arguments: list[str] | None = None) -> int:
    """Run a command. Bad input gets one line on stderr."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return app(arguments or ["--help"], prog_name="smarg", standalone_mode=False) or 0
    except typer.TyperException as error:
        problem, status = error.format_message(), error.exit_code
    except (EngineError, SetupError) as error:
        problem, status = str(error), 1
    print("smarg:", printable(" ".join(problem.split())), file=sys.stderr)
    return status
