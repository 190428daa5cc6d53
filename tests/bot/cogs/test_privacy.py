import json

import discord

from bot.services.privacy import Member
from tests.bot.helpers import exported, on_disk, teach, text_of
from tests.bot.simulated import Server

NO_IDS = b"Author,Date,Content,Attachments\nmember,2020-01-01,%s,\nother,2020-01-01,hi,"
OLD = 10**18


async def rows_in(result):
    [attachment] = result.response.attachments
    return [json.loads(line) for line in (await attachment.read()).splitlines()]


async def test_leaving_wins_over_every_mode_and_over_uploaded_exports(server):
    await server.moderate("settings", consent="everyone")
    await server.moderate("learning on")
    await server.say("xylophone live")
    await server.confirm("train file", file=("a.json", exported((OLD, server.member, "xylophone"))))
    await server.confirm("train file", file=("b.csv", NO_IDS % b"xylophone by name"))
    await server.confirm("train file", file=("c.txt", b"1/2/24, 9:00 - member: a namesake"))
    assert "2 messages" in text_of(await server.ask("privacy status"))

    left = await server.ask("privacy leave")
    assert left.ephemeral
    assert "Forgot 3 documents and erased" in text_of(left)
    assert b"xylophone" not in on_disk()
    await server.say("xylophone again")
    await server.moderate("train history")
    for data in (
        exported((OLD + 1, server.member, "new")),
        NO_IDS % b"newer" + b"\nother,2021-01-01,new,",
    ):
        assert "by a member who left: 1" in text_of(await server.train(data))
    assert await server.held() == ["a namesake", "hi"]

    await server.ask("privacy join")
    await server.moderate("train history")
    assert len(await server.held()) == 4


async def test_one_server_or_all(server):
    other = Server(server.env)
    other.member = other.guild.add_member(server.member.user)
    for each in (server, other):
        await each.listen()
        await each.say(f"said in {each.guild.id}")
    await server.moderator.send(server.channel, "not theirs")
    [row] = await rows_in(await server.ask("privacy export"))
    assert (row["text"], row["channel"]) == (f"said in {server.guild.id}", str(server.channel.id))
    assert len(await rows_in(await server.member.user.slash("privacy export"))) == 2

    await other.ask("privacy leave")
    assert (len(await server.held()), await other.held()) == (2, [])
    await server.ask("privacy leave", everywhere=True)
    await other.ask("privacy join")
    for each in (server, other):
        await each.say("again")
    assert (await server.held(), await other.held()) == (["not theirs"], ["again"])


async def test_an_export_leaves_out_channels_that_the_member_cannot_read(server):
    await server.confirm("train file", file=("a.json", exported((OLD, server.member, "theirs"))))
    await server.overwrite(server.member, discord.PermissionOverwrite(view_channel=False))
    lobby = server.guild.create_text_channel("lobby")
    result = await server.member.slash(lobby, "privacy export")
    assert "1 where you cannot read" in text_of(result)
    assert not result.response.attachments


async def test_leaving_during_an_import_wins(server):
    services, member = server.env.bot.services, server.member

    async def leave(progress):
        if progress.stage == "storing":
            await services.privacy.leave(Member(member.id, member.name, None))

    data = exported((OLD, member, "xylophone"), (OLD + 1, server.moderator, "kept"))
    await teach(services, data, server.scope(), observer=leave)
    assert await server.held() == ["kept"]
    await services.erase()
    assert b"xylophone" not in on_disk()
