import asyncio
import re
from contextlib import closing

import sqlcipher3

#: No test here is about speed, so a loaded machine gets as long as it needs.
PATIENCE = 60
MEMBER = 400_000_000_000_000_000
LEARNED, FORGOT = " different)", ("Forgot", "Done.")


def lines(name, total):
    """Every line has a word of its own, so that a model's totals tell which lines it holds."""
    return [f"{name} says {name}x{n} {name}group{n % 3}" for n in range(total)]


def as_file(name, texts):
    return name, "\n".join(texts).encode()


def totals_of(texts):
    words = " ".join(texts).split()
    return len(texts), len(words), len(set(words))


async def totals(discord, channel):
    """The documents, tokens and different tokens in a channel's model."""
    status = await discord.ask("train status", channel=channel)
    if found := re.search(r"(\S+) documents?, with (\S+) tokens? \((\S+) different", status):
        return tuple(int(number.replace(",", "")) for number in found.groups())
    assert status.startswith(("I haven't learned", "This channel's sources")), status
    return 0, 0, 0


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (await found if asyncio.iscoroutine(found := condition()) else found):
            await asyncio.sleep(0.005)


async def until_it_holds(discord, channel, texts):
    async def does():
        return await totals(discord, channel) == totals_of(texts)

    await until(does)


async def train(discord, channel, name, texts):
    await discord.ask("train file", LEARNED, channel=channel, file=as_file(name, texts))


async def question(discord, command, channel, **options):
    """Send a /forget, and wait until it asks to be confirmed."""
    asked = await discord.slash(f"forget {command}", channel=channel, **options)
    await asked.reply("Forget ")
    return asked


async def forget(discord, command, channel, **options):
    click = await discord.click(await question(discord, command, channel, **options), "Forget")
    return await click.reply(FORGOT)


async def listen(discord, channel):
    """Have the bot learn what MEMBER says in a channel."""

    async def is_on():
        return "\nOn" in await discord.ask("train status", channel=channel)

    await discord.ask("privacy join", "You are in", channel=channel, user=MEMBER)
    await discord.ask("learning on", channel=channel)
    await until(is_on)


def connect(folder, key=None, mode="rw"):
    path = f"{(folder / 'smarg.db').as_uri()}?mode={mode}"
    database = sqlcipher3.connect(path, uri=True, isolation_level=None, timeout=PATIENCE)
    if key:
        database.execute(f"PRAGMA key = '{key}'")
    return closing(database)
