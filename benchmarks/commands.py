"""Each command's latency through Discord, at three sizes.

Usage: python -m benchmarks.commands CORPORA

The bot is the real, encrypted process against the loopback fake.
"""

import asyncio
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.importing import train
from benchmarks.load import timed
from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord

TEXT = {"text": "does anyone know how to get the sound working again?"}
COMMANDS = [
    ("babble", {}),
    ("babble", {"about": "sound"}),
    ("perplexity", TEXT),
    ("perplexity", {}),
    ("whowrote", TEXT),
    ("quiz", {}),
    ("quiz", {"game": "Human or bot?"}),
    ("quiz", {"game": "Daily round"}),
    ("leaderboard", {}),
    ("dialogue", {}),
    ("dialogue", {"about": "sound", "turns": 8}),
    ("stats", {}),
    ("stats", {"of": "channel"}),
    ("soda", {"said": "pop"}),
    ("lab tune", {}),
    ("lab compare", {}),
    ("lab entropy", {}),
    ("lab reverse", TEXT),
    ("lab next", {"text": "how do"}),
    ("lab authors", {}),
    ("train status", {}),
    ("forget phrase", {"phrase": "sound"}),
    ("privacy status", {}),
]
MOST_RUNS, FEWEST_RUNS, SECONDS = 200, 3, 2


async def measure(discord, name, **options):
    """Return the first run's milliseconds, then the median and p99 of the rest."""
    first, seconds = (await timed(discord, name, **options))[0], []
    end = time.perf_counter() + SECONDS
    while len(seconds) < FEWEST_RUNS or (len(seconds) < MOST_RUNS and time.perf_counter() < end):
        seconds.append((await timed(discord, name, **options))[0])
    return " / ".join(f"{1000 * each:,.0f}" for each in (first, *np.percentile(seconds, [50, 99])))


def row(label, cells):
    print(f"| {label} |", *(f"{cell} |" for cell in cells), flush=True)


async def run(paths, folder):
    channels = range(2, 2 + len(paths))
    async with FakeDiscord() as discord:
        async with started(discord, folder) as bot:
            seconds = [await train(discord, p.read_bytes(), n) for n, p in enumerate(paths, 2)]
            row("`/train file`", (f"{1000 * each:,.0f}" for each in seconds))
            for name, options in COMMANDS:
                cells = [await measure(discord, name, channel=n, **options) for n in channels]
                row(f"`{' '.join([f'/{name}', *options])}`", cells)
            await bot.stop()
        async with started(discord, folder):
            cold = [(await timed(discord, "babble", channel=n))[0] for n in channels]
            row("`/babble` after a restart", (f"{1000 * each:,.0f}" for each in cold))


def main(corpora):
    paths = [
        Path(__file__).parents[1] / "data/corpora/lighthouse.jsonl",
        *(Path(corpora, f"chat/{room}.jsonl.gz") for room in ("fcc_python", "ubuntu")),
    ]
    row("Milliseconds: first / median / p99", (path.name.split(".")[0] for path in paths))
    print("|---" * (1 + len(paths)) + "|")
    with TemporaryDirectory() as folder:
        asyncio.run(run(paths, folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
