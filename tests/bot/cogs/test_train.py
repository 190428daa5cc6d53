import pytest
import simcord

from tests.bot.helpers import PETS, jsonl, text_of


async def test_a_file_is_reported_privately_after_progress(server):
    result = await server.train(PETS + b'\n{"author": "Cy"}')
    assert result.ephemeral
    report = text_of(result)
    assert "**pets.jsonl**: 8 messages" in report
    assert "Ann (4), Bob (4)" in report
    assert "no text: 1" in report
    edits = [request.json for request in server.env.http_requests if request.method == "PATCH"]
    assert edits[0]["content"] == "Reading **pets.jsonl**…"


async def test_the_same_file_is_learned_once_whatever_its_name_or_encoding(server):
    await server.train()
    again = await server.train(PETS.decode().replace("\n", "\r\n").encode("utf-16"), "copy.jsonl")
    assert "already learned that here, as “pets.jsonl”" in text_of(again)
    assert "The model holds: 8 documents" in text_of(await server.moderate("train status"))


async def test_two_people_can_paste_the_same_text(server):
    for author in ("Ann", "Bob"):
        await server.moderate("train text", text="lol", author=author)
    status = await server.moderate("train status")
    assert status.ephemeral
    assert "**pasted text (2)**" in text_of(status)
    assert "Ann (1), Bob (1)" in text_of(status)


async def test_author_credits_only_unsigned_text(server):
    result = await server.train(jsonl(("Ann", "a"), (None, "b"), (None, "c")), author="Cy")
    assert "Cy (2), Ann (1)" in text_of(result)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "is an image"),
        (PETS + b"\n{oops", "line 9"),
        (b"a " * 600_000, "more than 1 MB"),
    ],
    ids=["empty", "binary", "broken", "large"],
)
async def test_a_bad_file_is_explained_privately_and_teaches_nothing(server, data, cause):
    result = await server.train(data)
    assert result.ephemeral
    assert cause in text_of(result)
    assert "haven't learned anything" in text_of(await server.ask("babble"))


async def test_the_library_completes_and_loads(server):
    [choice] = await server.moderator.autocomplete(server.channel, "train library", "name", "prose")
    assert "narrator" in text_of(await server.moderate("train library", name=choice["value"]))
    assert "Try one of: lighthouse" in text_of(
        await server.moderate("train library", name="lite house")
    )


@pytest.mark.parametrize("command", ["train status", "forget everything"])
async def test_members_cannot_train_or_forget(server, command):
    assert command in server.moderator.available_commands(server.channel)
    with pytest.raises(simcord.SetupError):
        await server.ask(command)


async def test_an_untrained_channel_tells_a_member_whom_to_ask(server):
    result = await server.ask("whowrote", text="hi")
    assert result.ephemeral
    assert "Ask a moderator" in text_of(result)
    assert not result.response.components


async def test_one_click_loads_the_starter_even_after_a_restart(server):
    offer = await server.moderate("babble")
    await server.restart()
    result = await server.moderator.click(offer.response, label="Load the starter chat")
    assert result.ephemeral
    assert "Bartholomew" in text_of(result)
    assert not (await server.ask("babble")).ephemeral


async def test_the_button_checks_permission_when_it_is_clicked(server):
    offer = await server.moderate("babble")
    server.env.backend.remove_member_role(server.guild.id, server.moderator.id, server.role.id)
    result = await server.moderator.click(offer.response, label="Load the starter chat")
    assert "Manage Messages" in text_of(result)
    assert (await server.ask("babble")).ephemeral


CHAT = "1/2/24, 9:00 - Ann: lol\n1/2/24, 9:00 - Ann: lol\n1/2/24, 9:01 - Bob: <Media omitted>\n"
NEWER = CHAT + "1/2/24, 9:00 - Ann: lol\n1/2/24, 9:05 - Bob: my new line\n"


async def confirmed(server, chat):
    question = await server.train(chat.encode(), "chat.txt")
    await server.moderator.click(question.response, label="Learn it")
    return text_of(question)


async def test_a_chat_export_waits_for_a_yes_that_names_its_authors_and_audience(server):
    question = await server.train(NEWER.encode(), "chat.txt")
    assert question.ephemeral
    for fact in ("WhatsApp", "Ann (3), Bob (1)", server.channel.mention, "media placeholder: 1"):
        assert fact in text_of(question)
    await server.moderator.click(question.response, label="Cancel")
    assert text_of(question) == "Nothing was learned."
    assert "haven't learned" in text_of(await server.ask("babble"))
    assert "4 messages by 2 authors" in await confirmed(server, NEWER)


async def test_a_newer_export_adds_only_what_is_new_and_keeps_it_when_the_older_goes(server):
    await confirmed(server, CHAT)
    report = await confirmed(server, NEWER)
    assert "already learned: 2" in report
    assert "The model now holds: 4 documents" in report
    assert "already learned every message" in text_of(await server.train(CHAT[:24].encode()))
    question = await server.moderate("forget source", name="chat.txt")
    await server.moderator.click(question.response, label="Forget")
    assert len(await server.held()) == 4


async def test_a_question_about_an_uploaded_chat_is_answered_privately(server):
    result = await server.ask("babble", file=("chat.txt", NEWER.encode()))
    assert result.ephemeral
    assert "from chat.txt" in text_of(result)


async def test_options_name_the_columns(server):
    table = b"who;what\nAnn;hello"
    assert "columns are: who, what" in text_of(await server.train(table, "t.csv"))
    result = await server.train(table, "t.csv", text_column="What", author_column="who")
    assert "Ann (1)" in text_of(result)


async def test_a_chat_is_planned_again_if_the_channel_changes_before_it_is_confirmed(server):
    first, second = await server.train(NEWER.encode()), await server.train(NEWER.encode())
    for question in (first, second):
        await server.moderator.click(question.response, label="Learn it")
    assert "already learned" in text_of(second)


async def test_the_status_adds_up_while_a_word_is_blocked(server):
    await server.train()
    await server.moderate("settings", block="big, small cat")
    status = text_of(await server.moderate("train status"))
    for fact in (
        "**: 8 documents",
        "Bob (3), Ann (2)",
        "holds: 5 documents",
        "3 hidden by a blocked",
    ):
        assert fact in status
