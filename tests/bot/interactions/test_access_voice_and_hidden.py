"""Channels that take more than the usual permissions to read, or that the bot cannot see."""

import discord
import pytest
from simcord.backend import serializers
from simcord.backend.models import Overwrite

from tests.bot.helpers import exported, on_disk, teach, text_of

CONNECT, VIEW = discord.Permissions(connect=True), discord.Permissions(view_channel=True)
REFUSAL = "whose history you can read"


async def taught(server, channel):
    """Train a channel on one message by the member."""
    await server.env.settle()
    data = exported((10**18, server.member, "xylophone music"))
    await teach(server.env.bot.services, data, server.scope(channel), "chat.json")
    return channel


async def deny(server, channel, target, permissions):
    kind = int(target is not server.guild.default_role and target is not server.role)
    server.env.backend.set_overwrite(channel.id, Overwrite(target.id, kind, 0, permissions.value))
    await server.env.settle()


async def may_export(server, where=None):
    return bool(
        (await server.member.slash(where or server.channel, "privacy export")).response.attachments
    )


async def offered(server, channel):
    return await server.member.autocomplete(server.channel, "babble", "like", "", channel=channel)


@pytest.fixture(params=["voice", "stage"])
async def vocal(server, request):
    everyone = server.env.backend.get_guild(server.guild.id).roles[server.guild.id]
    permissions = everyone.permissions | CONNECT.value
    server.env.backend.edit_role(server.guild.id, everyone.id, {"permissions": permissions})
    return await taught(server, getattr(server.guild, f"create_{request.param}_channel")("talk"))


async def test_a_voice_chat_takes_connect(server, vocal):
    babble = await server.ask("babble", channel=vocal)
    assert not babble.ephemeral
    assert await offered(server, vocal)
    assert await may_export(server)
    await deny(server, vocal, server.member, CONNECT)
    assert REFUSAL in text_of(await server.ask("babble", channel=vocal))
    assert REFUSAL in text_of(await server.member.click(babble.response, label="Again"))
    assert "Connect" in text_of(await server.member.slash(vocal, "babble"))
    assert not await offered(server, vocal)
    assert not await may_export(server)
    assert (await server.moderate("babble", channel=vocal)).ephemeral


async def test_the_bot_needs_connect_to_read_or_hear_a_voice_chat(server, vocal):
    await deny(server, vocal, server.env.bot.user, CONNECT)
    for command in ("train history", "learning on"):
        assert "I need Connect" in text_of(await server.moderator.slash(vocal, command))


async def test_connect_means_nothing_in_a_text_channel(server):
    channel = await taught(server, server.guild.create_text_channel("text"))
    await deny(server, channel, server.guild.default_role, CONNECT)
    assert not (await server.ask("babble", channel=channel)).ephemeral


async def announce(server, channel, *, hidden):
    """Change what the gateway says of a channel. Interactions go on telling the truth."""
    backend = server.env.backend
    payload = dict(serializers.channel_payload(backend, backend.get_channel(channel.id)))
    if hidden:
        denial = {"id": str(server.guild.id), "type": 0, "allow": "0", "deny": str(VIEW.value)}
        payload |= {"name": "___hidden___", "flags": 1 << 17, "nsfw": False}
        payload["permission_overwrites"] = [denial]
    backend.emit("CHANNEL_UPDATE", payload)
    await server.env.settle()


@pytest.fixture
async def hidden(server):
    channel = await taught(server, server.guild.create_text_channel("staff"))
    await announce(server, channel, hidden=True)
    return channel


@pytest.fixture
def age_restrict(monkeypatch):
    """The simulator has no such setting."""
    restricted, payload = set(), serializers.channel_payload
    monkeypatch.setattr(
        serializers,
        "channel_payload",
        lambda backend, item: payload(backend, item) | {"nsfw": item.id in restricted},
    )
    return lambda channel: restricted.add(channel.id)


async def test_a_command_brings_a_hidden_channels_real_name_and_permissions(server, hidden):
    babble = await server.ask("babble", channel=hidden)
    assert babble.ephemeral
    assert "from #staff" in text_of(babble).replace("\\", "")
    await deny(server, hidden, server.member, discord.Permissions(read_message_history=True))
    await announce(server, hidden, hidden=True)
    assert REFUSAL in text_of(await server.ask("babble", channel=hidden))


async def test_it_brings_the_real_age_restriction_of_both_channels(server, hidden, age_restrict):
    age_restrict(hidden)
    assert "age-restricted" in text_of(await server.ask("babble", channel=hidden))
    age_restrict(server.channel)
    await announce(server, server.channel, hidden=True)
    assert "xylophone" in text_of(await server.ask("babble", channel=hidden))


async def test_with_no_word_from_discord_a_hidden_channel_is_closed_to_all(server, hidden):
    server.env.bot.get_guild(server.guild.id).owner_id = server.member.id
    babble = await server.ask("babble", channel=hidden)
    assert "can't see" in text_of(await server.member.click(babble.response, label="Again"))
    assert not await may_export(server)
    assert await may_export(server, hidden)


@pytest.mark.parametrize("way", ["leave", "forget", "delete"])
async def test_a_hidden_channel_keeps_its_text_until_that_is_erased(server, hidden, way):
    await server.env.bot.get_cog("HousekeepingCog")._arrived(server.env.bot.guilds[0])
    assert "xylophone" in text_of(await server.member.slash(hidden, "babble"))
    if way == "leave":
        await server.ask("privacy leave")
    elif way == "forget":
        question = await server.moderator.slash(hidden, "forget everything")
        await server.moderator.click(question.response, label="Forget")
    else:
        server.env.backend.delete_channel(hidden.id)
        await server.env.settle()
    assert b"xylophone" not in on_disk()


async def test_what_was_deleted_while_hidden_is_unlearned_once_it_can_be_seen(server):
    await server.listen()
    _, gone = await server.say("stays"), await server.say("goes")
    await announce(server, server.channel, hidden=True)
    del server.env.backend.messages[server.channel.id][gone.id]
    await announce(server, server.channel, hidden=False)
    assert await server.held() == ["stays"]
