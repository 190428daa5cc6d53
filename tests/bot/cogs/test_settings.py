import discord

from tests.bot.helpers import on_disk, text_of

DAY = 86_400


async def test_the_order_is_the_channels_default(server):
    await server.train()
    await server.moderate("settings", order=4)
    assert "order 4" in text_of(await server.ask("perplexity", text="my cat"))
    assert "order 2" in text_of(await server.ask("perplexity", text="my cat", order=2))


async def test_learning_everyone_is_announced_wherever_the_bot_learns(server):
    await server.moderate("learning on")
    office = server.guild.create_text_channel("office")
    await server.moderator.slash(office, "settings", consent="everyone")
    for channel in (office, server.channel):
        assert (
            channel.history(viewer=server.member)[-1].embeds[0].title == "I now learn from everyone"
        )
    await server.say("one")
    await server.moderate("settings", consent="joined")
    await server.say("two")
    assert await server.held() == ["one"]


async def test_a_blocked_word_is_neither_learned_nor_shown_until_it_is_unblocked(server):
    await server.listen()
    await server.train()
    await server.env.bot.services.cache.close()
    assert "||Dog||, ||my big||" in text_of(await server.moderate("settings", block="Dog, my big"))
    await server.say("a DOG's life")
    await server.restart()
    assert len(await server.held()) == 3
    assert "dog" not in text_of(await server.ask("lab next", text="the"))
    assert "blocked" in text_of(await server.ask("perplexity", text="hot-dog"))
    assert "blocked word: 1" in text_of(await server.train(b"dogma\nthe dog", "more.txt"))
    assert "dog" not in text_of(await server.ask("babble", file=("dog.txt", b"hi\nthe dog")))
    await server.moderate("settings", unblock="dog,my big")
    assert len(await server.held()) == 9


async def test_retention_asks_first_and_then_erases_as_messages_age(server):
    await server.listen()
    await server.train(b"an upload")
    for text in ("xylophone", "zither", "kept"):
        await server.skip(DAY)
        await server.say(text)
    await server.skip(1)
    question, _ = await server.confirm("settings", retention_days=2)
    assert "would erase 1 now" in question
    assert b"xylophone" not in on_disk()
    await server.skip(DAY)
    await server.moderate("train history")
    assert await server.held() == ["an upload", "kept"]
    assert b"zither" not in on_disk()


async def test_nobody_is_learned_unasked_in_a_channel_that_saw_no_notice(server):
    await server.moderate("learning on")
    await server.overwrite(server.env.bot.user, discord.PermissionOverwrite(send_messages=False))
    office = server.guild.create_text_channel("office")
    result = await server.moderator.slash(office, "settings", consent="everyone")
    assert f"could not post the notice in {server.channel.mention}" in text_of(result)
    await server.say("unaware")
    assert await server.held() == []
    assert "Run this there" in text_of(
        await server.moderator.slash(await server.thread(), "learning on")
    )
    [notice] = (await server.moderate("train history")).followups
    assert not notice.ephemeral
    assert await server.held() == ["unaware"]
