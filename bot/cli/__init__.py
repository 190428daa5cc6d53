"""The `smarg` command. Each subcommand imports what it needs, so `--help` stays quick."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from cyclopts import App, CycloptsError, Parameter

from bot.cli import babble, dialogue, export, inspect, lab, perplexity, soda, train, whowrote
from bot.cli.hosting import commands as hosting
from bot.cli.output import printable
from bot.errors import SetupError, UnreachableError, UserError
from corpus_engine.errors import EngineError

# EX_CONFIG, which deploy/smarg.service does not restart on.
_DO_NOT_RESTART = 78
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def _version() -> str:
    from importlib.metadata import version

    return version("smarg")


app = App(
    name="smarg",
    version=_version,
    help="N-gram language models, for Discord and for files.",
    help_formatter="plain",
    default_parameter=Parameter(negative=(), allow_leading_hyphen=True),
    result_action="return_value",
)
experiments = App(name="lab", help="Experiments on the model of some files.")
app.command(experiments)
for experiment in (lab.tune, lab.compare, lab.entropy, lab.reverse, lab.classes):
    experiments.command(experiment)
experiments.command(lab.predict, name="next")
experiments.command(whowrote.compare, name="authors")
for command in (
    inspect.inspect,
    train.train,
    babble.babble,
    dialogue.dialogue,
    perplexity.perplexity,
    whowrote.whowrote,
    soda.soda,
    export.export,
    hosting.run,
    hosting.demo,
    hosting.setup,
    hosting.doctor,
    hosting.status,
    hosting.backup,
    hosting.restore,
    hosting.erase,
):
    app.command(command)
app.command(hosting.import_files, name="import")


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Importing Numba makes many objects and little garbage, so collecting it only wastes time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def main(arguments: list[str] | None = None) -> int:
    """Run a command. Bad input gets one line on stderr."""
    # Python would spend a tenth of a second collecting Numba's objects as it exits.
    atexit.register(gc.freeze)
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with nullcontext() if arguments[:1] in (["run"], ["demo"]) else _collecting_seldom():
            app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (CycloptsError, EngineError, SetupError, UnreachableError, UserError) as error:
        print("smarg:", printable(" ".join(str(error).split())), file=sys.stderr)
        return _DO_NOT_RESTART if arguments[:1] == ["run"] and isinstance(error, SetupError) else 1
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        _discard_output()
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        print(f"smarg: Cannot write the output: {error.strerror}.", file=sys.stderr)
        _discard_output()
        return 1
    return 0


def _discard_output() -> None:
    """Python would otherwise try to write it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
