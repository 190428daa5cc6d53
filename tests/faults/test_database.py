"""A full disk, and a database that another process has locked."""

import asyncio
import resource
from contextlib import contextmanager

import pytest

from tests.faults import helpers
from tests.faults.helpers import MEMBER, as_file, lines, totals, totals_of, train

pytestmark = pytest.mark.asyncio(loop_scope="package")
FULL, LOCKED = "My disk is full", "has my database locked"


@pytest.fixture
def full_disk(bot, database):
    """Lets no file of the bot's grow past a size. Its database's log starts empty."""
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux")

    @contextmanager
    def limited(size=0):
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        usual = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (size, usual[1]))
        try:
            yield
        finally:
            resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, usual)

    return limited


def stored(database, word):
    """How many documents have this word, whether or not they count."""
    return database.execute(
        "SELECT count(*) FROM documents WHERE instr(text, ?)", [word]
    ).fetchall()[0][0]


async def test_training_that_fills_the_disk_is_taken_back(
    discord, full_disk, database, here, elsewhere
):
    kept, large = lines("kept", 50), lines("overflow", 40_000)
    await train(discord, here, "kept", kept)
    with full_disk(2_000_000):
        await discord.ask("train file", FULL, channel=here, file=as_file("large", large))
        assert await totals(discord, here) == totals_of(kept)
        assert "bystander" in await discord.ask("babble", channel=elsewhere)
        assert 0 < stored(database, "overflow") < len(large)
    assert "and erased" in await helpers.forget(discord, "everything", here)
    assert stored(database, "overflow") == 0
    await train(discord, here, "large", large)
    assert await totals(discord, here) == totals_of(large)


async def test_a_full_disk_acknowledges_nothing_and_loses_nothing(discord, full_disk, here):
    await train(discord, here, "kept", kept := lines("kept", 50))
    asked = await helpers.question(discord, "everything", here)
    with full_disk():
        await (await discord.click(asked, "Forget")).reply(FULL)
        assert FULL in await discord.ask("privacy leave", channel=here)
    assert await totals(discord, here) == totals_of(kept)


async def test_forgetting_with_no_room_to_erase_says_so(discord, full_disk, here):
    await train(discord, here, "doomed", lines("doomed", 10_000))
    with full_disk(100_000):
        answer = await helpers.forget(discord, "everything", here)
        assert answer.startswith("Forgot 10,000 documents. I could not erase")
        assert await totals(discord, here) == (0, 0, 0)


async def test_messages_wait_for_room_and_a_deleted_one_is_never_used(discord, full_disk, here):
    await helpers.listen(discord, here)
    secret = await discord.say("a secret", here, MEMBER)
    await helpers.until_it_holds(discord, here, ["a secret"])
    with full_disk():
        await discord.say("no room", here, MEMBER)
        assert "a secret" in await discord.ask("babble", channel=here)
        await discord.delete(secret, here)
        assert FULL in await discord.ask("babble", channel=here)
    await discord.say("room again", here, MEMBER)
    await helpers.until_it_holds(discord, here, ["no room", "room again"])


async def test_a_channel_deleted_meanwhile_is_erased_later(
    discord, full_disk, database, here, elsewhere
):
    await train(discord, here, "orphan", lines("orphan", 50))
    with full_disk():
        await discord.delete_channel(here)
        await discord.gateway.catch_up(discord.world.guild_of[elsewhere])
        assert FULL in await discord.ask("privacy join", channel=elsewhere)
        assert stored(database, "orphan") == 50
    await helpers.forget(discord, "everything", elsewhere)  # sooner than housekeeping would
    await helpers.until(lambda: not stored(database, "orphan"))


async def test_history_stops_at_a_full_disk_and_goes_on_later(discord, full_disk, here):
    await discord.ask("privacy join", channel=here, user=MEMBER)
    for text in (texts := lines("old", 150)):
        discord.world.write(here, MEMBER, {"content": text})
    held_up = discord.failures.add(f"GET .*/{here}/messages$", go_on := asyncio.Event())
    reading = await discord.slash("train history", channel=here)
    await held_up.has_hit.wait()
    with full_disk():
        go_on.set()
        assert "I had to stop" in await reading.reply(FULL)
    await discord.ask("train history", "Finished", channel=here)
    assert await totals(discord, here) == totals_of(texts)


async def test_a_locked_database_is_named_and_still_answers(discord, database, here, elsewhere):
    await helpers.listen(discord, here)
    database.execute("BEGIN IMMEDIATE")
    try:
        training = await discord.slash("train text", channel=here, text="never learned")
        await helpers.until(lambda: training.acknowledged_after)
        assert "bystander" in await discord.ask("babble", channel=elsewhere)
        for text in (texts := lines("live", 10)):
            await discord.say(text, here, MEMBER)
            await discord.say(text, elsewhere, MEMBER)
        assert "bystander" in await discord.ask("babble", channel=elsewhere)
        await training.reply(LOCKED)
    finally:
        database.execute("ROLLBACK")
    await discord.say("unlocked", here, MEMBER)
    await helpers.until_it_holds(discord, here, [*texts, "unlocked"])
