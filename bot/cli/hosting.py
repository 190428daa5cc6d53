"""Commands for whoever hosts the bot."""

import shlex
from importlib.util import find_spec
from typing import Annotated

from cyclopts import Parameter

from bot.errors import SetupError


def run() -> None:
    """Connect the bot to Discord, until it is interrupted."""
    from bot.cli.serving import serve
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
    from bot.cli.preview import show_demo

    show_demo(port, browser=browser)


def setup() -> None:
    """Put a new database key in .env, unless there is one already."""
    from bot.cli.keys import create_key

    print(create_key())
