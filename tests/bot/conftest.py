import pytest

from bot.services.hub import Services
from bot.settings import Settings


@pytest.fixture
async def open_services():
    """Opens the services on a plain database in the test's folder; again for a restart."""
    opened = []

    async def start(**settings):
        opened.append(Services(Settings(**{"database_key": "off"} | settings)))
        await opened[-1].open()
        return opened[-1]

    yield start
    for services in opened:
        await services.close()


@pytest.fixture
async def services(open_services):
    return await open_services()
