"""Commands for whoever hosts the bot."""

import os
import shlex
from importlib.util import find_spec
from typing import Annotated

from cyclopts import Parameter

from bot.cli.options import Reader
from bot.cli.output import Output, printable
from bot.cli.paths import OnePath, Paths
from bot.errors import SetupError


def run() -> None:
    """Connect the bot to Discord, until it is interrupted."""
    # NumPy reads this as it loads. Its idle threads spin, on cores that other commands need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from bot.cli.hosting.run import serve
    from bot.settings import load_settings

    serve(load_settings())


def demo(
    *, port: int = 0, browser: Annotated[bool, Parameter(negative="--no-browser")] = True
) -> None:
    """Try the bot in a simulated Discord, in your browser.

    Args:
        port: The local port; 0 picks a free one.
        browser: Open the page in a browser.
    """
    if not find_spec("simcord"):
        from importlib.metadata import requires

        extra = [line.partition(";")[0] for line in requires("smarg") or [] if '== "demo"' in line]
        raise SetupError(f"The demo needs more packages. Run: pip install {shlex.join(extra)}")
    from bot.cli.hosting.demo import show_demo

    show_demo(port, browser=browser)


def setup() -> None:
    """Ask for the bot's token and check it, make a database key, and print the invite link."""
    from bot.cli.hosting.setup import set_up

    set_up()


def doctor() -> None:
    """Check the token, intents, database and disk, and name the cure for what is wrong."""
    from bot.cli.hosting.doctor import diagnose

    diagnose()


def status(*, json: bool = False) -> None:
    """Count the servers, channels, documents, disk, jobs and erasures owed. It shows no text.

    Args:
        json: Print one JSON value.
    """
    from bot.cli.hosting.status import status_report

    Output(json=json).show(status_report())


def backup(destination: str, /) -> None:
    """Copy the database, under the same key. The bot can keep running.

    Args:
        destination: A new file, or a folder to put a dated one in.
    """
    from bot.cli.hosting.backups import back_up

    print(printable(back_up(destination)))


def restore(backup: OnePath, /) -> None:
    """Replace the database with a backup, less what has been erased since. Stop the bot first.

    Args:
        backup: A file that `smarg backup` wrote, or - for standard input.
    """
    from bot.cli.hosting.backups import restore

    print(printable(restore(backup)))


def import_files(
    *paths: Paths,
    channel: int,
    server: int | None = None,
    author: str | None = None,
    quotable: bool = False,
    reader: Reader = Reader(),
) -> None:
    """Train a channel on files too large to upload. The bot can keep running.

    Args:
        channel: The channel's ID. For a public thread, use its parent's.
        server: Its server's ID, unless the channel has been trained before.
        author: Who wrote the text that names no author.
        quotable: Let /quiz show whole messages from a chat.
    """
    from bot.cli.hosting.importing import import_into

    import_into(channel, server, paths, reader, author=author, quotable=quotable)


def erase(user: int, *, name: str | None = None, server: int | None = None) -> None:
    """Erase someone's messages and keep them out, as /privacy leave does. The bot can keep running.

    Args:
        user: Their Discord ID.
        name: Their username, which is all that some uploaded exports have.
        server: Only in this server, instead of everywhere.
    """
    from bot.cli.hosting.erase import erase_member

    print(erase_member(user, name, server))
