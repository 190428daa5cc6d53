"""Time and memory from text to a trigram model, beside markovify and KenLM.

Usage: python -m benchmarks.training CORPORA

Every run is a process of its own, and the systems take turns. KenLM runs if `lmplz` is on PATH.
"""

import gc
import multiprocessing
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import markovify
import psutil

from corpus_engine import Model, read_paths

CORPORA = (
    "chat/ubuntu.jsonl.gz",
    "chat/fcc_helpbasejumps.jsonl.gz",
    "books/melville-moby_dick.txt",
)
RUNS = 7


def train_smarg(lines, _chat):
    model = Model()
    model.learn(lines)
    # The index and the counts are built on first use, so using both is part of training.
    model.babble()
    model.perplexity("ready")
    return model


def train_markovify(lines, chat):
    return (markovify.NewlineText if chat else markovify.Text)("\n".join(lines))


def train_kenlm(lines, _chat):
    with TemporaryDirectory() as folder:
        estimate = "lmplz -o 3 -S 1G --skip_symbols --discount_fallback --arpa model.arpa"
        options = {"cwd": folder, "check": True, "capture_output": True}
        subprocess.run(estimate.split(), input="\n".join([*lines, ""]).encode(), **options)
        subprocess.run(["build_binary", "model.arpa", "model.binary"], **options)


def measure(train, path):
    """Return seconds, and the megabytes by which the process grew, after a small warm-up."""
    [reading] = read_paths([path])
    lines, chat = [" ".join(item.text.split()) for item in reading.documents], "chat" in path.parts
    train(lines[:50], chat)
    gc.collect()
    memory, start = psutil.Process().memory_info().rss, time.perf_counter()
    _held = train(lines, chat)
    seconds = time.perf_counter() - start
    gc.collect()
    return seconds, (psutil.Process().memory_info().rss - memory) / 1e6


def main(corpora):
    systems = {"Smarg": train_smarg, "markovify": train_markovify}
    if shutil.which("lmplz"):
        systems["KenLM"] = train_kenlm
    print("| Corpus | System | Seconds | Times Smarg's | MB |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for corpus in CORPORA:
            path, runs = Path(corpora, corpus), {name: [] for name in systems}
            for _ in range(RUNS):
                for name, train in systems.items():
                    runs[name].append(pool.submit(measure, train, path).result())
            medians = {name: [*map(median, zip(*runs[name], strict=True))] for name in systems}
            for name, (seconds, megabytes) in medians.items():
                # KenLM's memory is in other processes.
                memory = "" if name == "KenLM" else f"{megabytes:.0f}"
                ratio = seconds / medians["Smarg"][0]
                print(f"| {corpus} | {name} | {seconds:.3f} | {ratio:.1f} | {memory} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
