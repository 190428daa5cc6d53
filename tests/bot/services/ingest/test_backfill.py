import pytest

from bot.errors import UserError
from bot.interactions.rest import RestReader
from bot.services.privacy import Member


@pytest.fixture
async def past(server):
    """Nobody has joined yet."""
    await server.moderate("learning on")
    return [server.say_unheard(f"past {number}") for number in range(250)]


async def a_minute_later(server):
    await server.env.advance_time(61)
    return await server.held()


def pages_read(server):
    return sum(r.method == "GET" and r.path.endswith("/messages") for r in server.env.http_requests)


async def test_members_who_join_are_learned_together_without_being_asked_for(server, past):
    server.say_unheard("threaded", channel=await server.thread())
    server.say_unheard("by the other", server.moderator)
    server.say_unheard("unwilling", server.guild.add_member(server.env.create_user("shy")))
    await server.moderate("train history")
    one_run = pages_read(server)
    await server.ask("privacy join")
    await server.moderate("privacy join")
    assert len(await a_minute_later(server)) == 252
    await server.ask("privacy join")
    await a_minute_later(server)
    assert pages_read(server) == 2 * one_run


async def test_earlier_messages_are_promised_only_where_they_will_be_read(server, past):
    assert "earlier" not in (await server.moderate("privacy join")).response.content
    await server.moderate("train history")
    assert "your earlier ones in 1 channel" in (await server.ask("privacy join")).response.content


async def test_it_goes_only_as_far_back_as_the_run_did(server, past):
    await server.moderate("train history", limit=120)
    await server.ask("privacy join")
    assert await a_minute_later(server) == sorted(item.content for item in past[-120:])


async def test_where_learning_was_never_on_it_stops_at_the_time_of_the_run(server):
    server.say_unheard("before")
    await server.moderate("train history")
    await server.env.advance_time(1)
    await server.say("after")
    await server.ask("privacy join")
    assert await a_minute_later(server) == ["before"]


@pytest.mark.parametrize("ending", ["never read", "learning off", "forgotten", "cancelled", "left"])
async def test_when_it_does_not_happen(server, past, ending):
    await server.moderate("privacy join")
    await server.moderator.send(server.channel, "other")
    if ending != "never read":
        await server.moderate("train history")
    await server.ask("privacy join")
    match ending:
        case "learning off":
            await server.moderate("learning off")
            await server.moderate("learning on")
        case "forgotten":
            await server.confirm("forget everything")
        case "cancelled":
            await server.env.bot.services.history.cancel(server.scope())
        case "left":
            await server.ask("privacy leave")
    assert set(await a_minute_later(server)) <= {"other"}


async def test_leaving_midway_wins(server, past, monkeypatch):
    await server.moderate("train history")
    await server.ask("privacy join")
    page, privacy = RestReader.page, server.env.bot.services.privacy

    async def then_leave(*arguments):
        posts = await page(*arguments)
        await privacy.leave(Member(server.member.id, "member", server.guild.id))
        return posts

    monkeypatch.setattr(RestReader, "page", then_leave)
    assert await a_minute_later(server) == []


async def test_it_goes_on_from_where_it_was_after_a_failure_and_a_restart(
    server, past, monkeypatch
):
    await server.moderate("train history")
    await server.ask("privacy join")
    page = RestReader.page

    async def only_the_first(reader, scope, place_id, before):
        if before:
            raise UserError("Discord did not answer.")
        return await page(reader, scope, place_id, before)

    with monkeypatch.context() as patch:
        patch.setattr(RestReader, "page", only_the_first)
        assert len(await a_minute_later(server)) == 100
    await server.restart()
    assert len(await a_minute_later(server)) == 250


async def test_a_thread_that_was_started_after_a_limited_run_is_read(server, past):
    await server.moderate("train history", limit=1)
    server.say_unheard("threaded", channel=await server.thread())
    await server.ask("privacy join")
    assert "threaded" in await a_minute_later(server)
