"""kill -9 at random moments. For more: pytest tests/faults/test_kills.py --rounds 100 -s"""

import asyncio
import re
from collections import Counter
from itertools import chain, count, cycle
from random import Random

from tests.bot.helpers import on_disk
from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord
from tests.faults import helpers
from tests.faults.helpers import MEMBER, PATIENCE, totals_of

# How the database shows that each kind of work is under way.
MOMENTS = {
    "training": """SELECT 1 FROM sources WHERE state = 'loading'
                   AND EXISTS (SELECT 1 FROM documents WHERE source_id = sources.id)""",
    "forgetting a phrase": "SELECT 1 FROM tombstones WHERE NOT swept",
    "erasing a source": "SELECT 1 FROM sources WHERE state = 'stale'",
    "writing a snapshot": "SELECT 1 FROM snapshots WHERE state = 'loading'",
}
# With so little memory, every change of channel evicts a model and writes its snapshot.
SETTINGS = {"SMARG_DATABASE_KEY": "off", "SMARG_CHANNEL_LEARNING": "1", "SMARG_MEMORY_MB": "1"}


class Moderator:
    """Trains and forgets in one channel, and knows what it may hold after a kill."""

    def __init__(self, discord, channel, random):
        self.discord, self.channel, self.random = discord, channel, random
        self.names = (f"c{channel}f{n}z" for n in count())
        #: By source: what has been acknowledged, and what the running command would make of it.
        self.held = self.hoped = {}
        self.erased = []

    async def work(self):
        while True:
            if len(self.held) < self.random.randint(1, 3):
                await self._train(next(self.names))
            else:
                await self._forget(self.random.choice(list(self.held)))
            self.held = self.hoped

    async def check(self):
        outcomes = {totals_of([*chain(*held.values())]): held for held in (self.held, self.hoped)}
        found = await helpers.totals(self.discord, self.channel)
        assert found in list(outcomes)
        self.held = self.hoped = outcomes[found]
        status = await self.discord.ask("train status", channel=self.channel)
        listed = dict(re.findall(r"\*\*(\w+)\*\*: (\S+) document", status))
        assert listed == {name: f"{len(texts):,}" for name, texts in self.held.items()}

    async def _train(self, name):
        self.hoped = self.held | {name: helpers.lines(name, self.random.randint(100, 9000))}
        await helpers.train(self.discord, self.channel, name, self.hoped[name])

    async def _forget(self, name):
        word = self.random.choice([name, self.held[name][0].split()[-1]])
        left = self.held | {name: [text for text in self.held[name] if word not in text]}
        how, options = ("source", {"name": name}) if word == name else ("phrase", {"phrase": word})
        asked = await helpers.question(self.discord, how, self.channel, **options)
        self.hoped = {source: texts for source, texts in left.items() if texts}
        if "and erased" in await (await self.discord.click(asked, "Forget")).reply("Forgot"):
            self.erased.append(word)


class Talker:
    """Posts, edits and deletes. Discord's own history is what the model must come to hold."""

    def __init__(self, discord, channel, random):
        self.discord, self.channel, self.random = discord, channel, random
        self.messages = discord.world.messages[channel]
        self.words = (f"word{n}" for n in count())

    async def work(self):
        # Fewer than a page, which is as far back as a start looks for edits and deletes.
        for _ in range(60):
            recent, roll = list(self.messages)[-20:], self.random.random()
            if roll < 0.6 or not recent:
                await self.discord.say(f"hello {next(self.words)}", self.channel, MEMBER)
            elif roll < 0.8:
                chosen = self.random.choice(recent)
                longer = f"{self.messages[chosen]['content']} {next(self.words)}"
                await self.discord.edit(chosen, longer, self.channel)
            else:
                await self.discord.delete(self.random.choice(recent), self.channel)
            await asyncio.sleep(self.random.uniform(0, 0.05))

    async def check(self):
        texts = [message["content"] for message in self.messages.values()]
        await helpers.until_it_holds(self.discord, self.channel, texts)


def words_on_disk():
    """The names of sources, and the phrases in them that a moderator may forget."""
    found = set(re.findall(rb"(c\df\d+z)(group\d)?", on_disk()))
    return {word.decode() for name, group in found for word in (name, name + group)}


async def kill_during(moment, bot, members, folder, random):
    """Return the kinds of work that were cut short."""
    with helpers.connect(folder, mode="ro") as database:
        assert not database.execute(MOMENTS["forgetting a phrase"]).fetchall()
        async with asyncio.TaskGroup() as group, asyncio.timeout(PATIENCE):
            tasks = [group.create_task(member.work()) for member in members]
            await asyncio.sleep(random.uniform(0, 0.8))
            while not database.execute(MOMENTS[moment]).fetchall():
                await asyncio.sleep(0.001)
            await asyncio.sleep(random.choice([0, random.expovariate(100)]))
            bot.process.kill()
            await bot.wait()
            for task in tasks:
                task.cancel()
        return [name for name, sign in MOMENTS.items() if database.execute(sign).fetchall()]


async def test_a_kill_loses_nothing_restores_nothing_and_leaves_nothing_half_done(
    tmp_path, request
):
    rounds, seed = map(request.config.getoption, ("rounds", "kill_seed"))
    random, cut_short = Random(seed), Counter()
    async with FakeDiscord(deadline=PATIENCE) as discord:
        moderators = [Moderator(discord, channel, Random(random.random())) for channel in (2, 3)]
        members = [*moderators, Talker(discord, 1, Random(random.random()))]
        for number, moment in zip(range(rounds + 1), cycle(MOMENTS)):
            async with started(discord, tmp_path, **SETTINGS) as bot:
                if not number:
                    await helpers.listen(discord, 1)
                for member in members:
                    await member.check()
                if number < rounds:
                    cut_short.update(await kill_during(moment, bot, members, tmp_path, random))
                assert "ERROR" not in bot.output
            stored = words_on_disk()
            assert not [word for one in moderators for word in one.erased if word in stored]
    with helpers.connect(tmp_path) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    print(f"\n{rounds} kills cut short {dict(cut_short)}")
