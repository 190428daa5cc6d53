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
from types import SimpleNamespace

import kenlm
import markovify
import psutil

from bot.storage.store import Store
from bot.storage.tables.channels import Pool, State
from corpus_engine import Model, read_paths

CORPORA = ("chat/ubuntu.jsonl.gz", "books/melville-moby_dick.txt")
SINGLE_LINES = 5000
RUNS, POOL = 3, Pool(None, (1,))
HAS_KENLM = bool(shutil.which("lmplz"))


def lines_of(path):
    [reading] = read_paths([path])
    return [" ".join(document.text.split()) for document in reading.documents]


def train_smarg(order, lines, tokens="chat"):
    model = Model(order, tokens)
    model.learn(lines)
    model.perplexity("ready")  # the counts are built on first use
    return model


def train_to_babble(lines):
    """That builds the index and the word classes, and no counts."""
    model = Model()
    model.learn(lines)
    model.babble()
    return model


def train_for_both(lines):
    model = train_to_babble(lines)
    model.perplexity("ready")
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
        binary = Path(folder, "model.binary")
        return SimpleNamespace(model=kenlm.Model(str(binary), quiet), size=binary.stat().st_size)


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
    systems = {("Smarg", order): partial(train_smarg, order) for order in (3, 5)}
    systems |= {"babble": train_to_babble, "both": train_for_both}
    systems["markovify"] = partial(train_markovify, chain)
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
    yield "Training to babble, s", taken["babble"], "markovify", taken["markovify"]
    for order in (3, 5) * HAS_KENLM:
        yield (
            f"Training to score, order {order}, s",
            taken["Smarg", order],
            "KenLM",
            taken["KenLM", order],
        )
    yield "Memory to babble, MB", megabytes["babble"], "markovify", megabytes["markovify"]
    yield "Memory for both, MB", megabytes["both"], "markovify", megabytes["markovify"]
    if HAS_KENLM:
        table = train_kenlm(3, lines_of(path)).size / 1e6
        yield "Memory to score, MB", megabytes["Smarg", 3], "KenLM", table


def each_of(score, lines):
    return [score(line) for line in lines]


def scoring(path):
    """Train on the first half, and score the second."""
    lines = lines_of(path)
    known, new = lines[: len(lines) // 2], lines[len(lines) // 2 :]
    few = new[:: 1 + len(new) // SINGLE_LINES]
    for order in (3, 5) * HAS_KENLM:
        theirs = train_kenlm(order, known).model
        for tokens in ("chat", "whitespace"):
            ours, how = train_smarg(order, known, tokens), f"order {order}, {tokens} tokens"
            works = (ours.score_each, partial(each_of, theirs.score))
            mine, peer = medians(5 * RUNS, *(partial(seconds, work, new) for work in works))
            yield f"Scoring, {how}, s", mine, "KenLM", peer
            works = (partial(seconds, each_of, model.perplexity, few) for model in (ours, theirs))
            mine, peer = (1e6 * taken / len(few) for taken in medians(3 * RUNS, *works))
            yield f"One line, {how}, µs", mine, "KenLM", peer


def cold_start(path, chain):
    lines = lines_of(path)
    snapshot, saved = train_smarg(3, lines).to_bytes(), train_markovify(chain, lines).to_json()

    async def first_babble():
        data = await store.snapshots.load(POOL)
        model = Model.from_bytes(data)
        return model, model.sources(), model.babble(wait=False)  # as in the bot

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
                print("|", " | ".join(cells), f"| {theirs / mine:.2g} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
