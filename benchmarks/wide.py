"""Every estimator, style, experiment, attribution method and analysis command, at three sizes.

Usage: python -m benchmarks.wide CORPORA [PATTERN]

The text is an even sample of the files that match, or else of freeCodeCamp's rooms. Each size is 5
times the last, so a growth well above 5 from the middle size to the largest is superlinear. A
message is learned before every call, so that nothing comes from a cache that a live channel would
not have.
"""

import io
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import get_args

import msgspec

from corpus_engine import AuthorModel, Estimator, Model, lab, read_paths
from corpus_engine.authors.comparison import compare_methods
from corpus_engine.authors.results import METHODS
from corpus_engine.dialogue import dialogue
from corpus_engine.options import Smoothing, Style
from corpus_engine.stats.card import author_stats, chat_stats
from corpus_engine.warmup import warm_up

MOST_MESSAGES = 50_000
TEXT = "can someone tell me why my function returns undefined?"
COMMANDS = (
    ["inspect"],
    ["babble"],
    ["babble", "--reply-to", TEXT],
    ["dialogue"],
    ["perplexity"],
    ["perplexity", "--smoothing", "mixture"],
    ["perplexity", "--text", TEXT],
    ["whowrote", "--text", TEXT],
    ["export"],
    ["export", "--counts"],
    *(["lab", name] for name in ("tune", "compare", "entropy", "next", "authors")),
    ["lab", "reverse", "--text", TEXT],
)
MOST_RUNS, ENOUGH_MILLISECONDS = 5, 200


def milliseconds(work, before=lambda: None):
    times = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_MILLISECONDS:
        before()
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def language_calls(model, documents):
    babble, author = partial(model.babble, seed=0), next(iter(model.summary().authors))
    for name in get_args(Smoothing):
        chosen = {"estimator": Estimator(name)}
        yield f"{name}: a text", partial(lab.explain, model, TEXT, **chosen)
        yield f"{name}: held out", partial(model.held_out_perplexity, **chosen)
        if name != "mixture":
            yield f"{name}: 50 words", partial(babble, style="textbook", words=50, **chosen)
    for style in get_args(Style):
        yield f"babble {style}", partial(babble, style=style)
    yield "babble 500 words", partial(babble, words=500)
    yield "babble about", partial(babble, about="function")
    yield "babble like", partial(babble, like=author)
    yield "reply", partial(model.reply, TEXT, seed=0)
    yield "dialogue", partial(dialogue, model, seed=0)
    yield "stats of an author", partial(author_stats, model, author)
    yield "stats of the chat", partial(chat_stats, model)
    yield "score each", partial(model.score_each, documents)
    yield "learn and forget", lambda: model.forget(model.learn(TEXT))
    yield "classroom perplexity", partial(lab.classroom_perplexity, model)
    for experiment in (lab.tune, lab.compare, lab.entropy, lab.classes):
        yield f"lab {experiment.__name__}", partial(experiment, model)
    yield "lab reverse", partial(lab.reverse, model, TEXT)
    yield "lab next", partial(lab.predict, model, "how do")
    yield "lab next, partial", partial(lab.predict, model, "how do y", partial=True)
    yield "ARPA export", lambda: lab.write_arpa(model, io.StringIO())
    yield "summary", model.summary
    yield "snapshot and restore", lambda: Model.from_bytes(model.to_bytes())


def through_python(documents):
    model, authors = Model(), AuthorModel(documents)
    model.learn(documents)
    model.babble(), model.perplexity(TEXT), authors.rank(TEXT, "overlap")
    for label, call in language_calls(model, documents):
        yield label, milliseconds(call, partial(model.learn, documents[0]))
    for method in METHODS:
        change = partial(authors.learn, documents[:1])
        yield f"whowrote {method}", milliseconds(partial(authors.rank, TEXT, method), change)
    yield "whowrote: learning", milliseconds(partial(AuthorModel, documents))
    yield "lab authors", milliseconds(partial(compare_methods, documents))


def smarg(*arguments):
    command = [Path(sys.executable).with_name("smarg"), *arguments]
    return milliseconds(partial(subprocess.run, command, check=True, capture_output=True))


def through_the_cli(documents):
    with TemporaryDirectory() as folder:
        path = Path(folder, "chat.jsonl")
        rows = [{"author": item.author, "text": item.text, "time": item.time} for item in documents]
        path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
        for command in COMMANDS:
            yield f"`smarg {' '.join(command).removesuffix(TEXT).strip()}`", smarg(*command, path)


def main(corpora, pattern="chat/fcc_*.jsonl.gz"):
    warm_up()
    readings = read_paths(sorted(Path(corpora).glob(pattern)))
    documents = [document for reading in readings for document in reading.documents]
    sizes = [min(len(documents), MOST_MESSAGES) // share for share in (25, 5, 1)]
    samples = [[documents[n * len(documents) // size] for n in range(size)] for size in sizes]
    print("| Milliseconds |", *(f"{size:,} messages |" for size in sizes), "Growth |")
    print("|---" * (2 + len(sizes)) + "|")
    for route in (through_python, through_the_cli):
        for results in zip(*map(route, samples), strict=True):
            (label, *_), times = zip(*results, strict=True)
            cells = (f"{taken:,.{int(taken < 10)}f} |" for taken in times)
            print(f"| {label} |", *cells, f"{times[-1] / times[-2]:.1f} |", flush=True)
    for command in ("--help", "soda"):
        print(f"| `smarg {command}` | {median(smarg(command) for _ in range(5)):.0f} | | | |")


if __name__ == "__main__":
    main(*sys.argv[1:])
