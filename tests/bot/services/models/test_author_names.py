from bot.storage.tables.channels import Pool


async def test_a_crowd_is_read_again_only_when_someone_comes_or_goes(server, game, monkeypatch):
    monkeypatch.setattr("bot.services.models.author_names._CROWD", 0)

    async def people():
        await server.held()
        return await server.env.bot.services.author_names.people(Pool.of(server.scope()))

    before = await people()
    await server.say("one more")
    assert await people() is before
    await game.ann.slash(server.channel, "privacy join")
    await game.say(game.ann, "hello")
    assert "ann" in (await people()).by_name
    await server.ask("privacy leave")
    assert sorted((await people()).by_name) == ["ann", "mod"]
