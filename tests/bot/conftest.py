import time
from types import SimpleNamespace

import pytest

from bot.app import create_bot
from bot.services.container import Services
from bot.settings import Settings
from tests.bot.games import Game
from tests.bot.layout import sent_texts, too_wide
from tests.bot.simulated import Server

NO_DISCORD = SimpleNamespace(access=lambda guild_id: None)


@pytest.fixture
async def open_services():
    """Opens the services on a plain database in the test's folder; again for a restart."""
    opened = []

    async def start(**settings):
        opened.append(
            Services(Settings(**{"database_key": "off"} | settings), NO_DISCORD, time.time)
        )
        await opened[-1].open()
        return opened[-1]

    yield start
    for services in opened:
        await services.close()


@pytest.fixture
async def services(open_services):
    return await open_services()


@pytest.fixture
def channel_learning():
    return True


@pytest.fixture
def simcord_bot(request, monkeypatch, channel_learning):
    request.node.add_marker(pytest.mark.simcord(shard_count=1, settle_timeout=30))
    monkeypatch.setenv("SMARG_DATABASE_KEY", "off")
    monkeypatch.setenv("SMARG_CHANNEL_LEARNING", str(channel_learning))
    monkeypatch.setenv("SMARG_MAX_FILE_MB", "1")
    return create_bot()


@pytest.fixture
async def server(simcord_bot, simcord_env):
    yield Server(simcord_env)
    await simcord_env.bot.close()
    assert too_wide(sent_texts(simcord_env)) == []


@pytest.fixture
async def game(server):
    return await Game(server).chat()
