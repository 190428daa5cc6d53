import pytest

from tests.bot.helpers import on_disk, text_of

CHAT = "1/2/24, 9:00 - Bob: xylophone solo\n1/2/24, 9:01 - Cy: unrelated words\n"
NEWER = CHAT + "1/2/24, 9:02 - Bob: more xylophone\n1/2/24, 9:03 - Cy: news\n"


@pytest.fixture(autouse=True)
async def chat(server):
    await server.upload(CHAT)


async def link(server, member=None):
    return await server.moderate("train link", author="Bob", member=member or server.member)


async def answer(server, label):
    status = await server.ask("privacy status")
    return text_of(await server.member.click(status.response, label=label))


async def test_a_link_discloses_and_merges_nothing_until_it_is_accepted(server):
    await server.listen()
    await server.say("live words")
    assert "/privacy status" in text_of(await link(server))
    assert await server.export() == ["live words"]
    assert sorted(await server.authors()) == ["Bob", "Cy", "member"]
    assert "Bob" in text_of(await server.ask("whowrote", text="xylophone"))

    assert "now counts as you" in await answer(server, "I am Bob")
    await server.restart()
    assert sorted(await server.export()) == ["live words", "xylophone solo"]
    assert await server.authors() == ["member", "Cy"]
    assert "Bob" not in text_of(await server.ask("whowrote", text="xylophone"))
    said = await server.ask("babble", like="member", prompt="xylophone", style="textbook")
    assert text_of(said).startswith("xylophone solo")

    await server.moderate("train unlink", author="bob")
    assert await server.export() == ["live words"]
    assert "Bob" in text_of(await server.ask("whowrote", text="xylophone"))


async def test_nobody_both_makes_and_accepts_a_link(server):
    assert "another moderator" in text_of(await link(server, server.moderator))
    status = await server.moderate("privacy status")
    assert [button["label"] for button in status.response.components[0]["components"]] == [
        "I am not Bob"
    ]
    links = server.env.bot.services.store.links
    assert not await links.accept(*await links.in_channel(server.channel.id))
    assert await server.export(server.moderator) == []


async def test_a_button_cannot_accept_a_link_that_has_gone_to_someone_else(server):
    await link(server)
    status = await server.ask("privacy status")
    other = server.guild.add_member(server.env.create_user("other"))
    assert "already linked" in text_of(await link(server, other))
    await server.moderate("train unlink", author="Bob")
    await link(server, other)
    refusal = await server.member.click(status.response, label="I am Bob")
    assert "no longer stands" in text_of(refusal)
    assert await server.export() == []


async def test_a_declined_link_covers_nothing(server):
    await link(server)
    await answer(server, "I am not Bob")
    await server.ask("privacy leave")
    assert len(await server.held()) == 2


@pytest.mark.parametrize("everywhere", [False, True])
async def test_leaving_covers_a_link_for_good_but_only_in_its_channel(server, everywhere):
    other = server.guild.create_text_channel("other")
    asked = await server.moderator.slash(other, "train file", file=("chat.txt", CHAT.encode()))
    await server.moderator.click(asked.response, label="Learn it")
    await link(server)
    assert "Forgot 1 document" in text_of(await server.ask("privacy leave", everywhere=everywhere))
    assert len(await server.held(other)) == 2

    await server.moderate("train unlink", author="a forgotten author")
    await server.moderate("settings", allow_forgotten=True)
    assert "by a member who left: 2" in await server.upload(NEWER)
    assert await server.held() == ["news", "unrelated words"]
    await server.ask("privacy join")
    await server.upload(NEWER)
    assert len(await server.held()) == 4


async def test_linking_to_someone_who_has_left_erases_after_a_confirmation(server):
    await server.ask("privacy leave")
    await server.moderator.click((await link(server)).response, label="Cancel")
    assert len(await server.held()) == 2
    question, done = await server.confirm("train link", author="Bob", member=server.member)
    assert "Erase 1 document?" in question
    assert "Forgot 1 document" in done
    assert b"xylophone" not in on_disk()


async def test_forgetting_a_member_covers_their_links(server):
    await link(server)
    await server.confirm("forget member", member=server.member)
    assert await server.held() == ["unrelated words"]


async def test_an_author_with_an_id_cannot_be_linked(server):
    await server.listen()
    await server.say("mine")
    offered = await server.moderator.autocomplete(server.channel, "train link", "author", "")
    assert [choice["value"] for choice in offered] == ["Bob", "Cy"]
    refusal = await server.moderate("train link", author="member", member=server.moderator)
    assert "has a Discord ID" in text_of(refusal)
