"""Training, memory, scoring and a cold start, beside markovify and KenLM.

Usage: python -m benchmarks.training CORPORA

Every training run is a process of its own, and the systems take turns. KenLM runs if `lmplz` is
on PATH.
"""

import asyncio
import gc
import multiprocessing
import secrets
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import kenlm
import markovify
import psutil

from bot.storage.store import Store
from bot.storage.tables.channels import Pool, State
from corpus_engine import Model, read_paths

CORPORA = ("chat/ubuntu.jsonl.gz", "books/melville-moby_dick.txt")
RUNS, POOL = 3, Pool(None, (1,))
HAS_KENLM = bool(shutil.which("lmplz"))


def lines_of(path):
    [reading] = read_paths([path])
    return [" ".join(document.text.split()) for document in reading.documents]


def train_smarg(order, lines):
    model = Model(order)
    model.learn(lines)
    # The index and the counts are built on first use, so using both is part of training.
    model.perplexity("ready")
    model.babble()
    return model


def train_markovify(chain, lines):
    return chain("\n".join(lines))


def train_kenlm(order, lines):
    with TemporaryDirectory() as folder:
        estimate = f"lmplz -o {order} -S 1G --skip_symbols --discount_fallback --arpa model.arpa"
        options = {"cwd": folder, "check": True, "capture_output": True}
        subprocess.run(estimate.split(), input="\n".join([*lines, ""]).encode(), **options)
        subprocess.run(["build_binary", "model.arpa", "model.binary"], **options)
        quiet = kenlm.Config()
        quiet.show_progress = False
        return kenlm.Model(str(Path(folder, "model.binary")), quiet)


def seconds(work, *arguments):
    start = time.perf_counter()
    _held = work(*arguments)
    return time.perf_counter() - start


def measure(train, path):
    """Return seconds, and the megabytes by which the process grew, after a small warm-up."""
    lines, held = lines_of(path), []
    train(lines[:50])
    gc.collect()
    memory, taken = psutil.Process().memory_info().rss, seconds(lambda: held.append(train(lines)))
    gc.collect()
    return taken, (psutil.Process().memory_info().rss - memory) / 1e6


def medians(runs, *works):
    """Let the works take turns, and return the median result of each."""
    rounds = [[work() for work in works] for _ in range(runs)]
    return [median(results) for results in zip(*rounds, strict=True)]


def training(path, chain):
    systems = {("Smarg", 3): partial(train_smarg, 3), ("Smarg", 5): partial(train_smarg, 5)}
    systems["markovify", 3] = partial(train_markovify, chain)
    systems |= {("KenLM", order): partial(train_kenlm, order) for order in (3, 5) if HAS_KENLM}
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        rounds = [
            {key: pool.submit(measure, train, path).result() for key, train in systems.items()}
            for _ in range(RUNS)
        ]
    taken, megabytes = (
        {key: median(results[key][column] for results in rounds) for key in systems}
        for column in (0, 1)
    )
    for peer, order in list(systems)[2:]:
        yield f"Training, order {order}, s", taken["Smarg", order], peer, taken[peer, order]
    yield "Memory, MB", megabytes["Smarg", 3], "markovify", megabytes["markovify", 3]


def scoring(path):
    """Train on the first half, and score the second."""
    lines = lines_of(path)
    known, new = lines[: len(lines) // 2], lines[len(lines) // 2 :]
    for order in (3, 5) * HAS_KENLM:
        ours, theirs = train_smarg(order, known), train_kenlm(order, known)
        works = (ours.perplexity, lambda lines, score=theirs.score: sum(map(score, lines)))
        mine, peer = medians(3 * RUNS, *(partial(seconds, work, new) for work in works))
        yield f"Scoring, order {order}, s", mine, "KenLM", peer


def cold_start(path, chain):
    lines = lines_of(path)
    snapshot, saved = train_smarg(3, lines).to_bytes(), train_markovify(chain, lines).to_json()

    async def first_babble():
        data = await store.snapshots.load(POOL)
        model = Model.from_bytes(data)
        return model, model.sources(), model.babble()

    with TemporaryDirectory() as folder, asyncio.Runner() as loop:
        store = Store(Path(folder, "smarg.db"), secrets.token_hex(32))
        loop.run(store.database.open())
        loop.run(store.database.write("INSERT INTO channels (id) VALUES (?)", *POOL.channel_ids))
        loop.run(store.snapshots.save(POOL, State(), snapshot))

        def cold():
            # A new connection has no decrypted page in its cache.
            loop.run(store.database.close())
            loop.run(store.database.open())
            return seconds(loop.run, first_babble())

        mine, peer = medians(RUNS, cold, partial(seconds, chain.from_json, saved))
        loop.run(store.database.close())
    yield "Cold start, s", mine, "markovify", peer


def main(corpora):
    print("| Corpus | Work | Smarg | Peer | Peer's | Times Smarg's |\n|---|---|---|---|---|---|")
    for path in (Path(corpora, corpus) for corpus in CORPORA):
        chain = markovify.NewlineText if "chat" in path.parts else markovify.Text
        for rows in (training(path, chain), scoring(path), cold_start(path, chain)):
            for work, mine, peer, theirs in rows:
                cells = (path.name.split(".")[0], work, f"{mine:.3g}", peer, f"{theirs:.3g}")
                print("|", " | ".join(cells), f"| {theirs / mine:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
