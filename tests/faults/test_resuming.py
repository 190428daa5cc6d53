"""A gateway that does not take the bot back at the first try. Each test has its own process."""

import math

import pytest

from tests.fake_discord import failures
from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord
from tests.fake_discord.world import GUILD_ID
from tests.faults import helpers
from tests.faults.helpers import MEMBER, PATIENCE, lines, totals, totals_of

# More than catching up checks.
TEXTS = lines("old", 250)
EITHER_HOST, SESSIONS_HOST = "GET /(gateway|resume)", "GET /resume"


@pytest.fixture
async def outage(tmp_path):
    """A Discord whose bot has learned TEXTS, and those messages' IDs."""
    async with (
        FakeDiscord(deadline=PATIENCE) as discord,
        started(discord, tmp_path, SMARG_CHANNEL_LEARNING="1"),
    ):
        await helpers.listen(discord, 1)
        ids = [await discord.say(text, 1, MEMBER) for text in TEXTS]
        await helpers.until_it_holds(discord, 1, TEXTS)
        yield discord, ids


@pytest.mark.parametrize(("route", "times"), [(EITHER_HOST, 2), (SESSIONS_HOST, math.inf)])
async def test_it_goes_on_trying_to_resume_and_misses_no_delete(outage, route, times):
    discord, ids = outage
    discord.failures.add(route, failures.UNAVAILABLE, times)
    async with discord.gateway.down():
        await discord.delete(ids[0])
    await helpers.until(lambda: discord.gateway.resumes + discord.gateway.identifies > 1)
    assert discord.gateway.identifies == 1
    assert await totals(discord, 1) == totals_of(TEXTS[1:])


async def test_an_expired_session_is_replaced_and_the_newest_messages_are_checked(outage):
    discord, ids = outage
    discord.failures.add(SESSIONS_HOST, failures.UNAVAILABLE)
    discord.failures.add("GET /gateway", failures.UNAVAILABLE)
    async with discord.gateway.down():
        discord.gateway.forget_sessions()
        await discord.delete(ids[-1])
    await helpers.until(discord.gateway.connected.is_set)
    await helpers.until_it_holds(discord, 1, TEXTS[:-1])
    assert discord.gateway.identifies == 2


async def test_a_removal_between_two_sessions_is_noticed(outage):
    discord, _ = outage
    async with discord.gateway.down():
        discord.gateway.forget_sessions()
        discord.world.without_bot.add(GUILD_ID)
    await helpers.until(discord.gateway.connected.is_set)
    assert "A manager can add me" in await discord.ask("train text", text="words")
