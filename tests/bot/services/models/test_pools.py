from random import Random

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.services.models import pools
from tests.bot.helpers import on_disk, text_of

HIDE = discord.PermissionOverwrite(view_channel=False)
SHOW = discord.PermissionOverwrite(view_channel=True)
SAID = ["the xylophone is out of tune today", "a xylophone solo would be nice here"]
CHAT = "1/2/24, 9:00 - Ann: an uploaded chat\n1/2/24, 9:01 - Bob: by two people"


@pytest.fixture
async def quiet(server):
    """An empty channel, beside one in which two members have talked."""
    await server.listen()
    for author, text in zip((server.member, server.moderator), SAID, strict=True):
        await author.send(server.channel, text)
    channel = server.guild.create_text_channel("quiet")
    await server.env.settle()
    return channel


async def lock(server):
    await server.overwrite(server.role, SHOW)
    await server.overwrite(server.guild.default_role, HIDE)
    bot = server.env.bot.user.id
    server.env.backend.set_overwrite(server.channel.id, Overwrite(bot, 1, 1 << 10, 0))
    await server.env.settle()


async def test_a_quiet_channel_draws_on_the_server_and_says_so(server, quiet):
    for command, given in (
        ("babble", {"like": "mod"}),
        ("perplexity", {"text": "a tune"}),
        ("whowrote", {"text": "a tune"}),
        ("lab next", {}),
        ("lab entropy", {}),
    ):
        result = await server.member.slash(quiet, command, **given)
        assert "drawn from 1 channel of this server" in text_of(result)
        assert not result.ephemeral
        alone = await server.member.slash(quiet, command, scope="channel", **given)
        assert "haven't learned" in text_of(alone)
    await server.say(f"{server.env.bot.user.mention} hello", quiet)
    assert "drawn from 1 channel" in quiet.last_message.content
    status = text_of(await server.moderator.slash(quiet, "train status"))
    assert f"by default, on {server.channel.mention}." in status


async def test_only_conversation_is_pooled_and_a_trained_channel_keeps_its_own(server, quiet):
    await server.upload(CHAT)
    await server.train(b"a line of a book")
    await server.moderate("train text", text="pasted words")
    await server.moderate("train library", name="cartographer")
    pooled = sorted([*SAID, "an uploaded chat", "by two people"])
    assert await server.held(quiet, None) == pooled
    await server.moderator.slash(quiet, "train text", text="coursework")
    assert await server.held(quiet, None) == ["coursework"]
    assert await server.held(quiet, "server") == pooled


async def test_a_channel_stands_alone_once_it_has_enough(server, quiet, monkeypatch):
    monkeypatch.setattr(pools, "ENOUGH_MESSAGES", 2)
    await server.moderator.slash(quiet, "learning on")
    await server.say("one", quiet)
    assert len(await server.held(quiet, None)) == 3
    await server.say("two", quiet)
    assert await server.held(quiet, None) == ["one", "two"]


async def test_locking_takes_effect_on_the_very_next_use(server, quiet):
    babble = await server.member.slash(quiet, "babble")
    quiz = await server.member.slash(quiet, "quiz", game="Human or bot?")
    assert len(await server.member.autocomplete(quiet, "babble", "like", "")) == 3
    await lock(server)
    shown = [
        text_of(await server.member.click(babble.response, label=n)) for n in ("Again", "How?")
    ]
    shown.append(text_of(await server.member.slash(quiet, "babble", scope="server")))
    await server.say(f"{server.env.bot.user.mention} hello", quiet)
    await server.env.advance_time(31)
    assert "xylophone" not in " ".join([*shown, quiet.last_message.content, text_of(quiz)])
    assert await server.member.autocomplete(quiet, "babble", "like", "") == []


async def test_a_server_behind_one_role_pools_but_not_into_its_lobby(server, quiet):
    await lock(server)
    bot = server.env.bot.user.id
    gated = server.guild.create_text_channel(
        "gated", overwrites={server.guild.default_role: HIDE, server.role: SHOW}
    )
    server.env.backend.set_overwrite(gated.id, Overwrite(bot, 1, 1 << 10, 0))
    await server.env.settle()
    assert await server.held(gated, None) == sorted(SAID)
    assert await server.held(quiet, None) == []


async def test_what_is_never_pooled(server, quiet):
    thread = await server.thread(quiet, discord.ChannelType.private_thread)
    assert "haven't learned" in text_of(await server.moderator.slash(thread, "babble"))
    await server.moderator.slash(thread, "learning on")
    await server.moderator.send(thread, "said in private")
    assert await server.held(quiet, None) == sorted(SAID)

    await server.moderate("settings", share=False)
    assert await server.held(quiet, None) == []
    await server.moderate("settings", share=True)
    cached = server.env.bot.get_channel(server.channel.id)
    for attribute, value in (("nsfw", True), ("name", "___hidden___")):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(cached, attribute, value)
            assert await server.held(quiet, None) == []
    assert await server.held(quiet, None) == sorted(SAID)


async def test_channels_with_one_pool_share_a_model_and_a_capped_one_says_so(
    server, quiet, monkeypatch
):
    await server.moderator.slash(quiet, "learning on")
    await server.say("one more", quiet)
    cache = server.env.bot.services.cache
    await server.held(quiet, None)
    size = cache.nbytes
    await server.held(reach=None)
    assert cache.nbytes == size
    monkeypatch.setattr(pools, "MAX_MESSAGES", 2)
    assert "leaving out 1 that did not fit" in text_of(await server.member.slash(quiet, "babble"))


@pytest.mark.parametrize("route", ["delete", "edit", "phrase", "source", "leave", "retention"])
async def test_forgetting_reaches_a_pool_and_its_snapshot(server, quiet, route):
    backend, services = server.env.backend, server.env.bot.services
    await server.moderator.slash(quiet, "learning on")
    doomed = await server.say("zeppelin")
    await server.moderator.send(quiet, "kept")
    assert "zeppelin" in await server.held(quiet, None)
    await services.cache.close()
    assert on_disk().count(b"zeppelin") > 1
    match route:
        case "delete":
            backend.delete_message(server.channel.id, doomed.id)
            await server.env.advance_time(31)
        case "edit":
            backend.edit_message(server.channel.id, doomed.id, {"content": "airship"})
            await server.env.advance_time(31)
        case "phrase":
            await server.confirm("forget phrase", phrase="zeppelin")
        case "source":
            await server.confirm("forget everything")
        case "leave":
            await server.ask("privacy leave")
        case "retention":
            await server.skip(2 * 86_400)
            await server.confirm("settings", retention_days=1)
    assert b"zeppelin" not in on_disk()
    assert "zeppelin" not in await server.held(quiet, None)


async def test_a_pool_always_equals_its_channels_together(server, quiet):
    random, backend = Random(0), server.env.backend
    channels = [server.channel, quiet, server.guild.create_text_channel("third")]
    for channel in channels:
        await server.moderator.slash(channel, "learning on")
    posted = []
    for step in range(60):
        chance = random.random()
        if chance < 0.6 or not posted:
            place = random.choice(channels).id
            posted.append((place, backend.create_message(place, server.member.id, f"n{step}").id))
        elif chance < 0.75:
            backend.delete_message(*posted.pop(random.randrange(len(posted))))
        elif chance < 0.85:
            backend.clock.advance(0.01)
            backend.edit_message(*random.choice(posted), {"content": f"edit{step}"})
        elif chance < 0.92:
            await server.moderate("settings", block=f"n{random.randrange(step)}")
        else:
            await server.restart()
        await server.env.settle()
        if random.random() < 0.6:
            apart = [text for channel in channels for text in await server.held(channel)]
            assert await server.held(quiet, "server") == sorted(apart)


async def test_forget_names_the_other_channels_that_hold_matches(server, quiet):
    for command, given in (("phrase", {"phrase": "xylophone"}), ("member", {"author": "member"})):
        question = text_of(await server.moderator.slash(quiet, f"forget {command}", **given))
        assert "Forget 0 documents?" in question
        assert f"matching text in {server.channel.mention}" in question
    question = await server.moderator.slash(quiet, "forget phrase", phrase="zeppelin")
    assert server.channel.mention not in text_of(question)


async def test_forget_also_names_a_channel_where_the_member_is_only_linked(server, quiet):
    bob = server.guild.add_member(server.env.create_user("robert"))
    await server.upload(CHAT)
    await server.moderate("train link", author="Bob", member=bob)
    question = await server.moderator.slash(quiet, "forget member", member=bob)
    assert f"matching text in {server.channel.mention}" in text_of(question)


async def test_a_pool_catches_up_with_a_few_messages_and_with_many_at_once(server, quiet):
    busy = server.guild.create_text_channel("busy")
    await server.moderator.slash(busy, "learning on")
    await server.member.send(busy, "first")
    assert await server.held(quiet, None) == sorted([*SAID, "first"])
    many = [server.say_unheard(f"past {n}", channel=busy).content for n in range(150)]
    await server.moderator.slash(busy, "train history")
    for text in (few := ["one more", "and another"]):
        await server.member.send(server.channel, text)
    assert await server.held(quiet, None) == sorted([*SAID, "first", *many, *few])
