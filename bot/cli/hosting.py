"""Commands for whoever hosts the bot."""

from importlib.util import find_spec
from typing import Annotated

from typer import Option

from bot.errors import SetupError


def run() -> None:
    """Connect the bot to Discord, until it is interrupted."""
    from bot.cli.serving import serve
    from bot.settings import load_settings

    serve(load_settings())


def demo(
    port: Annotated[int, Option(min=0, max=65535, help="The local port; 0 picks one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Try the bot in a simulated Discord, in your browser."""
    if not find_spec("simcord"):
        raise SetupError(
            'The demo needs its extra. In the Smarg folder, run: pip install ".[demo]"'
        )
    from bot.cli.preview import show_demo

    show_demo(port, browser=browser)


def setup() -> None:
    """Put a new database key in .env, unless there is one already."""
    from bot.cli.keys import create_key

    print(create_key())
