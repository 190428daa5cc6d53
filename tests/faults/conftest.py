"""One process serves every test that does not stop it. Each test has a server of its own."""

import pytest
import pytest_asyncio

from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord
from tests.faults.helpers import PATIENCE, connect, lines, train

shared = pytest_asyncio.fixture(scope="package", loop_scope="package")
each = pytest_asyncio.fixture(loop_scope="package")


def pytest_addoption(parser):
    parser.addoption("--rounds", type=int, default=4, help="How many times to kill the bot")
    parser.addoption("--kill-seed", type=int, default=0, help="The seed for those rounds")


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("faults")


@shared
async def fake():
    async with FakeDiscord(deadline=PATIENCE) as discord:
        yield discord


@shared
async def bot(fake, folder):
    async with started(fake, folder, SMARG_CHANNEL_LEARNING="1", SMARG_MEMORY_MB="32") as process:
        yield process


@pytest.fixture(scope="package")
def database(bot, folder):
    """Another process's connection to the bot's database."""
    with connect(folder, "key") as connection:
        yield connection


@each
async def discord(fake, bot):
    yield fake
    fake.failures.clear()
    assert bot.process.returncode is None
    # How asyncio and discord.py report an error that nothing has caught.
    assert "Traceback" not in bot.output


@each
async def channels(discord):
    return (await discord.add_server(2))[1]


@pytest.fixture
def here(channels):
    return channels[0]


@each
async def elsewhere(discord, channels):
    """A trained channel, which no fault in the other one may silence."""
    await train(discord, channels[1], "bystander", lines("bystander", 20))
    return channels[1]
