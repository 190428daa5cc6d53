import asyncio
import io
import json
from functools import partial

import pytest
from discord.http import Route

from bot.cli import main
from tests.fake_discord.server import FakeDiscord


@pytest.fixture
def smarg(capsys, monkeypatch):
    """Runs a command line, and returns its status, stdout and stderr."""

    def run(*arguments, typed=""):
        data = typed.encode() if isinstance(typed, str) else typed
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run


@pytest.fixture
def result(smarg):
    def run(*arguments):
        status, out, err = smarg(*arguments, "--json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return run


@pytest.fixture
def beside(smarg):
    """The same, while the test's own event loop keeps running."""
    return partial(asyncio.to_thread, smarg)


@pytest.fixture
async def portal(monkeypatch):
    """A Discord that commands in this process log in to."""
    async with FakeDiscord() as fake:
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{fake.port}/api")
        yield fake
