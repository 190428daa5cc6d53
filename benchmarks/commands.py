"""Each command's latency through Discord, the CLI and the Python API, at three sizes.

Usage: python -m benchmarks.commands CORPORA

Discord is the real, encrypted `smarg run` process against the loopback fake.
"""

import asyncio
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.importing import train
from corpus_engine import AuthorModel, Model, lab, read_paths
from corpus_engine.warmup import warm_up
from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord

TEXT = "does anyone know how to get the sound working again?"
COMMANDS = {
    "babble": ("babble", {}),
    "perplexity of a text": ("perplexity", {"text": TEXT}),
    "held-out perplexity": ("perplexity", {}),
    "whowrote": ("whowrote", {"text": TEXT}),
    "lab tune": ("lab tune", {}),
    "lab compare": ("lab compare", {}),
    "lab entropy": ("lab entropy", {}),
    "lab reverse": ("lab reverse", {"text": TEXT}),
    "lab next": ("lab next", {"text": "how do"}),
}
BUILD_ON_FIRST_USE = ("perplexity of a text", "whowrote")
WARM_RUNS = 9


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


async def reply_time(discord, name, **options):
    exchange = await discord.slash(name, **options)
    await exchange.reply()
    return 1000 * (time.perf_counter() - exchange.sent_at)


async def through_discord(paths):
    rows = {path: {} for path in paths}
    with TemporaryDirectory() as folder:
        async with FakeDiscord() as discord:
            async with started(discord, folder) as bot:
                for channel, (path, row) in zip(count(2), rows.items()):
                    row["train"] = 1000 * await train(discord, path.read_bytes(), channel)
                    for label, (name, options) in COMMANDS.items():
                        times = [
                            await reply_time(discord, name, channel=channel, **options)
                            for _ in range(1 + WARM_RUNS)
                        ]
                        row[label] = median(times[1:])
                        if label in BUILD_ON_FIRST_USE:
                            row[f"{label}, first time"] = times[0]
                await bot.stop()
            async with started(discord, folder):
                for channel, row in zip(count(2), rows.values()):
                    row["babble after a restart"] = await reply_time(
                        discord, "babble", channel=channel
                    )
    return list(rows.values())


def through_the_cli(path):
    def run(name, options):
        flags = [f"--{key}={value}" for key, value in options.items()]
        smarg = Path(sys.executable).with_name("smarg")
        subprocess.run([smarg, *name.split(), path, *flags], check=True, capture_output=True)

    return {
        label: median(milliseconds(run, *command) for _ in range(3))
        for label, command in COMMANDS.items()
    }


def through_python(path):
    [reading] = read_paths([path])
    model, authors = Model(), AuthorModel(reading.documents)
    model.learn(reading.documents)
    queries = (
        model.babble,
        lambda: lab.explain(model, TEXT),
        model.held_out_perplexity,
        lambda: authors.rank(TEXT),
        lambda: lab.tune(model),
        lambda: lab.compare(model),
        lambda: lab.entropy(model),
        lambda: lab.reverse(model, TEXT),
        lambda: lab.predict(model, "how do"),
    )
    calls = dict(zip(COMMANDS, queries, strict=True))
    calls["learn and forget one message"] = lambda: model.forget(model.learn(TEXT))
    return {
        label: median(milliseconds(call) for _ in range(WARM_RUNS)) for label, call in calls.items()
    }


def main(corpora):
    paths = [
        Path(__file__).parents[1] / "data/corpora/lighthouse.jsonl",
        *(Path(corpora, f"chat/{room}.jsonl.gz") for room in ("fcc_python", "ubuntu")),
    ]
    warm_up()
    routes = {
        "Discord": asyncio.run(through_discord(paths)),
        "CLI": [through_the_cli(path) for path in paths],
        "Python": [through_python(path) for path in paths],
    }
    print("| Route | Milliseconds |", *(f"{path.name.split('.')[0]} |" for path in paths))
    print("|---" * (2 + len(paths)) + "|")
    for route, columns in routes.items():
        for label in columns[0]:
            print(f"| {route} | {label} |", *(f"{column[label]:,.1f} |" for column in columns))


if __name__ == "__main__":
    main(*sys.argv[1:])
