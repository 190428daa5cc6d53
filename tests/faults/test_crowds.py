"""Moderators who act at once, and members who ask too much."""

import asyncio
import math
from types import SimpleNamespace

import pytest

from tests.bot.helpers import exported
from tests.faults import helpers
from tests.faults.helpers import FORGOT, LEARNED, MEMBER, as_file, lines, totals, totals_of, train

pytestmark = pytest.mark.asyncio(loop_scope="package")
DOWNLOAD = "GET /attachments/"


def chat_of(total):
    people = [SimpleNamespace(id=MEMBER + n, name=f"person{n}") for n in (1, 2)]
    texts = enumerate(lines("someone", total))
    return "chat.json", exported(*((MEMBER + n, people[n % 2], text) for n, text in texts))


@pytest.mark.parametrize("stage", ["Reading", "stored"])
async def test_forgetting_reaches_a_file_that_is_being_learned(discord, database, here, stage):
    old, new = lines("old", 3000), lines("new", 30_000)
    await train(discord, here, "old", old)
    questions = [
        await helpers.question(discord, "source", here, name="old"),
        await helpers.question(discord, "phrase", here, phrase="newgroup0"),
    ]
    training = await discord.slash("train file", channel=here, file=as_file("new", new))
    await training.reply("Reading")
    if stage == "stored":
        own = "SELECT 1 FROM sources WHERE channel_id = ? AND name = 'new'"
        await helpers.until(lambda: database.execute(own, [here]).fetchall())
    for click in [await discord.click(asked, "Forget") for asked in questions]:
        await click.reply(FORGOT)
    await training.reply(LEARNED)
    assert await totals(discord, here) == totals_of([t for t in new if "newgroup0" not in t])


async def test_the_same_thing_asked_twice_at_once_is_done_once(discord, here):
    file = as_file("twin", texts := lines("twin", 3000))
    ends = (LEARNED, "already learned")
    twins = [discord.ask("train file", ends, channel=here, file=file) for _ in range(2)]
    assert sorted(LEARNED in answer for answer in await asyncio.gather(*twins)) == [False, True]
    assert await totals(discord, here) == totals_of(texts)

    questions = [await helpers.question(discord, "everything", here) for _ in range(2)]
    clicks = await asyncio.gather(*(discord.click(asked, "Forget") for asked in questions))
    none, all_of_it = sorted([await click.reply(FORGOT) for click in clicks])
    assert "I held none" in none
    assert "Forgot 3,000" in all_of_it
    assert await totals(discord, here) == (0, 0, 0)


async def test_a_flood_from_one_member_is_refused_and_others_are_answered(discord, elsewhere):
    file = as_file("a", lines("a", 50))
    held_up = discord.failures.add(DOWNLOAD, go_on := asyncio.Event(), times=1)
    try:
        flood = [await discord.slash("perplexity", user=MEMBER, file=file) for _ in range(40)]
        for refused in flood[3:]:
            assert "still working on 3" in await refused.reply()
            assert refused.private
        await helpers.until(lambda: held_up.hits == 1)
        assert "bystander" in await discord.ask("babble", channel=elsewhere)
        assert "erplexity" in await discord.ask("perplexity", file=file)
    finally:
        go_on.set()
    for running in flood[:3]:
        assert "erplexity" in await running.reply()
    assert "erplexity" in await discord.ask("perplexity", user=MEMBER, file=file)


async def test_only_a_few_files_are_in_memory_however_many_members_ask(
    discord, channels, elsewhere
):
    held_up = discord.failures.add(DOWNLOAD, go_on := asyncio.Event(), times=math.inf)
    commands = {"babble": {}, "perplexity": {}, "whowrote": {"text": "A says"}, "train file": {}}
    try:
        crowd = [
            await discord.slash(name, channel=channels[0], file=chat_of(40), **options)
            for name, options in commands.items()
            for _ in range(3)
        ]
        await helpers.until(lambda: all(asked.acknowledged_after for asked in crowd))
        await helpers.until(lambda: held_up.hits >= 4)
        assert "bystander" in await discord.ask("babble", channel=elsewhere)
        assert held_up.hits == 4  # two for questions, and two for training
        _, (abroad,) = await discord.add_server()
        assert "seed" in await discord.ask("babble", channel=abroad, corpus="lighthouse")
    finally:
        go_on.set()
    for asked in crowd:
        await asked.reply(("seed", "erplexity", "%", "Learn this chat?"))


async def test_unconfirmed_uploads_give_way_starting_with_whoever_holds_most(discord, here):
    async def upload(chat, user):
        asked = await discord.slash("train file", here, user, file=chat)
        await asked.reply("Learn this chat?")
        return asked

    modest = await upload(chat_of(10), None)
    large = chat_of(22_000)  # of which two fit in half of the bot's 32 MB
    first, second, _ = [await upload(large, MEMBER) for _ in range(3)]
    assert (await first.reply()).startswith("Nothing was learned. Too many files")
    await (await discord.click(second, "Cancel")).reply("Nothing was learned.")
    assert "10 messages" in await (await discord.click(modest, "Learn it")).reply(LEARNED)
