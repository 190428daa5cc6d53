"""A Discord that drops, refuses and comes too late."""

import asyncio

import pytest

from tests.fake_discord import failures
from tests.faults import helpers
from tests.faults.helpers import LEARNED, MEMBER, as_file, lines, totals, totals_of, train, until

pytestmark = pytest.mark.asyncio(loop_scope="package")
CALLBACK, EDIT, DOWNLOAD = "POST .*/callback", "PATCH .*/webhooks/", "GET /attachments/"


async def test_a_resume_applies_what_was_missed_and_nothing_twice(discord, here):
    await helpers.listen(discord, here)
    edited, deleted, _ = [await discord.say(t, here, MEMBER) for t in ("one", "two", "three")]
    await helpers.until_it_holds(discord, here, ["one", "two", "three"])
    logins = discord.gateway.identifies
    async with discord.gateway.down():
        await discord.edit(edited, "one more time", here)
        await discord.delete(deleted, here)
        await discord.say("four", here, MEMBER)
        missed = await discord.slash("train text", channel=here, text="five")
    await missed.reply(LEARNED)
    expected = totals_of(["one more time", "three", "four", "five"])
    assert await totals(discord, here) == expected

    session = discord.gateway.sessions[0]
    posts = [item["d"] for item in session.sent if item["t"] == "MESSAGE_CREATE"][-4:]
    async with discord.gateway.down():
        for post in posts:
            await session.dispatch("MESSAGE_CREATE", post)
    assert await totals(discord, here) == expected
    assert discord.gateway.identifies == logins


async def test_a_large_export_meets_the_deadline_on_a_slow_uplink(discord, here, monkeypatch):
    await helpers.listen(discord, here)
    for text in (texts := [f"{n} {'word ' * 380}" for n in range(100)]):
        await discord.say(text, here, MEMBER)
    await helpers.until_it_holds(discord, here, texts)
    monkeypatch.setattr(discord, "uplink", 100_000 / helpers.PATIENCE)
    export = await discord.slash("privacy export", channel=here, user=MEMBER)
    assert "100" in await export.reply()
    assert export.private


async def test_a_server_with_only_the_commands_stores_nothing(discord, database):
    there = discord.add_commands_only()
    assert "oauth2/authorize" in await discord.ask("train text", channel=there, text="words")
    assert "lighthouse" in await discord.ask("babble", channel=there, corpus="lighthouse")
    removed = f"SELECT removed_at FROM guilds WHERE id = {discord.world.guild_of[there]}"
    await until(lambda: any(database.execute(removed).fetchall()))
    assert await totals(discord, there) == (0, 0, 0)


async def test_a_command_that_is_running_when_the_gateway_drops_is_answered(discord, here):
    download = discord.failures.add(DOWNLOAD, go_on := asyncio.Event())
    training = await discord.slash("train file", channel=here, file=as_file("a", lines("a", 9)))
    await download.has_hit.wait()
    async with discord.gateway.down():
        go_on.set()
        await training.reply(LEARNED)
    assert await totals(discord, here) == totals_of(lines("a", 9))


@pytest.mark.parametrize(
    "error", [failures.RATE_LIMITED, failures.SERVER_ERROR], ids=["429", "500"]
)
async def test_a_request_is_tried_again_and_its_work_is_done_once(discord, here, elsewhere, error):
    failure = discord.failures.add(EDIT, error, containing="Learned")
    training = await discord.slash("train text", channel=here, text="only once")
    await failure.has_hit.wait()
    assert "bystander" in await discord.ask("babble", channel=elsewhere)
    await training.reply(LEARNED)
    assert await totals(discord, here) == totals_of(["only once"])


async def test_history_waits_out_a_429_and_goes_on_after_a_503(discord, here):
    await discord.ask("privacy join", channel=here, user=MEMBER)
    for text in (texts := lines("old", 250)):
        discord.world.write(here, MEMBER, {"content": text})
    page = f"GET .*/{here}/messages$"
    discord.failures.add(page, failures.RATE_LIMITED)
    discord.failures.add(page, failures.UNAVAILABLE)
    assert "did not answer" in await discord.ask("train history", "I had to stop", channel=here)
    await discord.ask("train history", "Finished", channel=here)
    assert await totals(discord, here) == totals_of(texts)


async def test_training_outlives_its_token(discord, here):
    download = discord.failures.add(DOWNLOAD, go_on := asyncio.Event())
    training = await discord.slash("train file", channel=here, file=as_file("a", lines("a", 9)))
    await download.has_hit.wait()
    training.has_expired = True
    go_on.set()
    await helpers.until_it_holds(discord, here, lines("a", 9))


async def test_an_expired_command_costs_one_line_in_the_log(discord, bot, elsewhere):
    start = len(bot.output)
    async with discord.gateway.down():
        (await discord.slash("babble", channel=elsewhere)).has_expired = True
    await until(lambda: "The answer to babble came too late" in bot.output[start:])
    assert "Answering babble failed" not in bot.output[start:]


async def test_a_click_that_expires_forgets_nothing_and_can_be_made_again(discord, bot, here):
    await train(discord, here, "a", texts := lines("a", 9))
    asked, start = await helpers.question(discord, "everything", here), len(bot.output)
    discord.failures.add(CALLBACK, failures.UNKNOWN_INTERACTION, containing="Forgetting")
    await discord.click(asked, "Forget")
    await until(lambda: "a button came too late" in bot.output[start:])
    assert await totals(discord, here) == totals_of(texts)
    await (await discord.click(asked, "Forget")).reply("Forgot 9 documents")


@pytest.mark.parametrize(
    "error", [failures.NOT_FOUND, failures.UNAVAILABLE, failures.CUT_OFF], ids=["404", "503", "cut"]
)
async def test_a_failed_download_learns_nothing(discord, here, error):
    discord.failures.add(DOWNLOAD, error)
    await discord.ask("train file", "could not download a.", channel=here, file=("a", b"a b"))
    assert await totals(discord, here) == (0, 0, 0)


async def test_automod_is_named_whether_the_answer_was_quick_or_deferred(discord, elsewhere):
    discord.failures.add(f"{CALLBACK}|{EDIT}", failures.AUTOMOD, times=2, containing="bystander")
    assert "AutoMod blocked" in await discord.ask("babble", channel=elsewhere)
    discord.failures.add(DOWNLOAD, go_on := asyncio.Event())
    slow = await discord.slash("babble", file=as_file("a", lines("bystander", 9)))
    await until(lambda: slow.acknowledged_after)
    go_on.set()
    await slow.reply("AutoMod blocked")


async def test_a_blocked_answer_to_a_mention_is_dropped(discord, elsewhere):
    blocked = discord.failures.add("POST .*/messages$", failures.AUTOMOD)
    await discord.say("<@1000> hello", elsewhere)
    await blocked.has_hit.wait()
    await discord.say("<@1000> hello again", elsewhere)
    await until(discord.posts[elsewhere].qsize)
    assert "bystander" in discord.posts[elsewhere].get_nowait()
