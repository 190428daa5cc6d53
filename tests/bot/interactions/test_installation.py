"""A server that added the commands, but not the bot user."""

import pytest

from tests.bot.helpers import on_disk, teach, text_of

DAY = 86_400
STORING = {
    "train file": {"file": ("a.txt", b"bassoon")},
    "train text": {"text": "bassoon"},
    "train library": {"name": "lighthouse"},
    "train history": {},
    "learning on": {},
}


@pytest.fixture
async def uncached(server):
    """Holds text that an earlier release stored, with no record of the bot user."""
    services = server.env.bot.services
    await teach(services, b"xylophone", server.scope())
    await services.store.database.write("DELETE FROM guilds")
    server.env.bot._connection._guilds.clear()
    return server


def answer_with(server, status):
    server.env.inject_error("GET", f"/guilds/{server.guild.id}", status=status, times=100)


async def survives(server, days):
    for _ in range(2):
        await server.env.bot.get_cog("HousekeepingCog")._review()
        server.env.backend.clock.advance(days * DAY / 2)
    await server.env.bot.get_cog("HousekeepingCog")._review()
    return b"xylophone" in on_disk()


async def test_nothing_is_stored_and_the_cure_is_the_invite_link(uncached):
    answer_with(uncached, 404)
    results = [await uncached.moderate(name, **given) for name, given in STORING.items()]
    await uncached.confirm("forget everything")
    offer = await uncached.moderate("babble")
    results.append(await uncached.moderator.click(offer.response, label="Load the starter chat"))
    for result in results:
        assert f"oauth2/authorize?client_id={uncached.env.bot.application_id}" in text_of(result)
    assert await uncached.held() == []
    assert b"xylophone" not in on_disk()


async def test_a_member_can_still_leave(uncached):
    answer_with(uncached, 404)
    await uncached.ask("privacy leave")
    assert await uncached.env.bot.services.store.tombstones.leavers([uncached.member.id])


async def test_the_first_interaction_counts_as_the_removal(uncached):
    answer_with(uncached, 404)
    assert await survives(uncached, 30)
    await uncached.ask("help")
    assert await survives(uncached, 6.9)
    assert "xylophone" in text_of(await uncached.ask("babble"))
    assert not await survives(uncached, 0.2)


@pytest.mark.parametrize(("status", "reply"), [(None, "Learned"), (503, "Try again")])
async def test_the_cache_alone_proves_nothing(uncached, status, reply):
    if status:
        answer_with(uncached, status)
    assert reply in text_of(await uncached.moderate("train text", text="bassoon"))
    assert await survives(uncached, 30)
