import asyncio

import discord
import pytest

from bot.errors import UserError
from bot.interactions.rest import RestReader
from bot.services.ingest.posts import Post
from tests.bot.helpers import exported, text_of


@pytest.fixture
async def past(server):
    """250 messages by a member who has joined, from before the bot was listening."""
    await server.ask("privacy join")
    return [server.say_unheard(f"past {number}") for number in range(250)]


@pytest.fixture
def between_pages(monkeypatch):
    """Runs each coroutine function in this list once a page has been read, one a page."""
    steps, page = [], RestReader.page

    async def interrupted(*arguments):
        posts = await page(*arguments)
        if steps:
            await steps.pop(0)()
        return posts

    monkeypatch.setattr(RestReader, "page", interrupted)
    return steps


async def nothing():
    pass


async def test_a_second_run_adds_only_those_who_joined_since(server, past):
    server.say_unheard("threaded", channel=await server.thread())
    server.say_unheard(
        "secret", channel=await server.thread(kind=discord.ChannelType.private_thread)
    )
    server.say_unheard("latecomer", server.moderator)
    first = text_of(await server.moderate("train history"))
    assert "learned 251 new" in first
    assert "passed over 1 " in first
    await server.moderate("privacy join")
    assert "learned 1 new" in text_of(await server.moderate("train history"))
    assert len(await server.held()) == 252


async def test_a_limit_reads_the_newest(server, past):
    assert "Read 2 messages" in text_of(await server.moderate("train history", limit=2))
    assert await server.held() == ["past 248", "past 249"]


async def test_old_edits_and_deletes_are_reconciled(server, past):
    await server.moderate("train history")

    def meanwhile(backend):
        backend.edit_message(server.channel.id, past[60].id, {"content": "edited"})
        backend.bulk_delete_messages(server.channel.id, [item.id for item in past[:50]])

    await server.restart(meanwhile)
    assert len(await server.held()) == 250
    await server.moderate("train history")
    expected = ["edited", *(f"past {number}" for number in range(50, 250) if number != 60)]
    assert await server.held() == sorted(expected)


async def test_a_missing_permission_is_named_and_unlearns_nothing(server, past):
    await server.moderate("train history")
    await server.overwrite(
        server.env.bot.user, discord.PermissionOverwrite(read_message_history=False)
    )
    assert "I need Read Message History" in text_of(await server.moderate("train history"))
    await server.restart()
    assert len(await server.held()) == 250


async def test_an_empty_or_failed_read_is_not_taken_for_all_deleted(server, past, monkeypatch):
    await server.moderate("train history")
    server.env.inject_error("GET", "/channels/*/messages", status=503)
    assert "had to stop" in text_of(await server.moderate("train history"))

    async def empty(*_):
        return []

    monkeypatch.setattr(RestReader, "page", empty)
    await server.moderate("train history")
    assert len(await server.held()) == 250


async def test_a_delete_or_an_edit_that_overtakes_a_page_wins(server, past, between_pages):
    async def overtake():
        scope, place = server.scope(), server.channel.id
        edit = Post(scope, place, past[-2].id, 1.0, "edited", 0, server.member.id, "member")
        await server.env.bot.services.inbox.enqueue(Post.deleted(scope, place, past[-1].id), edit)

    between_pages.append(overtake)
    await server.moderate("train history", limit=3)
    assert await server.held() == ["past 247"]


async def test_the_model_answers_meanwhile_and_a_restart_resumes(server, past, between_pages):
    seen = []

    async def look_and_stop():
        seen.append(len(await server.held()))
        raise asyncio.CancelledError

    between_pages += [nothing, look_and_stop]
    await server.moderate("train history")
    assert seen == [100]
    await server.restart()
    assert "Read 250 messages and learned 250" in text_of(await server.moderate("train status"))


async def test_a_run_can_be_cancelled(server, past, between_pages):
    async def stop():
        raise asyncio.CancelledError

    between_pages += [nothing, stop]
    await server.moderate("train history")
    status = await server.moderate("train status")
    await server.moderator.click(status.response, label="Cancel")
    assert "Stopped reading" in text_of(status)
    await server.restart()
    assert len(await server.held()) == 100


async def test_a_run_outlives_its_token(server, past, between_pages):
    async def dawdle():
        server.env.backend.clock.advance(16 * 60)

    between_pages.append(dawdle)
    await server.moderate("train history")
    assert "Finished reading" in text_of(await server.moderate("train status"))


async def test_an_export_with_no_ids_and_the_history_count_a_message_once(server):
    await server.ask("privacy join")
    for text in ("lol", "lol", "lol", "other"):
        server.say_unheard(text)

    def export(*texts):
        rows = [f'"member","01-Jan-26 05:30 AM","{text}",""' for text in texts]
        return "chat.csv", "\n".join(["Author,Date,Content,Attachments", *rows]).encode()

    await server.confirm("train file", file=export("lol", "lol"))
    for _ in range(2):
        await server.moderate("train history")
    await server.confirm("train file", file=export("lol", "lol", "other", "unheard"))
    assert await server.held() == ["lol", "lol", "lol", "other", "unheard"]


async def test_a_short_page_is_not_taken_for_the_start(server, past, monkeypatch):
    await server.moderate("train history")
    page = RestReader.page

    async def short(*arguments):
        return (await page(*arguments))[:40]

    monkeypatch.setattr(RestReader, "page", short)
    assert "Read 250" in text_of(await server.moderate("train history"))
    assert len(await server.held()) == 250


async def test_a_failed_run_goes_on_from_where_it_was(server, past, between_pages):
    async def fail():
        raise UserError("No answer.")

    between_pages += [nothing, fail]
    assert "had to stop" in text_of(await server.moderate("train history"))
    assert "Read 250 messages and learned 250" in text_of(await server.moderate("train history"))


async def test_a_failed_catch_up_is_tried_again(server):
    await server.listen()
    server.env.inject_error("GET", "/channels/*/messages", status=503, times=None)
    await server.restart(lambda _: server.say_unheard("missed"))
    await server.say("heard")
    server.env.backend.faults.clear()
    await server.restart()
    assert await server.held() == ["heard", "missed"]


async def test_an_uploaded_copy_stays_unless_its_message_has_changed(server):
    kept, deleted = server.say_unheard("draft"), server.say_unheard("regret")
    server.env.backend.edit_message(server.channel.id, kept.id, {"content": "> a\n||secret|| text"})
    copies = [(item.id, server.member, item.content) for item in (kept, deleted, deleted)]
    await server.confirm("train file", file=("chat.json", exported(*copies)))
    await server.moderate("train history")
    assert len(await server.held()) == 2
    await server.restart(lambda backend: backend.delete_message(server.channel.id, deleted.id))
    assert await server.held() == ["> a text"]
