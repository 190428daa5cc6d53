"""One rule for who wrote something, in forgetting, leaving, exporting and naming."""

from pathlib import Path

import pytest

from tests.bot.helpers import on_disk, text_of

CASES = Path(__file__).parents[1] / "cases"


def without_ids(*messages):
    rows = [f"{name},2020-01-01,{text}," for name, text in messages]
    return "\n".join(["Author,Date,Content,Attachments", *rows])


ALEXES = without_ids(("Alex#1111", "first"), ("Alex#2222", "second"))


async def test_forgetting_a_tagged_name_spares_its_namesake(server):
    await server.upload(ALEXES, "a.csv")
    await server.confirm("forget member", author="Alex#1111")
    assert await server.held() == ["second"]
    await server.upload(without_ids(("Alex#1111", "back"), ("Alex#2222", "more")), "b.csv")
    assert await server.held() == ["more", "second"]


async def test_a_username_exports_nothing_and_erases_only_itself_on_discord(server):
    alex = server.guild.add_member(server.env.create_user("alex"))
    await server.upload(ALEXES + "\nalex,2020-01-01,exact,", "a.csv")
    await server.upload("1/2/24, 9:00 - alex: whatsapp")
    await server.upload("time,author,text\n2020-01-01,alex,table\n2020-01-01,bo,hi", "b.csv")
    assert await server.export(alex) == []
    answer = text_of(await alex.slash(server.channel, "privacy leave"))
    assert await server.held() == ["first", "hi", "second", "table", "whatsapp"]
    assert "not covered. Ask a moderator to `/train link`" in answer


async def test_two_ids_with_one_name_are_shown_and_forgotten_apart(server):
    report = await server.upload((CASES / "namesakes.json").read_bytes(), "chat.json")
    assert "Deleted User (2), Deleted User (2) (1)" in report
    guess = text_of(await server.ask("whowrote", text="thank you so much"))
    assert "Deleted User (2)" in guess
    await server.confirm("forget member", author="Deleted User (2)")
    assert await server.held() == ["is the oven still on", "thank you"]


async def test_a_name_from_another_service_is_not_the_member(server):
    await server.listen()
    await server.say("said here")
    server.say_unheard("said earlier")
    await server.upload("1/2/24, 9:00 - member: said elsewhere")
    assert sorted(await server.authors()) == ["member", "member (WhatsApp)"]
    await server.confirm("forget member", author="member (WhatsApp)")
    await server.moderate("train history")
    assert await server.held() == ["said earlier", "said here"]


async def test_a_table_cannot_pass_text_off_as_a_members_by_name(server):
    await server.train(f"author,text\n{server.member.mention},forged".encode(), "a.csv")
    assert await server.export() == []


@pytest.mark.parametrize(
    ("command", "given"),
    [
        ("train text", {"text": "xylophone"}),
        ("train file", {"file": ("a.txt", b"xylophone")}),
        ("train file", {"file": ("a.csv", b"id,text\n1,xylophone")}),
    ],
)
async def test_text_credited_to_a_mention_is_the_members_own(server, command, given):
    report = await server.moderate(command, author=server.member.mention, **given)
    assert "member (1)" in text_of(report)
    assert await server.export() == ["xylophone"]
    assert "Forgot 1 document" in text_of(await server.ask("privacy leave"))
    assert b"xylophone" not in on_disk()
    refusal = await server.moderate(command, author=server.member.mention, **given)
    assert "That member has left" in text_of(refusal)


async def test_an_at_sign_that_is_no_mention_is_refused(server):
    assert "pick them" in text_of(await server.moderate("train text", text="hi", author="@member"))
    assert await server.held() == []


async def test_a_name_counts_as_written(server):
    await server.upload("1/2/24, 9:00 - Bob: upper\n1/2/24, 9:01 - bob: lower")
    await server.upload(
        without_ids(("Member", "a nickname"), (server.member.mention, "forged")), "a"
    )
    assert await server.export() == []
    await server.confirm("forget member", author="bob")
    await server.ask("privacy leave")
    assert await server.held() == ["a nickname", "forged", "upper"]
