"""The real, encrypted process under load, against the loopback fake.

Usage: python -m benchmarks.load CORPORA [large] [many] [fair] [pooled] [fresh]

A time runs from sending a command to its answer. Event-loop lag is the round trip of a WebSocket
ping, and so includes the fake's own.
"""

import asyncio
import gc
import gzip
import json
import os
import sys
import time
from collections import Counter
from contextlib import asynccontextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks import growing
from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord

LARGE, CHANNELS, RATE, SECONDS = 3_000_000, 1000, 1000, 90
POOLED_CHANNELS, POOLED_MESSAGES, POOLED_RATE = 50, 20_000, 50
SETTINGS = {"SMARG_CHANNEL_LEARNING": "true", "SMARG_MAX_FILE_MB": "1000"}
TEXT = "how do I install the driver for my card"
EVERYDAY = [
    ("babble", {}),
    ("whowrote", {"text": TEXT}),
    ("babble", {"about": "the"}),
    ("help", {}),
]
BUSY_MESSAGES = 200_000


def row(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def spread(seconds):
    median, tail, most = 1000 * np.percentile(seconds, [50, 99, 100])
    return f"median {median:,.1f} ms, p99 {tail:,.0f} ms, most {most:,.0f} ms, of {len(seconds):,}"


def megabytes(bot):
    return psutil.Process(bot.process.pid).memory_info().rss / 1e6


async def timed(discord, name, **options):
    exchange = await discord.slash(name, **options)
    assert "went wrong on my side" not in await exchange.reply(seconds=300)
    return time.perf_counter() - exchange.sent_at, exchange


@asynccontextmanager
async def background(discord, bot, commands, channels):
    """Send 20 commands a second to these channels for the length of the block, and report."""
    asked, lags, memory = [], [], []

    async def ask():
        for (name, options), channel in zip(cycle(commands), cycle(channels)):
            asked.append(asyncio.create_task(timed(discord, name, channel=channel, **options)))
            memory.append(megabytes(bot))
            await asyncio.sleep(0.05)

    async def ping():
        session = discord.gateway.sessions[0]
        while True:
            start = time.perf_counter()
            await session.socket.ping()
            await session.pongs.get()
            lags.append(time.perf_counter() - start)
            await asyncio.sleep(0.02)

    tasks = [asyncio.create_task(work()) for work in (ask, ping)]
    yield memory
    for task in tasks:
        task.cancel()
    seconds, exchanges = zip(*await asyncio.gather(*asked), strict=True)
    row("Commands meanwhile", spread(seconds))
    row("Missed deadlines", sum(exchange.acknowledged_after is None for exchange in exchanges))
    row("Event-loop lag", spread(lags))


async def listening(discord, channels):
    await discord.ask("settings", channel=channels[0], consent="everyone")
    for channel in channels:
        await discord.ask("learning on", channel=channel)


async def large(chat, folder):
    messages = list(growing.grown(chat, LARGE))
    tenth, whole = (
        growing.distinct([text for _, text in messages[:n]]) for n in (LARGE // 10, LARGE)
    )
    row("Different words, at a tenth and in all", f"{tenth[0]:,} and {whole[0]:,}")
    row("Different trigrams", f"{tenth[1]:,} and {whole[1]:,}")
    data, fresh = (
        growing.as_export(messages),
        [text for _, text in growing.grown(chat, 300, seed=1)],
    )
    del messages
    gc.freeze()
    async with FakeDiscord() as discord:
        async with started(discord, folder, **SETTINGS) as bot:
            await discord.ask("train library", "Learned", name="lighthouse")
            await listening(discord, [2])
            for name, options in EVERYDAY:
                await timed(discord, name, **options)
            async with background(discord, bot, EVERYDAY, [1]) as memory:
                asked = await discord.slash("train file", channel=2, file=("chat.jsonl", data))
                await asked.reply("Learn this chat?", 600)
                await (await discord.click(asked, "Learn it")).reply("Learned", 600)
                seconds = time.perf_counter() - asked.sent_at
                row(f"Importing {LARGE:,} messages, {len(data) / 1e6:.0f} MB", f"{seconds:.0f} s")
            row("Memory at its peak", f"{max(memory):,.0f} MB")
            await asyncio.sleep(3)
            row("Memory just after", f"{megabytes(bot):,.0f} MB")
            await bot.stop()
        row("Database", f"{Path(folder, 'smarg.db').stat().st_size / 1e6:,.0f} MB")
        async with started(discord, folder, **SETTINGS) as bot:
            await churn(discord, bot, fresh)


async def churn(discord, bot, texts):
    random = Random(0)
    for name, options in (("babble", {}), ("perplexity", {"text": TEXT})):
        row(
            f"First /{name} after a restart",
            f"{(await timed(discord, name, channel=2, **options))[0]:.1f} s",
        )
        seconds = []
        for text in texts[:150]:
            await discord.say(text, 2)
            seconds.append((await timed(discord, name, channel=2, **options))[0])
            doomed = growing.FIRST_ID + random.randrange(LARGE)
            discord.world.messages[2][doomed] = {}
            await discord.delete(doomed, 2)
            seconds.append((await timed(discord, name, channel=2, **options))[0])
        row(f"/{name} after a new message or a delete", spread(seconds))
    row("Memory then", f"{megabytes(bot):,.0f} MB")


async def many(chat, folder):
    """Each channel starts with 2,000 messages, so that their models overfill the budget."""
    texts = (f"so {text}" for _, text in growing.grown(chat, 2000 * CHANNELS + 2 * RATE * SECONDS))
    async with FakeDiscord() as discord:
        servers = [(await discord.add_server(10))[1] for _ in range(CHANNELS // 10)]
        channels = [channel for server in servers for channel in server]
        async with started(discord, folder, **SETTINGS) as bot:
            row("Memory at the start", f"{megabytes(bot):,.0f} MB")
            for server in servers:
                await listening(discord, server)
            for channel in channels:
                past = ("past.txt", "\n".join(islice(texts, 2000)).encode())
                await discord.ask("train file", "Learned", channel=channel, file=past)
            # Plain words, since a message with nothing to learn would look dropped.
            posts = [text for text in islice(texts, 2 * RATE * SECONDS) if "@" not in text]
            gc.freeze()
            async with background(discord, bot, EVERYDAY[:1], channels) as memory:
                process = psutil.Process(bot.process.pid)
                process.cpu_percent()
                rate = await flood(discord, channels, posts[: RATE * SECONDS])
                row(f"Messages a second, in {CHANNELS:,} channels", f"{rate:,.0f}")
                row("Processor", f"{process.cpu_percent():.0f}% of one core")
            thirds = (f"{np.mean(part):,.0f}" for part in np.array_split(memory, 3))
            row("Memory in each third of the run", f"{', '.join(thirds)} MB")
            reports = [await discord.ask("train status", "sources", channel=n) for n in channels]
            whole = f"**channel messages**: {RATE * SECONDS // CHANNELS} documents"
            row("Channels that lack a message", sum(whole not in report for report in reports))


async def flood(discord, channels, texts, rate=RATE, *, keep=False):
    """Unless it must `keep` them, the fake drops the messages, and catching up finds them gone."""
    start, users = time.perf_counter(), range(growing.FIRST_USER, growing.FIRST_USER + 4999)
    for number, (text, channel, user) in enumerate(zip(texts, cycle(channels), cycle(users))):
        await discord.say(text, channel, user)
        if not keep:
            discord.world.messages[channel].clear()
        if number % max(1, rate // 100) == 0:
            await asyncio.sleep(start + number / rate - time.perf_counter())
    return len(texts) / (time.perf_counter() - start)


def costliest(export):
    """The slowest or largest form of each command that any member can use."""
    chars, words = {"tokens": "chars", "order": 8}, {"order": 5}
    file, lines = ("chat.jsonl.gz", export), ("lines.gz", gzip.compress(b"a\n" * 4_000_000))
    return [
        ("lab tune", chars),
        ("babble", {"file": lines}),
        ("babble", {"style": "invented", "words": 250, **words}),
        ("lab compare", words),
        ("perplexity", {"smoothing": "mixture", **words}),
        ("whowrote", {"text": TEXT, "method": "perplexity"}),
        ("perplexity", {"text": " ".join([TEXT] * 100)}),
        ("lab tune", {"file": file, **words}),
        ("babble", {"style": "textbook", "words": 250, **chars}),
        ("lab authors", {}),
        ("lab entropy", {"stem": 3, "other_file": file, **words}),
        ("babble", {"smoothing": "good-turing", "words": 250, "lowercase": True, **words}),
        ("lab reverse", {"text": " ".join([TEXT] * 12)}),
        ("lab compare", chars),
        ("whowrote", {"text": TEXT, "file": file}),
        ("babble", {"words": 250, **chars}),
        ("lab compare", {"corpus": "lighthouse", **chars}),
        ("lab tune", {"classroom": True, **chars}),
        *(("perplexity", {"stem": stem, **words}) for stem in (4, 5, 6)),
    ]


async def fair(chat, folder):
    """One server repeats every costly command until all have been answered. Another babbles."""
    export = gzip.compress(growing.as_export(islice(growing.grown(chat, 130_000), 130_000)), 1)
    rows = ({"author": item.author, "text": item.text} for item in chat[-BUSY_MESSAGES:])
    past, commands, answered = "\n".join(map(json.dumps, rows)), costliest(export), Counter()
    all_answered = asyncio.Event()

    async def repeat(number, name, options):
        while True:
            # Each time as a new member, so that no member's own limits help.
            await timed(discord, name, channel=channel, **options)
            answered[number] += 1
            if len(answered) == len(commands):
                all_answered.set()
            await asyncio.sleep(0.1)

    async with FakeDiscord() as discord:
        _, (channel,) = await discord.add_server()
        async with started(discord, folder) as bot:
            await discord.ask("train library", "Learned", name="lighthouse")
            asked = await discord.slash("train file", channel, file=("past.jsonl", past.encode()))
            await asked.reply("Learned", 600)
            await timed(discord, "babble")
            gc.freeze()
            start = time.perf_counter()
            async with background(discord, bot, EVERYDAY[:1], [1]) as memory:
                async with asyncio.TaskGroup() as group:
                    loops = [group.create_task(repeat(n, *item)) for n, item in enumerate(commands)]
                    await all_answered.wait()
                    for loop in loops:
                        loop.cancel()
                seconds = time.perf_counter() - start
            row("Costly commands answered", f"{answered.total():,} in {seconds:.0f} s")
            row("Memory at its peak", f"{max(memory):,.0f} MB")
            row("Load average", f"{os.getloadavg()[0]:.1f}")
            assert "Traceback" not in bot.output


async def pooled(chat, folder):
    """An empty channel draws on 50 others, in all of which messages keep arriving."""
    total = POOLED_CHANNELS * POOLED_MESSAGES + POOLED_RATE * 2 * 30
    messages = iter(list(growing.grown(chat, total)))
    async with FakeDiscord() as discord:
        _, (quiet, *channels) = await discord.add_server(POOLED_CHANNELS + 1)
        async with started(discord, folder, **SETTINGS) as bot:
            for channel in channels:
                data = growing.as_export(islice(messages, POOLED_MESSAGES))
                asked = await discord.slash("train file", channel, file=("chat.jsonl", data))
                await asked.reply("Learn this chat?", 600)
                await (await discord.click(asked, "Learn it")).reply("Learned", 600)
            await listening(discord, channels)
            await bot.stop()
        texts = [f"so {text}" for _, text in messages if "@" not in text][: POOLED_RATE * 30]
        gc.freeze()
        for snapshot in ("with no snapshot", "after a restart"):
            async with started(discord, folder, **SETTINGS) as bot:
                seconds, exchange = await timed(discord, "babble", channel=quiet)
                assert f"drawn from {POOLED_CHANNELS} channels" in exchange.told[-1]
                row(f"First pooled /babble {snapshot}", f"{seconds:.1f} s")
                if snapshot == "after a restart":
                    async with background(discord, bot, EVERYDAY[:1], [quiet]) as memory:
                        await flood(discord, channels, texts, POOLED_RATE, keep=True)
                    row("Memory at its peak", f"{max(memory):,.0f} MB")
                await bot.stop()


async def fresh(_, folder):
    for which in ("first", "second"):
        start = time.perf_counter()
        async with FakeDiscord() as discord, started(discord, folder, NUMBA_CACHE_DIR=folder):
            row(f"The {which} start after an install", f"{time.perf_counter() - start:.1f} s")
            seconds, _ = await timed(discord, "perplexity", text=TEXT, corpus="lighthouse")
            row("Its first command, with a chart", f"{1000 * seconds:.0f} ms")


def main(corpora, *only):
    chat = growing.real_chat(corpora)
    print("| Measure | Result |\n|---|---|")
    for scenario in (large, many, fair, pooled, fresh):
        if scenario.__name__ in only or not only:
            with TemporaryDirectory() as folder:
                try:
                    asyncio.run(scenario(chat, folder))
                except Exception:
                    print(Path(folder, "bot.log").read_text()[-5000:], file=sys.stderr)
                    raise


if __name__ == "__main__":
    main(*sys.argv[1:])
