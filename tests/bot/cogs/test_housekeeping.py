import pytest

from tests.bot.helpers import on_disk

DAY = 86_400


@pytest.fixture
async def survives(server):
    """Lets some days pass, and tells whether the server's text is still on disk."""
    await server.train(b"xylophone")

    async def after(days):
        for _ in range(2):
            await server.env.bot.get_cog("HousekeepingCog").on_ready()
            server.env.backend.clock.advance(days * DAY / 2)
        await server.env.bot.get_cog("HousekeepingCog").on_ready()
        return b"xylophone" in on_disk()

    return after


async def test_removal_erases_after_seven_days(server, survives):
    server.env.backend.remove_guild(server.guild.id)
    await server.env.settle()
    assert await survives(6.9)
    assert not await survives(0.2)


async def test_so_does_removal_while_offline(server, survives):
    await server.restart(lambda backend: backend.remove_guild(server.guild.id))
    assert not await survives(7.1)


async def test_being_added_back_cancels_it(server, survives):
    await server.env.bot.services.servers.removed(server.guild.id, server.env.bot.user.id)
    await server.restart()
    assert await server.env.bot.services.store.guilds.seen_by(server.env.bot.user.id) == {
        server.guild.id: None
    }
    assert await survives(30)


async def test_an_outage_erases_nothing(server, survives):
    server.env.backend.emit("GUILD_DELETE", {"id": str(server.guild.id), "unavailable": True})
    await server.env.settle()
    assert await survives(30)


@pytest.mark.parametrize("difference", ["token", "shards"])
async def test_another_token_or_shard_range_erases_nothing(server, survives, difference):
    bot = server.env.bot
    bot._connection._guilds.clear()
    if difference == "token":
        bot.user.id += 1
    else:
        bot.shard_count, bot.shard_ids = 2, [1 - (server.guild.id >> 22) % 2]
    assert await survives(30)
