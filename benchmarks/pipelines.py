"""The command line in a pipeline: a first babble, a score for each line, and a saved model.

Usage: python -m benchmarks.pipelines CORPORA
"""

import subprocess
import sys
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.training import RUNS, lines_of, medians, seconds
from corpus_engine import Model, read_paths

SMARG, LINES = Path(sys.executable).with_name("smarg"), 300_000
MARKOVIFY = """
import sys, markovify
print(markovify.NewlineText(open(sys.argv[1], encoding="utf-8").read()).make_sentence())
"""
# A child's peak counts its parent's memory, so a small process starts it.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
"""


def process(*command):
    """Return a function that times the command, from its start to its exit."""
    return partial(seconds, partial(subprocess.run, command, capture_output=True, check=True))


def row(work, mine, peer, theirs):
    print(f"| {work} | {mine:.2f} | {peer} | {theirs:.2f} | {theirs / mine:.1f} |", flush=True)


def first_babble(lines, file):
    file.write_text("\n".join(islice(cycle(lines), LINES)), "utf-8")
    ours = process(SMARG, "babble", "--lines", file)
    ours()  # which compiles the kernels, after an install
    mine, peer = medians(2 * RUNS - 1, ours, process(sys.executable, "-c", MARKOVIFY, file))
    row(f"`babble --lines`, {LINES:,} lines, whole process", mine, "markovify", peer)


def loading(text, saved):
    def train():
        model = Model()
        model.learn(read_paths([text])[0].documents)
        return model

    load = partial(Model.load, saved)
    load().perplexity("ready")
    for work, then in (("Loading", id), ("Loading and a first score", lambda m: m.perplexity("a"))):
        works = (
            partial(seconds, lambda make=make, then=then: then(make())) for make in (load, train)
        )
        mine, peer = medians(2 * RUNS - 1, *works)
        row(work, mine, "reading and learning", peer)
    (test := saved.with_name("test.txt")).write_text("how do I mount it")
    works = (process(SMARG, "perplexity", path, "--test", test) for path in (saved, text))
    mine, peer = medians(RUNS, *works)
    row("`perplexity --test`, one line, whole process", mine, "on the text", peer)


def each(saved, lines, file):
    print("\n| `--each` on | Seconds | Lines a second | Peak MB |\n|---|---|---|---|")
    text = "".join(f"{line}\n" for line in lines).encode()
    for megabytes in (50, 500):
        copies = round(megabytes * 1e6 / len(text))
        with file.open("wb") as large:
            large.writelines([text] * copies)
        start, command = time.perf_counter(), [SMARG, "perplexity", saved, "--test", file, "--each"]
        peak = float(subprocess.check_output([sys.executable, "-c", PEAK, *command]))
        taken, size = time.perf_counter() - start, copies * len(text) / 1e6
        print(f"| {size:.0f} MB | {taken:.1f} | {copies * len(lines) / taken:,.0f} | {peak:.0f} |")


def main(corpora):
    ubuntu = Path(corpora, "chat/ubuntu.jsonl.gz")
    others = [line for path in sorted(ubuntu.parent.glob("fcc_*")) for line in lines_of(path)]
    with TemporaryDirectory() as folder:
        file, saved = Path(folder, "lines.txt"), Path(folder, "ubuntu.smarg")
        print("| Work | Seconds | Beside | Seconds | Times as fast |\n|---|---|---|---|---|")
        first_babble(lines_of(ubuntu) + others, file)
        process(SMARG, "train", ubuntu, "-o", saved)()
        loading(ubuntu, saved)
        each(saved, others, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
