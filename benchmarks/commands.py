"""Each command's latency through Discord, at three sizes.

Usage: python -m benchmarks.commands CORPORA [COMMAND...]

The bot is the real, encrypted process against the loopback fake.
"""

import asyncio
import gzip
import json
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.importing import train
from benchmarks.load import timed
from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord

TEXT = {"text": "does anyone know how to get the sound working again?"}
#: The most active author, as a member.
REGULAR = 10**17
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
    ("stats", {"user": REGULAR}),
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
ROUNDS = 40


async def measure(discord, name, **options):
    """Return the first run's milliseconds, then the median and p99 of the rest."""
    first, seconds = (await timed(discord, name, **options))[0], []
    end = time.perf_counter() + SECONDS
    while len(seconds) < FEWEST_RUNS or (len(seconds) < MOST_RUNS and time.perf_counter() < end):
        seconds.append((await timed(discord, name, **options))[0])
    return figures(first, *seconds)


async def play(discord, channel):
    """Return the same figures for each button of a quiz, over a run of rounds."""
    seconds, quiz = defaultdict(list), (await timed(discord, "quiz", channel=channel))[1]
    for _ in range(ROUNDS):
        clicks = {"An answer": next(iter(quiz.buttons)), "Reveal": "Reveal", "Next": "Next"}
        for kind, label in clicks.items():
            click = await discord.click(quiz, label)
            await click.reply()
            seconds[kind].append(time.perf_counter() - click.sent_at)
            quiz = quiz if kind == "An answer" else click
    return {kind: figures(*each) for kind, each in seconds.items()}


def figures(first, *rest):
    return " / ".join(f"{1000 * each:,.0f}" for each in (first, *np.percentile(rest, [50, 99])))


def with_a_member(path):
    """Return a chat whose most active author has a Discord ID, and so can ask for /stats."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    messages = [json.loads(line) for line in data.splitlines()]
    [(name, _)] = Counter(item["author"] for item in messages).most_common(1)
    lines = (item | {"author_id": str(REGULAR) * (item["author"] == name)} for item in messages)
    return gzip.compress("\n".join(map(json.dumps, lines)).encode(), 1)


def row(label, cells):
    print(f"| {label} |", *(f"{cell} |" for cell in cells), flush=True)


async def run(paths, folder, only):
    channels = range(2, 2 + len(paths))
    async with FakeDiscord() as discord:
        async with started(discord, folder) as bot:
            seconds = [await train(discord, with_a_member(p), n) for n, p in enumerate(paths, 2)]
            row("`/train file`", (f"{1000 * each:,.0f}" for each in seconds))
            for name, options in (item for item in COMMANDS if item[0] in only or not only):
                cells = [await measure(discord, name, channel=n, **options) for n in channels]
                shown = [options[k] if k in ("game", "of") else k for k in options if k != "user"]
                row(f"`{' '.join([f'/{name}', *shown])}`", cells)
            played = [await play(discord, n) for n in channels]
            for kind in played[0]:
                row(f"{kind}, in a quiz", (each[kind] for each in played))
            await bot.stop()
        async with started(discord, folder):
            cold = [(await timed(discord, "babble", channel=n))[0] for n in channels]
            row("`/babble` after a restart", (f"{1000 * each:,.0f}" for each in cold))


def main(corpora, *only):
    paths = [
        Path(__file__).parents[1] / "data/corpora/lighthouse.jsonl",
        *(Path(corpora, f"chat/{room}.jsonl.gz") for room in ("fcc_python", "ubuntu")),
    ]
    row("Milliseconds: first / median / p99", (path.name.split(".")[0] for path in paths))
    print("|---" * (1 + len(paths)) + "|")
    with TemporaryDirectory() as folder:
        asyncio.run(run(paths, folder, only))


if __name__ == "__main__":
    main(*sys.argv[1:])
