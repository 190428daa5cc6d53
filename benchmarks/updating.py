"""Learning and forgetting one message, and the query that follows, as a model grows.

Usage: python -m benchmarks.updating CORPORA

The model has its counts and its index. Each cell is a median and a 99th percentile.
"""

import sys
import time
from collections import defaultdict
from functools import partial
from itertools import islice
from random import Random

import numpy as np
import psutil

from benchmarks.growing import grown, real_chat
from corpus_engine import Document, Model
from corpus_engine.warmup import warm_up

SIZES = (30_000, 300_000, 3_000_000)
ROUNDS, STEP = 300, 300_000


def one_at_a_time(model, newcomers, held):
    """Return the milliseconds that each kind of work took."""
    times = defaultdict(list)

    def timed(label, work, *arguments):
        start = time.perf_counter()
        result = work(*arguments)
        times[label].append(1000 * (time.perf_counter() - start))
        return result

    for document, old in zip(newcomers, Random(0).sample(held, len(newcomers)), strict=True):
        ids = timed("Learn a message", model.learn, document)
        timed("Babble, after a change", partial(model.babble, wait=False))  # as in the bot
        timed("Forget the newest", model.forget, ids)
        timed("Forget an old one", model.forget, [old])
        timed("Perplexity of a text, after a change", model.perplexity, f"so {document.text}")
    return times


def main(corpora):
    warm_up()
    chat = grown(real_chat(corpora), SIZES[-1] + ROUNDS)
    messages = (Document(text, f"user{author}") for author, text in chat)
    newcomers, model, learned = list(islice(messages, ROUNDS)), Model(), 0
    memory, rows = psutil.Process().memory_info().rss, defaultdict(list)
    for size in SIZES:
        held = []
        while learned < size:
            ids = model.learn(islice(messages, min(STEP, size - learned)))
            held += ids[:: size // (2 * ROUNDS)]
            learned += len(ids)
        model.babble(), model.perplexity("ready")
        for label, times in one_at_a_time(model, newcomers, held).items():
            rows[f"{label}, ms"].append("{:.2f}, {:.2f}".format(*np.percentile(times, (50, 99))))
        rows["Memory, MB"].append(f"{(psutil.Process().memory_info().rss - memory) / 1e6:,.0f}")
    print("| Messages |", *(f"{size:,} |" for size in SIZES))
    print("|---" * (1 + len(SIZES)) + "|")
    for label, cells in rows.items():
        print(f"| {label} |", *(f"{cell} |" for cell in cells))


if __name__ == "__main__":
    main(*sys.argv[1:])
